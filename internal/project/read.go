package project

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

// reader collects the mistakes in one file.
type reader struct {
	dir   string
	found blueprint.Diagnostics
}

var (
	deploymentKeys = []string{"blueprint", "state", "inputs", "secrets", "deny", "keep_inputs", "labels", "blueprints"}
	topKeys        = append([]string{"deployment", "deployments"}, deploymentKeys...)
)

// isMeant tells a project file, even a mistaken one, from a blueprint, a playbook or the like that has its name.
func isMeant(root blueprint.Setting) bool {
	parts := root.Parts()
	switch value := root.Value.(type) {
	case []any:
		return len(parts) > 0 && len(parts[0].Parts()) == 1 && slices.Contains(topKeys, parts[0].Parts()[0].Key)
	case map[string]any:
		return value["tosca_definitions_version"] == nil && value["node_templates"] == nil && (len(parts) == 0 || slices.ContainsFunc(parts, func(part blueprint.Setting) bool {
			return slices.Contains(topKeys, part.Key) || spelling.Nearest(part.Key, topKeys) != ""
		}))
	}
	return true
}

// read returns nil for a file of another kind.
func read(path string) (*File, blueprint.Diagnostics) {
	root, found := blueprint.ReadSettings(path)
	if !found.HasErrors() && !isMeant(root) {
		return nil, nil
	}
	r := reader{dir: filepath.Dir(path), found: found}
	root.Key = "the file"
	f := &File{Path: path, deployments: map[string]Settings{}}
	f.shared = r.settings(root, Settings{State: r.path(workspace.DefaultState)}, topKeys)
	for _, part := range root.Parts() {
		switch part.Key {
		case "deployment":
			f.Deployment = r.text(part)
			r.checkName(part, f.Deployment)
		case "deployments":
			for _, own := range r.entries(part, "a map from each deployment's name to its settings") {
				r.checkName(own, own.Key)
				f.deployments[own.Key] = r.settings(own, f.shared, deploymentKeys)
			}
		}
	}
	return f, r.found.Sorted()
}

// settings lays a map over what it inherits. Inputs, secrets, labels and blueprints add up, and the rest is replaced.
func (r *reader) settings(of blueprint.Setting, s Settings, keys []string) Settings {
	s.inputs, s.secrets = slices.Clip(s.inputs), slices.Clip(s.secrets)
	s.Labels, s.Blueprints = maps.Collect(maps.All(s.Labels)), maps.Collect(maps.All(s.Blueprints))
	for _, part := range r.entries(of, `a map of settings, one "name: value" a line`) {
		switch {
		case !slices.Contains(keys, part.Key):
			r.errorf(part, "there is no setting %q here%s; choose from %s", part.Key, spelling.Suggest(part.Key, keys), strings.Join(keys, ", "))
		case part.Value != nil:
			r.set(&s, part)
		}
	}
	return s
}

func (r *reader) set(s *Settings, part blueprint.Setting) {
	switch part.Key {
	case "blueprint":
		s.Blueprint = r.path(r.text(part))
	case "state":
		// Either would become a folder, with a second copy of everything.
		if s.State = r.path(r.text(part)); strings.Contains(part.Scalar(), "$") {
			r.errorf(part, "variables are not expanded here; write the location out, or set PROVISION_STATE")
		} else if strings.HasPrefix(part.Scalar(), "gs:") && !strings.HasPrefix(part.Scalar(), "gs://") {
			r.errorf(part, "write a bucket as gs://BUCKET/PREFIX")
		}
	case "inputs":
		s.inputs = append(s.inputs, r.sources(part, func(input blueprint.Setting) source { return source{name: input.Key, Given: input.Given} })...)
	case "secrets":
		s.secrets = append(s.secrets, r.sources(part, r.secret)...)
	case "keep_inputs":
		var isBool bool
		if s.KeepInputs, isBool = part.Value.(bool); !isBool {
			r.errorf(part, "keep_inputs must be true or false")
		}
	case "deny":
		s.Deny = nil
		for _, item := range items(part) {
			harms, err := workspace.ParseHarms(r.text(item))
			if s.Deny = append(s.Deny, harms...); err != nil {
				r.errorf(item, "%v", err)
			}
		}
	case "labels":
		for _, label := range r.entries(part, "a map from each label's key to a value or a list") {
			values := []string{}
			for _, item := range items(label) {
				values = append(values, r.text(item))
			}
			s.Labels[strings.ToLower(label.Key)] = values
		}
	case "blueprints":
		for _, supplied := range r.entries(part, "a map from a blueprint's id or URL to a path") {
			s.Blueprints[supplied.Key] = r.path(r.text(supplied))
		}
	}
}

// sources reads a file's name, a map of single values, or a list of both.
func (r *reader) sources(of blueprint.Setting, single func(blueprint.Setting) source) (all []source) {
	for _, item := range items(of) {
		if name, isText := item.Value.(string); isText {
			all = append(all, source{file: r.path(name), Given: item.Given})
			continue
		}
		for _, entry := range r.entries(item, "a file's name, a map, or a list of those") {
			all = append(all, single(entry))
		}
	}
	return all
}

// secret takes no value itself, since the file is meant to be committed.
func (r *reader) secret(entry blueprint.Setting) source {
	from := source{name: entry.Key, Given: blueprint.Given{Pos: entry.Pos}}
	switch parts := entry.Parts(); {
	case len(parts) == 1 && parts[0].Key == "env":
		from.variable = r.text(parts[0])
	case len(parts) == 1 && parts[0].Key == "file":
		from.file = r.path(r.text(parts[0]))
	default:
		r.errorf(entry, "say where secret %q comes from, as {env: VARIABLE} or {file: PATH}; its value does not belong in this file", entry.Key)
	}
	return from
}

// items takes one value as a list of one.
func items(of blueprint.Setting) []blueprint.Setting {
	if _, isList := of.Value.([]any); !isList {
		return []blueprint.Setting{of}
	}
	parts := of.Parts()
	for i := range parts {
		parts[i].Key = of.Key
	}
	return parts
}

func (r *reader) entries(of blueprint.Setting, wanted string) []blueprint.Setting {
	if _, isMap := of.Value.(map[string]any); !isMap && of.Value != nil {
		r.errorf(of, "%s must be %s", of.Key, wanted)
		return nil
	}
	return of.Parts()
}

func (r *reader) text(of blueprint.Setting) string {
	if of.Scalar() == "" {
		r.errorf(of, "%s must be a text that is not empty", of.Key)
	}
	return of.Scalar()
}

// path makes one that starts at the file start at the working directory.
func (r *reader) path(name string) string {
	if filepath.IsAbs(name) || strings.Contains(name, "://") {
		return name
	}
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(name, "~/") {
		return filepath.Join(home, name[1:])
	}
	return filepath.Join(r.dir, filepath.FromSlash(name))
}

func (r *reader) checkName(at blueprint.Setting, name string) {
	if err := state.CheckName(name); err != nil && name != "" {
		r.errorf(at, "%v", err)
	}
}

func (r *reader) errorf(at blueprint.Setting, format string, args ...any) {
	r.found = append(r.found, blueprint.Diagnostic{Severity: blueprint.SeverityError, Pos: at.Pos, Message: fmt.Sprintf(format, args...)})
}
