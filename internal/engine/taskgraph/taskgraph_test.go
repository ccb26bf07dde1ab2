package taskgraph

import (
	"context"
	"slices"
	"testing"
)

func TestAtTheLimitABegunChainGoesFirst(t *testing.T) {
	var (
		g   Graph
		ran []string
	)
	add := func(name string, after ...*Task) *Task {
		task := g.Add(func(context.Context) error {
			ran = append(ran, name)
			return nil
		})
		for _, earlier := range after {
			g.Order(earlier, task)
		}
		return task
	}
	first, second := add("vm 1"), add("vm 2")
	add("record 1", first)
	add("alias 1", first)
	add("record 2", second)
	g.Run(t.Context(), 1, func() bool { return false })
	if want := []string{"vm 1", "record 1", "alias 1", "vm 2", "record 2"}; !slices.Equal(ran, want) {
		t.Errorf("got %q, want %q", ran, want)
	}
}
