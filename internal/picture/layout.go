package picture

import (
	"cmp"
	"math"
	"slices"
)

// The layout is layered, with what is needed to the left of what needs it. Each
// container is laid out alone, and is then one block in its own container.

// Distances, in pixels.
const (
	padding   = 14.0
	columnGap = 44.0
	rowGap    = 16.0
	laneGap   = 9.0
	// backwardShift keeps an arrow that points right apart from those that point left.
	backwardShift = 12.0
)

type point struct{ x, y float64 }

// frame is a box with its position, which is relative to its parent's.
type frame struct {
	box      *Box
	parent   *frame
	children []*frame
	point
	width, height float64
	// header is the height of the label.
	header float64
	// hops are the parts of routes that pass between the children.
	hops []*hop
	// lanes are those parts once laid out, from left to right.
	lanes  map[*route][]point
	column int
}

// route is the path of an edge. It never turns back.
type route struct {
	edge        *Edge
	left, right *frame
}

func (r *route) backward() bool { return r.left.box == r.edge.From }

// hop is a route's part in one container. An end is a child, or nil for the border.
type hop struct {
	*route
	leftChild, rightChild *frame
}

// childToward returns the child that is or holds a frame, if any.
func (f *frame) childToward(inner *frame) *frame {
	for inner != nil && inner.parent != f {
		inner = inner.parent
	}
	return inner
}

// layOut returns the frame around the whole picture.
func layOut(p *Picture) *frame {
	frames := map[*Box]*frame{}
	var add func(parent *frame, boxes []*Box)
	add = func(parent *frame, boxes []*Box) {
		for _, box := range boxes {
			f := &frame{box: box, parent: parent}
			f.width, f.header = labelSize(box)
			frames[box], parent.children = f, append(parent.children, f)
			add(f, box.Children)
		}
	}
	root := &frame{}
	add(root, p.Boxes)
	for _, edge := range p.Edges {
		r := &route{edge: edge, left: frames[edge.To], right: frames[edge.From]}
		around := root
		for child := around.childToward(r.left); child != nil && child == around.childToward(r.right); child = around.childToward(r.left) {
			around = child
		}
		around.addHop(r)
	}
	root.arrange()
	return root
}

func (f *frame) addHop(r *route) {
	f.hops = append(f.hops, &hop{r, f.childToward(r.left), f.childToward(r.right)})
}

// arrange places the children, and so finds the frame's size.
func (f *frame) arrange() {
	if f.height = f.header; len(f.children) == 0 {
		return
	}
	f.assignColumns()
	for _, h := range f.hops {
		for _, child := range []*frame{h.leftChild, h.rightChild} {
			if child != nil && child != h.left && child != h.right {
				child.addHop(h.route)
			}
		}
	}
	for _, child := range f.children {
		child.arrange()
	}
	f.lanes = map[*route][]point{}
	f.pack(f.clusters())
}

// clusters splits the children into those that edges join. All that reaches the
// border is one cluster, the first.
func (f *frame) clusters() []*cluster {
	neighbours := map[*frame][]*frame{}
	for _, h := range f.hops {
		neighbours[h.leftChild] = append(neighbours[h.leftChild], h.rightChild)
		neighbours[h.rightChild] = append(neighbours[h.rightChild], h.leftChild)
	}
	of := map[*frame]*cluster{}
	var claim func(*frame, *cluster)
	claim = func(member *frame, c *cluster) {
		if of[member] == nil {
			of[member] = c
			for _, next := range neighbours[member] {
				claim(next, c)
			}
		}
	}
	clusters := []*cluster{{}}
	claim(nil, clusters[0])
	for _, child := range f.children {
		if of[child] == nil {
			clusters = append(clusters, &cluster{})
			claim(child, clusters[len(clusters)-1])
		}
		of[child].members = append(of[child].members, child)
	}
	for _, h := range f.hops {
		of[h.leftChild].hops = append(of[h.leftChild].hops, h)
	}
	for _, c := range clusters {
		c.arrange()
	}
	return clusters
}

// pack sets the clusters in rows, tallest first. The first has a row to itself,
// so that nothing lies between it and the border.
func (f *frame) pack(clusters []*cluster) {
	const aspect, screenWidth = 2, 1400
	var area, widest float64
	for _, c := range clusters {
		area, widest = area+(c.width+rowGap)*(c.height+rowGap), max(widest, c.width)
	}
	limit := padding + max(widest, min(math.Sqrt(area*aspect), screenWidth))
	slices.SortStableFunc(clusters[1:], func(a, b *cluster) int { return cmp.Compare(b.height, a.height) })

	at := point{padding, max(f.header, padding)}
	for i, c := range clusters {
		if len(c.members) == 0 {
			continue
		}
		if at.x > padding && at.x+c.width > limit {
			at = point{padding, f.height - padding + rowGap}
		}
		c.moveInto(f, at)
		f.width, f.height = max(f.width, at.x+c.width+padding), max(f.height, at.y+c.height+padding)
		if at.x += c.width + rowGap; i == 0 {
			at.x = math.Inf(1)
		}
	}
	for _, h := range clusters[0].hops {
		lane := f.lanes[h.route]
		if h.leftChild == nil {
			f.lanes[h.route] = slices.Insert(lane, 0, point{0, lane[0].y})
		} else if h.rightChild == nil {
			f.lanes[h.route] = append(lane, point{f.width, lane[len(lane)-1].y})
		}
	}
}

// port returns the height at which a route meets the frame's border.
func (f *frame) port(r *route) float64 {
	switch lane := f.lanes[r]; {
	case f == r.left || f == r.right:
		if r.backward() {
			return f.header/2 + backwardShift
		}
		return f.header / 2
	case f.childToward(r.left) != nil:
		return lane[len(lane)-1].y
	default:
		return lane[0].y
	}
}

// flatten makes every position absolute, and returns the frames, parents first, and
// the points of each edge from its start to its head.
func (f *frame) flatten() (frames []*frame, paths map[*Edge][]point) {
	routes := map[*route][]point{}
	var visit func(*frame)
	visit = func(f *frame) {
		for r, lane := range f.lanes {
			for _, p := range lane {
				routes[r] = append(routes[r], point{f.x + p.x, f.y + p.y})
			}
		}
		for _, child := range f.children {
			child.x, child.y = child.x+f.x, child.y+f.y
			frames = append(frames, child)
			visit(child)
		}
	}
	visit(f)
	paths = map[*Edge][]point{}
	for r, path := range routes {
		slices.SortStableFunc(path, func(a, b point) int { return cmp.Compare(a.x, b.x) })
		if paths[r.edge] = path; !r.backward() {
			slices.Reverse(path)
		}
	}
	return frames, paths
}
