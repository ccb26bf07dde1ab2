package jsontree_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
)

func TestWholeNumbersStayWhole(t *testing.T) {
	got, err := jsontree.Parse([]byte(`{"id": 9007199254740993, "list": [1.0, 0.5, null, true, "a\n\u00e9"], "empty": {}}`))
	want := map[string]any{"id": int64(9007199254740993), "list": []any{int64(1), 0.5, nil, true, "a\né"}, "empty": map[string]any{}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v and %v", got, err)
	}
}

func FuzzAgreesWithTheStandardLibrary(f *testing.F) {
	for _, seed := range []string{`{"a": [1, {"a": "a"}], "a": false}`, `[`, `{"a"`, `{"a":}`, `[1,]`, `{1:2}`, `"\ud800"`, ``, `]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, document string) {
		tree, err := jsontree.Parse([]byte(document))
		var want, got any
		if json.Unmarshal([]byte(document), &want) != nil {
			if err == nil && !json.Valid(must(json.Marshal(tree))) {
				t.Errorf("read %#v from %q", tree, document)
			}
			return
		}
		if err != nil || json.Unmarshal(must(json.Marshal(tree)), &got) != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("read %#v and %v from %q", tree, err, document)
		}
	})
}

func must(text []byte, err error) []byte {
	if err != nil {
		panic(err)
	}
	return text
}
