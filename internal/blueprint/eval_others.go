package blueprint

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/plugin"
)

// Others are the further deployments of a state location.
type Others interface {
	// Capability evaluates one in its own deployment, at a [Scope.Depth].
	Capability(deployment, name string, depth int) (any, error)
	// Group returns, in order, those that have the name among the values of their [GroupLabel].
	Group(name string) ([]string, error)
	// Consumers returns, in order, those that read the deployment that is being evaluated.
	Consumers() ([]string, error)
}

// The labels that tie deployments together.
const (
	ParentLabel = "csys-obj-parent"
	GroupLabel  = "group"
)

// ErrNoCapability is wrapped by the error about a capability that is not declared.
var ErrNoCapability = errors.New("has no capability")

// maxCapabilityDepth ends a cycle of capabilities.
const maxCapabilityDepth = 16

func (r *evaluation) readOthers(function string, arguments []any, in *frame) (value any, err error) {
	first := pythonText(arguments[0])
	switch {
	case function == "get_consumers" && !slices.Contains([]string{"ids", "names", "count"}, first):
		return nil, misuse(function)
	case r.Others == nil:
		return plugin.Unknown{}, nil
	case r.scope.Depth >= maxCapabilityDepth:
		err = fmt.Errorf("it is read through more than %d others, so capabilities may form a cycle; break that", maxCapabilityDepth)
	case function == "get_capability":
		value, err = r.capability(first, arguments[1:])
	case function == "get_environment_capability":
		value, err = r.parentCapability(arguments, in)
	case function == "get_group_capability":
		value, err = r.groupCapability(first, arguments[1], arguments[2:])
	default:
		var names []string
		names, err = r.Others.Consumers()
		if value = anyList(names); first == "count" {
			value = int64(len(names))
		}
	}
	if err != nil && r.scope.Depth == 0 {
		return nil, fmt.Errorf("%s: %w", function, err)
	}
	r.markLiteral(value)
	return value, err
}

func (r *evaluation) capability(deployment string, path []any) (any, error) {
	value, err := r.Others.Capability(deployment, pythonText(path[0]), r.scope.Depth+1)
	for _, key := range path[1:] {
		if err != nil || isPending(value) {
			break
		}
		next, found := step(value, key)
		if !found {
			return nil, fmt.Errorf("capability %q of deployment %q %s", pythonText(path[0]), deployment, missingStep(value, key))
		}
		value = next
	}
	return value, err
}

func (r *evaluation) parentCapability(path []any, in *frame) (any, error) {
	if r.Model.Labels[ParentLabel] == nil {
		return nil, fmt.Errorf("the deployment has no parent; name one with --label %s=DEPLOYMENT", ParentLabel)
	}
	parent, err := r.label([]any{ParentLabel, int64(0)}, in)
	if err != nil || isPending(parent) {
		return parent, err
	}
	return r.capability(pythonText(parent), path)
}

// groupCapability leaves out the members that have none of what is asked for.
func (r *evaluation) groupCapability(group string, asked any, keys []any) (any, error) {
	members, err := r.Others.Group(group)
	if err != nil {
		return nil, err
	}
	names, several := asked.([]any)
	name, byID := strings.CutPrefix(pythonText(asked), "deployment_id:")
	if !several {
		names = []any{name}
	}
	list, values := []any{}, map[string]any{}
	for _, member := range members {
		found, has := make([]any, len(names)), false
		for i, name := range names {
			if found[i], err = r.capability(member, append([]any{name}, keys...)); err != nil && !errors.Is(err, ErrNoCapability) {
				return nil, err
			}
			has = has || err == nil
		}
		if !has {
			continue
		}
		if values[member] = found[0]; several {
			values[member] = found
		}
		list = append(list, values[member])
	}
	if byID {
		return values, nil
	}
	return list, nil
}
