package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/secret"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// view shows instances either as planned or as recorded.
type view interface {
	// attributes returns the runtime properties, and whether more may come.
	attributes(*instance) (values plugin.Values, open bool)
	action(*instance) plugin.Action
}

// viewed is an instance as functions see it.
type viewed struct {
	instance *instance
	view     view
}

func (v viewed) ID() string   { return v.instance.id }
func (v viewed) Index() int   { return v.instance.index }
func (v viewed) Node() string { return v.instance.node.Name }

func (v viewed) Attribute(name string) any {
	values, open := v.view.attributes(v.instance)
	return (&plugin.Node{Attributes: values, Open: open}).Attribute(name)
}

// unknownInstance stands for any instance of the node that it names.
type unknownInstance string

func (u unknownInstance) ID() string         { return string(u) }
func (unknownInstance) Index() int           { return 1 }
func (u unknownInstance) Node() string       { return string(u) }
func (unknownInstance) Attribute(string) any { return plugin.Unknown{} }

// scopeIn returns the scope of functions that are evaluated beside the given
// instances.
func scopeIn(t *topology, v view, from ...*instance) blueprint.Scope {
	return blueprint.Scope{
		One: func(node string) (blueprint.Instance, error) {
			meant, err := t.one(node, from...)
			if err != nil {
				return nil, err
			}
			return viewed{meant, v}, nil
		},
		All: func(node string) []blueprint.Instance {
			all := make([]blueprint.Instance, len(t.byNode[node]))
			for n, i := range t.byNode[node] {
				all[n] = viewed{i, v}
			}
			return all
		},
	}
}

// evalError is a value that could not be evaluated.
type evalError struct {
	path []string
	// secret is set if all that is wrong is that this secret is missing.
	secret  string
	message string
}

func (f evalError) Error() string { return strings.Join(f.path, ".") + ": " + f.message }

// evaluation evaluates the values of one call, and notes what it meets in them.
type evaluation struct {
	engine   *Engine
	view     view
	planning bool

	secrets, verbatim []string
	evalErrors        []evalError
	// warnings are values that evaluate, but probably not as their author meant.
	warnings []evalError
}

func (v *evaluation) scope(of subject) blueprint.Scope {
	var scope blueprint.Scope
	if of.link == nil {
		scope = scopeIn(of.instance.topology, v.view, of.instance)
	} else {
		scope = scopeIn(of.instance.topology, v.view, of.instance, of.link.target)
		scope.Source, scope.Target = viewed{of.instance, v.view}, viewed{of.link.target, v.view}
	}
	scope.Self, scope.Literal = viewed{of.instance, v.view}, v.noteVerbatim
	return scope
}

func (v *evaluation) noteVerbatim(value any) {
	jsontree.EachLeaf(value, func(leaf any) {
		if text, isText := leaf.(string); isText && strings.Contains(text, "{") {
			v.verbatim = with(v.verbatim, text)
		}
	})
}

// values evaluates a subject's properties or inputs. One that fails is unknown.
func (v *evaluation) values(of subject, trees map[string]any) plugin.Values {
	return v.evaluate(of, trees, false)
}

// settings is values for a plugin's own properties.
func (v *evaluation) settings(of subject, declared *blueprint.Plugin) plugin.Values {
	return v.evaluate(of, declared.Properties, true)
}

func (v *evaluation) evaluate(of subject, trees map[string]any, settings bool) plugin.Values {
	if len(trees) == 0 {
		return nil
	}
	scope := v.scope(of)
	values := make(plugin.Values, len(trees))
	var name string
	scope.Absent = func(read blueprint.Instance, attribute string) {
		// An update may set what no run has set before.
		if seen, isViewed := read.(viewed); isViewed && v.planning && v.view.action(seen.instance) != plugin.ActionNone {
			return
		}
		if message := v.engine.absenceWarning(read, attribute); message != "" {
			v.warnings = append(v.warnings, evalError{path: []string{name}, message: message})
		}
	}
	for name = range trees {
		value, err := of.revision().eval(name, trees[name], scope)
		if err != nil {
			failure := evalError{path: []string{name}, message: err.Error()}
			if inside, found := errors.AsType[*blueprint.EvalError](err); found {
				failure.path, failure.message = append(failure.path, inside.Path...), inside.Message
			}
			v.evalErrors, value = append(v.evalErrors, failure), plugin.Unknown{}
		}
		values[name] = value
	}
	return jsontree.Rewrite(values, func(value any, path []string) (any, bool) {
		// A rehearsal signs in nowhere, so it can do without credentials.
		if _, missing := value.(blueprint.Missing); missing && v.engine.config.Environment.Rehearsal && isCredential(of.revision().model, path, settings) {
			return plugin.Unknown{}, true
		}
		// A plan without the key compares the rest, and passes the marker on.
		if text, _ := value.(string); v.planning && v.engine.config.Store == nil && secret.IsSealed(text) {
			if !isCredential(of.revision().model, path, settings) {
				return nil, false
			} else if v.engine.config.Environment.Rehearsal {
				return plugin.Unknown{}, true
			}
		}
		return v.inspect(value, path)
	}).(plugin.Values)
}

// isCredential reports whether a path leads into the auth that a plugin signs in
// with: that of its own settings, of client_config, or of PLUGIN_config.
func isCredential(model *blueprint.Model, path []string, settings bool) bool {
	if settings {
		return path[0] == "auth"
	}
	owner, isConfig := strings.CutSuffix(path[0], "_config")
	if !isConfig || len(path) < 2 || path[1] != "auth" {
		return false
	}
	for _, declared := range model.Plugins {
		if declared.Name == owner || declared.Name == owner+"_plugin" || declared.PackageName == "cloudify-"+owner+"-plugin" {
			return true
		}
	}
	return owner == "client"
}

const isSealed = "it is sealed; set PROVISION_STATE_KEY to the state's key, or give the secret again"

// inspect turns what cannot be had into an unknown value, and notes secrets.
func (v *evaluation) inspect(value any, path []string) (any, bool) {
	switch leaf := value.(type) {
	case blueprint.Missing:
		v.evalErrors = append(v.evalErrors, evalError{slices.Clone(path), leaf.Secret, missingSecret(leaf.Secret)})
		return plugin.Unknown{}, true
	case string:
		if secret.IsSealed(leaf) {
			v.evalErrors = append(v.evalErrors, evalError{path: slices.Clone(path), message: isSealed})
			return plugin.Unknown{}, true
		}
	case map[string]any:
		if v.engine.Sealed() && slices.ContainsFunc(slices.Collect(maps.Keys(leaf)), secret.IsSealed) {
			v.evalErrors = append(v.evalErrors, evalError{path: append(slices.Clone(path), "a key"), message: isSealed})
		}
	}
	v.noteSecret(value)
	return nil, false
}

func (v *evaluation) noteSecret(leaf any) {
	if text, isText := leaf.(string); isText && v.engine.config.Hidden.Holds(text) {
		v.secrets = with(v.secrets, text)
	}
}

// stored passes on values from the state, noting their secrets.
func (v *evaluation) stored(values plugin.Values) plugin.Values {
	jsontree.EachLeaf(values, v.noteSecret)
	return values
}

// leniently evaluates what belongs to others, whose errors are theirs to report.
func (v *evaluation) leniently(evaluate func()) {
	evalErrors, warnings := len(v.evalErrors), len(v.warnings)
	evaluate()
	v.evalErrors, v.warnings = v.evalErrors[:evalErrors], v.warnings[:warnings]
}

// absenceWarning returns the warning about an attribute that an instance lacks. It is ""
// if the attribute may yet come, or would have come from a skipped operation.
func (e *Engine) absenceWarning(of blueprint.Instance, attribute string) string {
	record := e.ledger.instance(of.ID())
	if record == nil || record.State != started || len(record.Attributes) == 0 || len(record.Skipped) > 0 {
		return ""
	}
	return fmt.Sprintf("node %q has no attribute %q%s, so it reads as empty; `provision status --json` lists those that it has",
		of.Node(), attribute, spelling.Suggest(attribute, slices.Sorted(maps.Keys(record.Attributes))))
}

// SecretVariable is the environment variable that gives a named secret.
func SecretVariable(name string) string {
	return "PROVISION_SECRET_" + strings.Map(func(r rune) rune {
		if ('A' <= r && r <= 'Z') || ('0' <= r && r <= '9') {
			return r
		}
		return '_'
	}, strings.ToUpper(name))
}

func missingSecret(name string) string {
	return fmt.Sprintf("secret %q is not set; give it with --secret %s=VALUE, --secrets FILE or %s", name, name, SecretVariable(name))
}
