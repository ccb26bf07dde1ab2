package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	gcpprovision "github.com/gcp-provision/gcp-provision"
	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
)

// Catalog is the known types, with their other spellings folded in: GCP's first,
// then the other plugins', then the base types.
type Catalog []*catalogType

type catalogType struct {
	blueprint.TypeInfo
	aliases []string
}

var gcpPackage = gcpprovision.Description().Name

// NewCatalog reads the types of the given plugins.
func NewCatalog(options blueprint.Options) (Catalog, error) {
	infos, err := blueprint.Catalog(options)
	if err != nil {
		return nil, err
	}
	var types Catalog
	aliases := map[string][]string{}
	for _, info := range infos {
		if ShortType(info.Name) == ShortType(info.Parent) && !declaresAnything(info) {
			aliases[info.Parent] = append(aliases[info.Parent], info.Name)
		} else {
			types = append(types, &catalogType{TypeInfo: info})
		}
	}
	for _, t := range types {
		t.aliases = aliases[t.Name]
	}
	slices.SortStableFunc(types, func(a, b *catalogType) int {
		return cmp.Or(cmp.Compare(a.precedence(), b.precedence()), cmp.Compare(a.section(), b.section()))
	})
	return types, nil
}

func declaresAnything(info blueprint.TypeInfo) bool {
	return slices.ContainsFunc(info.Properties, func(p blueprint.PropertyInfo) bool { return !p.Inherited }) ||
		slices.ContainsFunc(info.Operations, func(o blueprint.OperationInfo) bool { return !o.Inherited })
}

func (t *catalogType) precedence() int {
	switch t.Package {
	case gcpPackage:
		return 0
	case "":
		return 2
	default:
		return 1
	}
}

// section is the heading under which the type is listed.
func (t *catalogType) section() string {
	owner := cmp.Or(t.Package, "Base")
	if t.Relationship {
		return owner + " relationships"
	}
	return owner + " node types"
}

// find takes a full name, or its last parts in any case. A plugin's type wins
// over a base type of the same short name.
func (c Catalog) find(name string) (*catalogType, error) {
	var matches []*catalogType
	for _, t := range c {
		spellings := append([]string{t.Name}, t.aliases...)
		if slices.Contains(spellings, name) {
			return t, nil
		}
		if slices.ContainsFunc(spellings, func(full string) bool { return strings.HasSuffix("."+strings.ToLower(full), "."+strings.ToLower(name)) }) {
			matches = append(matches, t)
		}
	}
	if exact := slices.DeleteFunc(slices.Clone(matches), func(t *catalogType) bool { return ShortType(t.Name) != name }); len(exact) == 1 {
		matches = exact // project and Project differ only in case
	}
	switch {
	case len(matches) == 0:
		return nil, fmt.Errorf("there is no type %q%s; `provision types` lists them", name, spelling.Suggest(name, c.Names()))
	case len(matches) > 1 && matches[0].precedence() == matches[1].precedence():
		return nil, fmt.Errorf("%q could be %s or %s; give the full name", name, matches[0].Name, matches[1].Name)
	default:
		return matches[0], nil
	}
}

func (c Catalog) isBase(name string) bool {
	return slices.ContainsFunc(c, func(t *catalogType) bool { return t.Name == name && t.Package == "" })
}

// Names returns the short names and then the full ones.
func (c Catalog) Names() []string {
	var short, full []string
	for _, t := range c {
		short, full = append(short, ShortType(t.Name)), append(full, t.Name)
	}
	slices.Sort(short)
	return append(slices.Compact(short), full...)
}

// operationName drops the prefix that nearly all have.
func operationName(o blueprint.OperationInfo) string {
	name := strings.TrimPrefix(o.Name, "cloudify.interfaces.")
	if o.Side != "" {
		name += " (" + o.Side + ")"
	}
	return name
}

func propertyNames(properties []blueprint.PropertyInfo) []string {
	names := make([]string, len(properties))
	for i, p := range properties {
		names[i] = p.Name
	}
	return names
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
