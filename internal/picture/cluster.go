package picture

import (
	"cmp"
	"math"
	"slices"
)

// cluster is the children of one container that edges join, set in columns.
type cluster struct {
	members []*frame
	hops    []*hop

	columns       []column
	stops         map[*hop][]stop
	width, height float64
}

type column struct {
	cells    []*cell
	x, width float64
}

// cell is a slot in a column: a member's, or that of routes passing through.
type cell struct {
	member    *frame
	column    int
	y, height float64
	// pulls are towards the columns on the left and on the right.
	pulls [2][]pull
}

// pull asks that its cell's y be the other's plus the offset, to make a route level.
type pull struct {
	other  *cell
	offset float64
}

// stop is where a route crosses a cell.
type stop struct {
	*cell
	offset float64
}

func (c *cluster) arrange() {
	if len(c.members) == 0 {
		return
	}
	c.fillColumns()
	c.straighten()
	top, bottom := math.Inf(1), math.Inf(-1)
	for i := range c.columns {
		col := &c.columns[i]
		if i > 0 {
			c.width += col.gapBefore()
		}
		col.x, c.width = c.width, c.width+col.width
		for _, cell := range col.cells {
			top, bottom = min(top, cell.y), max(bottom, cell.y+cell.height)
		}
	}
	c.height = bottom - top
	for _, col := range c.columns {
		for _, cell := range col.cells {
			cell.y -= top
		}
	}
}

// gapBefore is wider where routes are steep, so that they can be told apart.
func (col column) gapBefore() float64 {
	var rise float64
	for _, cell := range col.cells {
		for _, p := range cell.pulls[0] {
			rise = max(rise, math.Abs(p.other.y+p.offset-cell.y))
		}
	}
	return math.Round(min(max(rise/6, columnGap), 4*columnGap))
}

func (c *cluster) fillColumns() {
	first := slices.MinFunc(c.members, byColumn).column
	c.columns = make([]column, slices.MaxFunc(c.members, byColumn).column-first+1)
	add := func(added *cell) *cell {
		c.columns[added.column].cells = append(c.columns[added.column].cells, added)
		return added
	}
	cells := map[*frame]*cell{}
	for _, member := range c.members {
		at := member.column - first
		cells[member] = add(&cell{member: member, column: at, height: member.height})
		c.columns[at].width = max(c.columns[at].width, member.width)
	}
	// Similar edges to one target share a lane, so that hundreds take the room of one.
	type lane struct {
		to              *Box
		reads, backward bool
		column          int
	}
	lanes := map[lane]*cell{}
	c.stops = map[*hop][]stop{}
	for _, h := range c.hops {
		var stops []stop
		from, to := 0, len(c.columns)
		if left := cells[h.leftChild]; left != nil {
			from, stops = left.column+1, []stop{{left, h.leftChild.port(h.route)}}
		}
		right := cells[h.rightChild]
		if right != nil {
			to = right.column
		}
		for at := from; at < to; at++ {
			key := lane{h.edge.To, h.edge.Relationship == "", h.backward(), at}
			if lanes[key] == nil {
				lanes[key] = add(&cell{column: at})
			}
			stops = append(stops, stop{cell: lanes[key]})
		}
		if right != nil {
			stops = append(stops, stop{right, h.rightChild.port(h.route)})
		}
		for i, b := range stops[1:] {
			a := stops[i]
			a.pulls[1] = append(a.pulls[1], pull{b.cell, b.offset - a.offset})
			b.pulls[0] = append(b.pulls[0], pull{a.cell, a.offset - b.offset})
		}
		c.stops[h] = stops
	}
}

// straighten sweeps back and forth, moving each cell towards its neighbours in the
// column just passed. That both undoes crossings and levels the routes.
func (c *cluster) straighten() {
	const sweeps = 9
	for _, col := range c.columns {
		col.spread()
	}
	for sweep := range sweeps {
		side, columns := sweep%2, slices.All(c.columns)
		if side == 1 {
			columns = slices.Backward(c.columns)
		}
		for _, col := range columns {
			for _, cell := range col.cells {
				if len(cell.pulls[side]) > 0 {
					cell.follow(cell.pulls[side])
				} else if sweep > 0 {
					cell.follow(cell.pulls[1-side])
				}
			}
			col.spread()
		}
	}
}

func (c *cell) follow(pulls []pull) {
	if len(pulls) == 0 {
		return
	}
	c.y = 0
	for _, p := range pulls {
		c.y += (p.other.y + p.offset) / float64(len(pulls))
	}
}

// spread moves the cells as little as it can to separate them: those that overlap
// become one block, at the mean of where they want to be.
func (col column) spread() {
	slices.SortStableFunc(col.cells, func(a, b *cell) int {
		return cmp.Compare(math.Round(a.y+a.height/2), math.Round(b.y+b.height/2))
	})
	type block struct{ sum, count float64 }
	var blocks []block
	offsets := make([]float64, len(col.cells))
	for i, cell := range col.cells {
		if i > 0 {
			above, gap := col.cells[i-1], rowGap
			if above.member == nil && cell.member == nil {
				gap = laneGap
			}
			offsets[i] = offsets[i-1] + above.height + gap
		}
		b := block{cell.y - offsets[i], 1}
		for n := len(blocks) - 1; n >= 0 && blocks[n].sum/blocks[n].count > b.sum/b.count; n-- {
			b, blocks = block{b.sum + blocks[n].sum, b.count + blocks[n].count}, blocks[:n]
		}
		blocks = append(blocks, b)
	}
	i := 0
	for _, b := range blocks {
		for range int(b.count) {
			col.cells[i].y = math.Round(b.sum/b.count) + offsets[i]
			i++
		}
	}
}

// moveInto gives the members and the routes their positions in the container.
func (c *cluster) moveInto(f *frame, at point) {
	for _, col := range c.columns {
		var leafWidth float64
		for _, cell := range col.cells {
			if m := cell.member; m != nil && len(m.children) == 0 {
				leafWidth = max(leafWidth, m.width)
			}
		}
		for _, cell := range col.cells {
			if m := cell.member; m != nil {
				if len(m.children) == 0 {
					m.width = leafWidth
				}
				m.point = point{at.x + col.x + math.Floor((col.width-m.width)/2), at.y + cell.y}
			}
		}
	}
	for h, stops := range c.stops {
		for _, s := range stops {
			col := c.columns[s.column]
			from, to, y := at.x+col.x, at.x+col.x+col.width, at.y+s.y+s.offset
			if m := s.member; m != nil && m == h.leftChild {
				from = m.x + m.width
			} else if m != nil {
				to = m.x
			}
			f.lanes[h.route] = append(f.lanes[h.route], point{from, y}, point{to, y})
		}
	}
}
