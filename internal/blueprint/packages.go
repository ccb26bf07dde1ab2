package blueprint

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/hashicorp/go-version"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
)

func (p Package) source() *source {
	return &source{&file{name: "plugin:" + p.Name, packaged: true, exempt: true}, p.Schema}
}

func (l *loader) isBuiltinSchema(f *file) bool {
	return f.packaged && l.isBuiltin(strings.TrimPrefix(f.name, "plugin:"))
}

func (l *loader) isBuiltin(name string) bool {
	return slices.ContainsFunc(l.options.Packages, func(p Package) bool { return p.Builtin && p.Name == name })
}

// importPackage resolves NAME?version=SPEC&distribution=D. It returns nil for a
// package that is not installed, which is an error only where it is used.
func (l *loader) importPackage(request string, pos Position) (*source, error) {
	name, query, _ := strings.Cut(request, "?")
	name = strings.TrimSpace(name)
	var spec, distribution string
	for parameter := range strings.SplitSeq(query, "&") {
		key, value, _ := strings.Cut(parameter, "=")
		if unescaped, err := url.PathUnescape(value); err == nil {
			value = unescaped
		}
		switch strings.TrimSpace(key) {
		case "":
		case "version":
			spec = strings.TrimSpace(value)
		case "distribution":
			distribution = strings.TrimSpace(value)
		default:
			return nil, fmt.Errorf("unknown parameter %q; a plugin import takes version=SPEC and distribution=NAME", key)
		}
	}
	matches, err := parseSpecifiers(spec)
	if err != nil {
		return nil, err
	}

	candidates := slices.DeleteFunc(slices.Clone(l.options.Packages), func(p Package) bool { return p.Name != name })
	if name == diamondPackage && len(candidates) == 0 {
		return nil, nil // it defines no types, and each of its operations has its own warning
	}
	if len(candidates) == 0 {
		l.warnf(pos, "plugin %s is not installed%s, so nothing of it can be used; install it, or remove the import", name, suggestPackage(name, l.options.Packages))
		l.absent = append(l.absent, name)
		return nil, nil
	}
	slices.SortStableFunc(candidates, func(a, b Package) int { return lenientVersion(b.Version).Compare(lenientVersion(a.Version)) })
	for _, p := range candidates {
		if matches(lenientVersion(p.Version)) && (distribution == "" || p.Distribution == "" || strings.EqualFold(p.Distribution, distribution)) {
			return p.source(), nil
		}
	}
	l.warnf(pos, "no installed %s matches %q; using version %s", name, strings.TrimSpace(query), candidates[0].Version)
	return candidates[0].source(), nil
}

func lenientVersion(text string) *version.Version {
	if parsed, err := version.NewVersion(pythonSuffix.ReplaceAllString(text, "-$1")); err == nil {
		return parsed
	}
	return version.Must(version.NewVersion("0"))
}

var (
	specifier    = lazy.Compile(`^\s*(===?|~=|!=|<=|>=|<|>|=)?\s*(v?\d[\w.+-]*?)(\.\*)?\s*$`)
	pythonSuffix = lazy.Compile(`\.((?:dev|post|rc|a|b)\d*)$`)
)

// parseSpecifiers reads Python's comma-joined version clauses.
func parseSpecifiers(spec string) (func(*version.Version) bool, error) {
	var clauses [][]string
	for clause := range strings.SplitSeq(spec, ",") {
		if parts := specifier.FindStringSubmatch(clause); parts != nil {
			clauses = append(clauses, parts)
		} else if strings.TrimSpace(clause) != "" {
			return nil, fmt.Errorf("%q is not a version specifier; write one like >=1.6.0", clause)
		}
	}
	return func(have *version.Version) bool {
		return !slices.ContainsFunc(clauses, func(parts []string) bool { return !satisfies(have, parts[1], parts[2], parts[3] != "") })
	}, nil
}

func satisfies(have *version.Version, operator, wanted string, wildcard bool) bool {
	order := have.Compare(lenientVersion(wanted))
	within := func(prefix string) bool { return strings.HasPrefix(have.String()+".", prefix+".") }
	equal := order == 0 || wildcard && within(wanted)
	switch operator {
	case "!=":
		return !equal
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	case ">=":
		return order >= 0
	case "~=":
		return order >= 0 && within(strings.TrimSuffix(wanted, filepath.Ext(wanted)))
	}
	return equal
}

// builtinPackage returns the built-in package that serves an entry of plugins,
// or "". Old files name no package, but give its archive or its plugin's name.
func (l *loader) builtinPackage(def field) string {
	name, origin := def.value.get("package_name").String(), def.value.get("source").String()
	if name != "" || origin != "" && l.isBundled(origin) {
		if l.isBuiltin(name) {
			return name
		}
		return ""
	}
	for _, p := range l.options.Packages {
		if p.Builtin && (strings.Contains(origin, p.Name) || !urlScheme.MatchString(origin) && l.defines(p, "plugins", def.key)) {
			return p.Name
		}
	}
	return ""
}

// isBundled reports whether a plugin's source is in the blueprint's plugins folder.
func (l *loader) isBundled(origin string) bool {
	_, err := os.Stat(filepath.Join(l.model.Dir, "plugins", filepath.FromSlash(origin)))
	return err == nil
}

// defines reports whether a package, imported or not, has a definition. It
// parses the schema only once a name occurs in it.
func (l *loader) defines(p Package, section, name string) bool {
	if l.peeked[p.Name] == nil {
		if !bytes.Contains(p.Schema, []byte(name+":")) {
			return false
		}
		l.peeked[p.Name] = new(file)
		l.peeked[p.Name].parse(p.Schema, new(Diagnostics))
	}
	return l.peeked[p.Name].root.get(section).get(name) != nil
}

// whyUndefined says what may be missing for a definition to exist.
func (l *loader) whyUndefined(section, name, suggestion string) string {
	for _, p := range l.options.Packages {
		imported := slices.ContainsFunc(l.files, func(f *file) bool { return f.name == "plugin:"+p.Name })
		if !imported && l.defines(p, section, name) {
			return fmt.Sprintf("; add plugin:%s to the imports", p.Name)
		}
	}
	if len(l.absent) > 0 {
		return suggestion + "; it may belong to a plugin that is not installed: " + strings.Join(l.absent, ", ")
	}
	return cmp.Or(suggestion, "; nothing that is imported defines it, so it is misspelt or not supported")
}

// suggestPackage is stricter than [spelling.Suggest]: packages' names are mostly the same
// two words, and three letters make another cloud.
func suggestPackage(name string, packages []Package) string {
	const allowed = 2
	for _, p := range packages {
		if p.Name == "cloudify-"+name || p.Name == "cloudify-"+name+"-plugin" || levenshtein.Distance(name, p.Name, nil) <= allowed {
			return spelling.Offer(p.Name)
		}
	}
	return ""
}
