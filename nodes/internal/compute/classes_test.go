package compute_test

import (
	"slices"
	"strings"
	"testing"

	api "google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/nodes"
	"github.com/gcp-provision/gcp-provision/nodes/internal/compute"
)

// bookkeeping is what the server keeps, though a discovery document may not mark it as output only.
var bookkeeping = []string{"kind", "fingerprint", "labelFingerprint"}

// schemasByKind gives the kinds of every API the schemas of their objects.
func schemasByKind(t *testing.T) map[*lifecycle.Kind][]fields.Schema {
	schemas := map[*lifecycle.Kind][]fields.Schema{}
	for kind, model := range compute.OtherKinds {
		schemas[kind] = []fields.Schema{fields.SchemaOf(model)}
	}
	for _, nodeType := range nodes.Types() {
		for _, imported := range fields.As[[]importer.Kind](nodeType.Import) {
			if imported.Model != nil && imported.Describe != nil && imported.Option != importer.Grants && imported.PolicyOf == "" { // a grant is an entry, which has no updates
				schemas[&nodeType.Kind] = append(schemas[&nodeType.Kind], fields.SchemaOf(imported.Model))
			}
		}
		if nodeType.Module == "sql.private_access" { // its range is imported as a GlobalAddress
			schemas[&nodeType.Kind] = []fields.Schema{fields.SchemaOf(api.Address{})}
		}
		if schemas[&nodeType.Kind] == nil && len(listedPaths(&nodeType.Kind)) > 0 {
			t.Errorf("%s names no model, so its fields cannot be checked", nodeType.Module)
		}
	}
	return schemas
}

func listedPaths(kind *lifecycle.Kind) []string {
	paths := strings.Fields(kind.Immutable)
	for _, update := range kind.Updates {
		paths = append(paths, strings.Fields(update.Fields)...)
	}
	return paths
}

// unclassed returns the writable fields under a prefix that no listed path holds.
func unclassed(kind *lifecycle.Kind, schema fields.Schema, prefix string) (paths []string) {
	for _, name := range schema.FieldNames() {
		field, _ := schema.Field(name)
		path := prefix + name
		inParts := slices.ContainsFunc(listedPaths(kind), func(listed string) bool { return strings.HasPrefix(listed, path+".") })
		switch class := kind.ClassOf(path); {
		case field.OutputOnly, slices.Contains(bookkeeping, name), class.Update != nil:
		case inParts: // a new field here would otherwise pass for immutable
			paths = append(paths, unclassed(kind, field.Inner().Schema, path+".")...)
		case class.Listed != path:
			paths = append(paths, path)
		}
	}
	return paths
}

func TestEveryWritableFieldIsClassed(t *testing.T) {
	for kind, schemas := range schemasByKind(t) {
		for _, schema := range schemas {
			for _, path := range unclassed(kind, schema, "") {
				t.Errorf("%s.%s is neither among the kind's updates nor immutable", schema.Name(), path)
			}
		}
	}
}

func TestEveryClassedFieldExistsAndIsListedOnce(t *testing.T) {
	for kind, schemas := range schemasByKind(t) {
		paths := listedPaths(kind)
		for i, path := range paths {
			exists := slices.ContainsFunc(schemas, func(schema fields.Schema) bool {
				field, found := fields.Lookup(schema, path)
				return found && strings.HasSuffix(path, field.Name)
			})
			if !exists && path != compute.ContentField || slices.Contains(paths[:i], path) {
				t.Errorf("%s.%s does not exist, or is listed twice", schemas[0].Name(), path)
			}
		}
	}
}
