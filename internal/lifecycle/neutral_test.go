package lifecycle

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/api/compute/v1"
	"google.golang.org/api/dns/v1"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// ownWords are ours, though some API also has a field of that name: the inputs
// and configuration keys that every type has, the keys of a record, verbs and imports.
const ownWords = `name project region zone network endpoints auth id kind body path paths method request query entry ref
	start stop create delete deleted external true false rules mode location purpose errors`

func collectFieldNames(schema fields.Schema, names, seen map[string]bool) {
	if schema == nil || seen[schema.Name()] {
		return
	}
	seen[schema.Name()] = true
	for _, name := range schema.FieldNames() {
		field, _ := schema.Field(name)
		for names[name] = true; field.Item != nil; {
			field = *field.Item
		}
		collectFieldNames(field.Schema, names, seen)
	}
}

func TestSharedCodeNamesNoAPIsFields(t *testing.T) {
	theirs := map[string]bool{"rrsets": true, "managedZones": true, "instances": true, "TERMINATED": true}
	for _, model := range []any{
		compute.Instance{}, compute.Disk{}, compute.Network{}, compute.Subnetwork{}, compute.Firewall{}, compute.Router{}, compute.BackendService{},
		compute.UrlMap{}, compute.ForwardingRule{}, compute.InstanceGroupManager{}, dns.ManagedZone{}, dns.ResourceRecordSet{},
	} {
		collectFieldNames(fields.SchemaOf(model), theirs, map[string]bool{})
	}
	for word := range strings.FieldsSeq(ownWords) {
		delete(theirs, word)
	}
	positions, literals := token.NewFileSet(), 0
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(positions, path, nil, 0)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if literal, is := node.(*ast.BasicLit); is && literal.Kind == token.STRING {
				literals++
				if first, _, _ := strings.Cut(strings.Trim(literal.Value, "`\""), "."); theirs[first] {
					t.Errorf("%s names %s, which belongs in an API's conventions", positions.Position(literal.Pos()), literal.Value)
				}
			}
		}
		return nil
	})
	if err != nil || literals == 0 || !theirs["selfLink"] {
		t.Fatalf("%d literals were checked: %v", literals, err)
	}
}
