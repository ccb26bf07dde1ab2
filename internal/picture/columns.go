package picture

import "slices"

// assignColumns gives each child a column right of all that it depends on, and
// near its neighbours.
func (f *frame) assignColumns() {
	order := f.leftToRight()
	toLeft, toRight := map[*frame][]*frame{}, map[*frame][]*frame{}
	for _, h := range f.hops {
		if h.leftChild != nil && h.rightChild != nil {
			toLeft[h.rightChild] = append(toLeft[h.rightChild], h.leftChild)
			toRight[h.leftChild] = append(toRight[h.leftChild], h.rightChild)
		}
	}
	for _, child := range slices.Backward(order) {
		for _, next := range toRight[child] {
			child.column = min(child.column, next.column-1)
		}
	}
	// All are now as far right as they can. Move back those that are pulled left harder.
	for _, child := range order {
		if needed := toLeft[child]; len(needed) > 0 && len(needed) >= len(toRight[child]) {
			child.column = slices.MaxFunc(needed, byColumn).column + 1
		}
	}
}

func byColumn(a, b *frame) int { return a.column - b.column }

// leftToRight returns the children from left to right. Nodes form no cycle, but
// containers can, through what they hold; a route that closes one is reversed.
func (f *frame) leftToRight() (order []*frame) {
	leaving := map[*frame][]*hop{}
	for _, h := range f.hops {
		if h.leftChild != nil && h.rightChild != nil {
			leaving[h.rightChild] = append(leaving[h.rightChild], h)
		}
	}
	seen, done := map[*frame]bool{}, map[*frame]bool{}
	var visit func(*frame)
	visit = func(child *frame) {
		if seen[child] {
			return
		}
		seen[child] = true
		for _, h := range leaving[child] {
			if visit(h.leftChild); !done[h.leftChild] {
				h.leftChild, h.rightChild, h.left, h.right = h.rightChild, h.leftChild, h.right, h.left
			}
		}
		done[child] = true
		order = append(order, child)
	}
	for _, child := range slices.Backward(f.children) {
		visit(child)
	}
	return order
}
