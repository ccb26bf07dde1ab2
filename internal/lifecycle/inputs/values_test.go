package inputs

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

func TestReadingIsGenerousAndNeverFails(t *testing.T) {
	r := New(fields.Object{
		"flag": "Yes", "one": int64(1), "size": 10.0, "nested": []any{"a", []any{"b", nil}}, "scalar": "a", "mode": "FAST",
		"section": fields.Object{"port": "80"},
	})
	got := fmt.Sprint(r.Bool("flag", false), r.Bool("one", false), r.Bool("absent", true), r.Int("size", 0, 20), r.Strings("nested"), r.Strings("scalar"),
		" ", r.Choice("mode", "slow", "fast"), " ", r.Section("section").Int("port", 0, 100), r.Int("section.port", 0, 100))
	if want := "true true true 10 [a b] [a] fast 80 80"; got != want || r.Err() != nil {
		t.Errorf("got %q (%v), want %q", got, r.Err(), want)
	}
}

func TestAProblemIsReportedOnceWithItsPath(t *testing.T) {
	r := New(fields.Object{"login": fields.Object{"port": "many"}})
	for range 2 {
		if port := r.Section("login").Between("port", 22, 1, 65535); port != 22 {
			t.Errorf("a bad port reads as %d", port)
		}
	}
	want := []plugin.Diagnostic{{
		Level: plugin.LevelError, Path: []string{"login", "port"}, Message: `login.port is "many", and must be a whole number from 1 to 65535`,
	}}
	if !reflect.DeepEqual(r.Diagnostics, want) {
		t.Errorf("got %+v", r.Diagnostics)
	}
}

func TestAnUnknownValueIsNotedAndIsNoProblem(t *testing.T) {
	for _, unknown := range []any{fields.Unknown, plugin.Unknown{}} {
		r := New(fields.Object{"flag": unknown, "size": unknown, "text": unknown, "list": []any{unknown}})
		r.Text("text")
		r.Strings("list")
		if !r.Bool("flag", true) || r.Int("size", 3, 9) != 3 || r.Known("list") || r.Err() != nil || !slices.Equal(r.Unknown, []string{"flag", "size"}) {
			t.Errorf("with %#v: the unknown inputs are %q, and the error %v", unknown, r.Unknown, r.Err())
		}
	}
}
