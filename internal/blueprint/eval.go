package blueprint

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/secret"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Evaluator resolves the functions in a model's values. It is safe for
// concurrent use if its callbacks are.
type Evaluator struct {
	Model *Model
	// Inputs are the given ones, as [Model.BindInputs] returns them.
	Inputs     map[string]any
	Deployment string
	Secret     func(name string) (string, bool)
	// Others is nil where no other deployment can be read, and their values are then unknown.
	Others Others
	// Hide is called with the value of each hidden input and secret that is
	// read, each part picked out of one, and each text that a string function
	// derives from one.
	Hide func(value any)
	// Holds, if set, reports whether a text holds a secret, as an attribute may.
	Holds func(text string) bool
	// Short, if set, is told the source of each secret that is too short to hide
	// inside a longer text.
	Short func(source string)
}

// Missing is the value of an absent secret. It spreads through functions like
// [plugin.Unknown], and wins over it.
type Missing struct{ Secret string }

// Instance is a node instance, as functions see it.
type Instance interface {
	ID() string
	Index() int
	Node() string
	// Attribute returns a runtime property: nil if absent, and [plugin.Unknown]
	// if not yet known. Nested values may be unknown too.
	Attribute(name string) any
}

// Scope is where a value is evaluated.
type Scope struct {
	// Self, Source and Target are nil where there is none.
	Self, Source, Target Instance
	// One returns the instance of a node that get_attribute means. Without it,
	// the attributes of named nodes are unknown.
	One func(node string) (Instance, error)
	All func(node string) []Instance
	// Depth counts the capabilities of other deployments through which the value is being read.
	Depth int
	// Literal, if set, is called with each value that came from a secret or an
	// attribute.
	Literal func(value any)
	// Absent, if set, is called when a node that is named outright has no attribute
	// of the name that is read, and either no such property or one that is an empty text.
	Absent func(of Instance, name string)
}

// EvalError is a function that failed.
type EvalError struct {
	// Path leads to the function, inside the value given to [Evaluator.Eval].
	Path    []string
	Message string
}

func (e *EvalError) Error() string {
	if len(e.Path) == 0 {
		return e.Message
	}
	return strings.Join(e.Path, ".") + ": " + e.Message
}

// Eval returns value with its functions resolved. It never changes value, and
// shares with it the subtrees that hold no function. An error is an [*EvalError].
func (e *Evaluator) Eval(value any, scope Scope) (any, error) {
	return e.evalIn(value, scope, frame{subjectOf(scope.Self), subjectOf(scope.Source), subjectOf(scope.Target)})
}

func (e *Evaluator) evalIn(value any, scope Scope, in frame) (any, error) {
	r := evaluation{Evaluator: e, scope: scope}
	result, _, err := r.walk(value, &in)
	if err != nil {
		return nil, err
	}
	return result, nil
}

// subject is a node, with its instance where one is singled out.
type subject struct {
	node     string
	instance Instance
}

func subjectOf(instance Instance) subject {
	if instance == nil {
		return subject{}
	}
	return subject{instance.Node(), instance}
}

// frame says what SELF, SOURCE and TARGET mean.
type frame struct{ self, source, target subject }

// resolve returns the subject of a node's name, which is empty for a relative
// name that means nothing here.
func (f *frame) resolve(name string) subject {
	switch name {
	case selfNode, f.self.node:
		return f.self
	case sourceNode, f.source.node:
		return f.source
	case targetNode, f.target.node:
		return f.target
	}
	return subject{node: name}
}

// evaluation is one call of Eval.
type evaluation struct {
	*Evaluator
	scope Scope
	// reading are the inputs and properties being evaluated, outermost first.
	reading []reference
	spent   int
	// secrets and literals count the values of each kind that were read so far,
	// so that a function can tell whether its arguments held one.
	secrets, literals int
}

var errRunaway = fmt.Errorf("functions expand this value past the limit of %d values", maxValues)

func (r *evaluation) spend(values int) error {
	if r.spent += values; r.spent > maxValues {
		return errRunaway
	}
	return nil
}

// eval is walk for the inside of a function, where paths mean nothing.
func (r *evaluation) eval(value any, in *frame) (any, error) {
	result, _, err := r.walk(value, in)
	if err != nil {
		return nil, errors.New(err.Message)
	}
	return result, nil
}

func (r *evaluation) walk(value any, in *frame) (result any, changed bool, failure *EvalError) {
	text, _ := value.(string)
	if err := r.spend(weigh(text)); err != nil {
		return nil, false, &EvalError{Message: err.Error()}
	}
	switch typed := value.(type) {
	case map[string]any:
		name, argument, ok := asCall(value)
		if !ok {
			return r.walkMap(typed, in)
		}
		result, err := r.call(name, argument, in)
		if err != nil {
			return nil, false, &EvalError{Message: err.Error()}
		}
		return result, true, nil
	case []any:
		var copied []any
		for i, item := range typed {
			result, changed, err := r.walk(item, in)
			if err != nil {
				err.Path = slices.Insert(err.Path, 0, strconv.Itoa(i))
				return nil, false, err
			}
			if changed {
				if copied == nil {
					copied = slices.Clone(typed)
				}
				copied[i] = result
			}
		}
		if copied != nil {
			return copied, true, nil
		}
	}
	return value, false, nil
}

func (r *evaluation) walkMap(entries map[string]any, in *frame) (any, bool, *EvalError) {
	var copied map[string]any
	var failure *EvalError
	for key, item := range entries {
		// Of several failures the one with the least key is reported, every time.
		if failure != nil && key > failure.Path[0] {
			continue
		}
		result, changed, err := r.walk(item, in)
		if err != nil {
			err.Path, failure = slices.Insert(err.Path, 0, key), err
		} else if changed {
			if copied == nil {
				copied = maps.Clone(entries)
			}
			copied[key] = result
		}
	}
	switch {
	case failure != nil:
		return nil, false, failure
	case copied != nil:
		return copied, true, nil
	}
	return entries, false, nil
}

func (r *evaluation) call(name string, argument any, in *frame) (any, error) {
	const costOfCall = 16
	r.spent += costOfCall
	before := r.marks()
	argument, err := r.eval(argument, in)
	if err != nil || isPending(argument) {
		return argument, err
	}
	arguments, err := argumentsOf(name, argument)
	if err != nil {
		return nil, err
	}
	if name == "merge" {
		return merge(arguments)
	}
	if pending := pendingIn(argument); pending != nil {
		return pending, nil
	}
	switch name {
	case "get_input":
		return r.input(arguments, in)
	case "get_property", "get_attribute", "get_attributes_list", "get_attributes_dict":
		return r.readNode(name, arguments, in)
	case "get_secret":
		return r.secret(arguments)
	case "get_label":
		return r.label(arguments, in)
	case "get_capability", "get_environment_capability", "get_group_capability", "get_consumers":
		return r.readOthers(name, arguments, in)
	case "get_sys":
		return system(r.Deployment, arguments)
	case "concat":
		return r.concat(arguments)
	case "string_find":
		return stringFind(arguments)
	}
	result, err := r.deriveText(name, arguments)
	if err != nil {
		return nil, err
	}
	if r.secrets == before.secrets && slices.ContainsFunc(arguments, r.holdsSecret) {
		r.secrets++
	}
	if r.secrets > before.secrets {
		r.noteShort(result, "a part of a secret that %s makes", name)
	}
	r.inherit(result, before)
	return result, nil
}

func (r *evaluation) holdsSecret(value any) bool {
	text, isText := value.(string)
	return isText && r.Holds != nil && r.Holds(text)
}

func (r *evaluation) noteShort(value any, source, name string) {
	if r.Short != nil && secret.TooShort(value) {
		r.Short(fmt.Sprintf(source, name))
	}
}

type marks struct{ secrets, literals int }

func (r *evaluation) marks() marks { return marks{r.secrets, r.literals} }

// inherit marks a value as whatever was read since before, to make it.
func (r *evaluation) inherit(value any, before marks) {
	if r.secrets > before.secrets {
		r.markSecret(value)
	}
	if r.literals > before.literals {
		r.markLiteral(value)
	}
}

func (r *evaluation) markSecret(value any) {
	r.secrets++
	if r.Hide != nil && value != nil && !isPending(value) {
		r.Hide(value)
	}
}

func (r *evaluation) markLiteral(value any) {
	r.literals++
	if r.scope.Literal != nil && value != nil && !isPending(value) {
		r.scope.Literal(value)
	}
}

func isPending(value any) bool {
	switch value.(type) {
	case plugin.Unknown, Missing:
		return true
	}
	return false
}

// pendingIn returns the Missing, else the Unknown, that value holds, or nil.
func pendingIn(value any) (pending any) {
	jsontree.EachLeaf(value, func(leaf any) {
		if isPending(leaf) {
			pending = stronger(pending, leaf)
		}
	})
	return pending
}

func stronger(a, b any) any {
	first, firstMissing := a.(Missing)
	second, secondMissing := b.(Missing)
	if a == nil || secondMissing && (!firstMissing || second.Secret < first.Secret) {
		return b
	}
	return a
}
