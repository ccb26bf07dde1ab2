package jsontree

import (
	"reflect"
	"testing"
)

type encodesAsNull struct{}

func (encodesAsNull) MarshalJSON() ([]byte, error) { return []byte("null"), nil }

func TestEqual(t *testing.T) {
	for _, c := range []struct {
		a, b any
		want bool
	}{
		{int64(1), 1.0, true},
		{1, int64(1), true},
		{int64(1), 1.5, false},
		{int64(1), "1", false},
		{int64(1<<53 + 1), float64(1 << 53), false},
		{nil, nil, true},
		{nil, "", false},
		{nil, []any{}, false},
		{nil, map[string]any(nil), true},
		{nil, encodesAsNull{}, false},
		{[]any{"a"}, []string{"a"}, true},
		{[]any{"a", "b"}, []any{"b", "a"}, false},
		{map[string]any{"n": []any{2}}, map[string]any{"n": []any{2.0}}, true},
		{map[string]any{"n": nil}, map[string]any{}, false},
	} {
		if Equal(c.a, c.b) != c.want || Equal(c.b, c.a) != c.want {
			t.Errorf("Equal(%#v, %#v) is not %v both ways", c.a, c.b, c.want)
		}
	}
}

func TestChanged(t *testing.T) {
	old := map[string]any{"same": int64(1), "edited": "a", "removed": true, "unmentioned": true}
	got := Changed(old, map[string]any{"same": 1.0, "edited": "b", "removed": nil, "added": 2, "absent": nil})
	if want := map[string]any{"edited": "b", "removed": nil, "added": 2}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
