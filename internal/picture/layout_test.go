package picture

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"
)

// randomPicture nests boxes and joins them at random, so that containers form cycles.
func randomPicture(seed uint64, size int) *Picture {
	random := rand.New(rand.NewPCG(seed, 0))
	p := &Picture{}
	var all []*Box
	for i := range size {
		box := &Box{Name: fmt.Sprintf("node_%0*d", random.IntN(12), i), Type: "Root"}
		if i > 0 && random.IntN(2) == 0 {
			parent := all[random.IntN(1+i/3)]
			parent.Children = append(parent.Children, box)
		} else {
			p.Boxes = append(p.Boxes, box)
		}
		for range min(i, random.IntN(3)) {
			p.Edges = append(p.Edges, &Edge{box, all[random.IntN(i)], []string{"", "depends_on"}[random.IntN(2)]})
		}
		all = append(all, box)
	}
	return p
}

func (f *frame) overlaps(from, to point) bool {
	return min(from.x, to.x) < f.x+f.width && max(from.x, to.x) > f.x && min(from.y, to.y) < f.y+f.height && max(from.y, to.y) > f.y
}

func (f *frame) touches(p point) bool {
	return (p.x == f.x || p.x == f.x+f.width) && f.y <= p.y && p.y <= f.y+f.height
}

func TestBoxesNestAndNeverOverlap(t *testing.T) {
	for seed := range uint64(200) {
		frames, _ := layOut(randomPicture(seed, int(seed%40))).flatten()
		for _, f := range frames {
			outer, corner := f.parent, point{f.x + f.width, f.y + f.height}
			if f.x <= outer.x || f.y < outer.y+outer.header || corner.x >= outer.x+outer.width || corner.y >= outer.y+outer.height {
				t.Fatalf("seed %d: %s is not inside its container", seed, f.box.Name)
			}
			for _, other := range outer.children {
				if other != f && other.overlaps(f.point, corner) {
					t.Fatalf("seed %d: %s overlaps %s", seed, f.box.Name, other.box.Name)
				}
			}
		}
	}
}

func TestEdgesJoinTheirBoxesAndCrossNoOther(t *testing.T) {
	for seed := range uint64(200) {
		p := randomPicture(seed, int(seed%40))
		tree := p.tree()
		frames, paths := layOut(p).flatten()
		for _, edge := range p.Edges {
			path := paths[edge]
			for _, f := range frames {
				if (f.box == edge.From && !f.touches(path[0])) || (f.box == edge.To && !f.touches(path[len(path)-1])) {
					t.Fatalf("seed %d: the edge from %s to %s misses %s", seed, edge.From.Name, edge.To.Name, f.box.Name)
				}
				for i, next := range path[1:] {
					if f.overlaps(path[i], next) && !tree.inside(edge.From, f.box) && !tree.inside(edge.To, f.box) {
						t.Fatalf("seed %d: the edge from %s to %s crosses %s", seed, edge.From.Name, edge.To.Name, f.box.Name)
					}
				}
			}
		}
	}
}

func TestDrawingIsRepeatable(t *testing.T) {
	if first := randomPicture(1, 200).draw(); !reflect.DeepEqual(first, randomPicture(1, 200).draw()) {
		t.Error("the same picture was drawn in two ways")
	}
}

func BenchmarkHTMLOfThousandNodes(b *testing.B) {
	p := randomPicture(1, 1000)
	for b.Loop() {
		if _, err := p.HTML(); err != nil {
			b.Fatal(err)
		}
	}
}
