package promises

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

var jsonTag = regexp.MustCompile(`json:"(\w+)`)

// TestJSONKeys reads the keys from the code that prints them, each with the type or function that has it.
func TestJSONKeys(t *testing.T) {
	var keys []string
	for _, folder := range []string{"cli", "cli/view"} {
		paths, err := filepath.Glob(filepath.Join(e2e.Root(), "internal", folder, "*.go"))
		e2e.Must(t, err)
		for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
			e2e.Must(t, err)
			keys = append(keys, keysIn(file)...)
		}
	}
	keep(t, "json.txt", keys)
}

func keysIn(file *ast.File) (keys []string) {
	var owner string
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.TypeSpec:
			owner = node.Name.Name
		case *ast.FuncDecl:
			owner = node.Name.Name
		case *ast.Field:
			if node.Tag != nil && jsonTag.MatchString(node.Tag.Value) {
				keys = append(keys, owner+" "+jsonTag.FindStringSubmatch(node.Tag.Value)[1])
			}
		case *ast.CompositeLit:
			if node.Type != nil && types.ExprString(node.Type) == "map[string]any" {
				for _, entry := range node.Elts {
					keys = append(keys, owner+" "+strings.Trim(types.ExprString(entry.(*ast.KeyValueExpr).Key), `"`))
				}
			}
		}
	}
	return keys
}
