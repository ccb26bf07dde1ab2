// Package cloudinit is the plugin that renders cloud-init documents.
package cloudinit

import (
	"bytes"
	"context"
	"encoding/base64"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/companions/files"
	"github.com/gcp-provision/gcp-provision/internal/companions/plain"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	input "github.com/gcp-provision/gcp-provision/internal/lifecycle/inputs"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const (
	updateTask = "cloudify_cloudinit.tasks.update"
	// memoBase is the part of the last document that came from the blueprint.
	// Whatever else the runtime property holds was put there by an operation.
	memoBase = "base"
)

// New returns the plugin.
func New() *plugin.Simple {
	return &plugin.Simple{
		Tasks:       map[string]plugin.Task{updateTask: update, "cloudify_cloudinit.tasks.delete": remove},
		Fingerprint: fingerprint,
		Review:      review,
		Inherit:     inherit,
	}
}

// fingerprint watches the document through one operation, so that a plan shows
// each change once.
func fingerprint(subject *plugin.Subject, operation plugin.Operation) plugin.Values {
	if all := updates(subject); len(all) == 0 || all[0].Name != operation.Name {
		return nil
	}
	properties := subject.Node.Properties
	return plugin.Values{
		"resource_config": base(subject, input.New(properties)),
		"header":          properties["header"],
		"encode_base64":   properties["encode_base64"],
	}
}

// updates returns the install operations that render, in the order they run.
func updates(subject *plugin.Subject) []plugin.Operation {
	operations := slices.DeleteFunc(slices.Clone(subject.Operations), func(o plugin.Operation) bool {
		return o.Task != updateTask || o.Phase != plugin.PhaseInstall
	})
	order := func(o plugin.Operation) int {
		return slices.Index([]string{".precreate", ".create", ".configure", ".start", ".poststart"}, path.Ext(o.Name))
	}
	slices.SortFunc(operations, func(a, b plugin.Operation) int { return order(a) - order(b) })
	return operations
}

// base returns the property with the inputs of the install operations over it,
// and the blueprint's files read in. It is unknown if a whole layer is.
func base(subject *plugin.Subject, properties input.Reader) any {
	layers := []input.Reader{properties}
	for _, operation := range updates(subject) {
		layers = append(layers, properties.With(operation.Inputs))
	}
	document := plugin.Values{}
	for _, layer := range layers {
		if layer.Values["resource_config"] == (plugin.Unknown{}) {
			return plugin.Unknown{}
		}
		maps.Copy(document, withFiles(subject.Environment, layer.Section("resource_config")))
	}
	return document
}

// withFiles replaces each content of write_files that names a file of the blueprint.
func withFiles(env plugin.Environment, config input.Reader) plugin.Values {
	document := jsontree.Clone(config.Values)
	entries, _ := document["write_files"].([]any)
	for i, item := range entries {
		entry, _ := item.(map[string]any)
		reference, _ := entry["content"].(map[string]any)
		if reference["resource_type"] != "file_resource" {
			continue
		}
		if !plugin.Known(reference) {
			entry["content"] = plugin.Unknown{}
			continue
		}
		name := plain.Text(reference["resource_name"])
		var content []byte
		var err error
		if variables, _ := reference["template_variables"].(map[string]any); files.IsURL(name) {
			config.Rejectf("write_files", "item %d names a URL; name a file of the blueprint", i+1)
		} else if len(variables) > 0 {
			content, err = files.Render(env, name, variables)
		} else {
			content, err = files.Read(env, name)
		}
		if err != nil {
			config.Rejectf("write_files", "item %d: %v", i+1, err)
		}
		entry["content"] = string(content)
	}
	return document
}

// render returns the runtime properties and memo for a subject.
func render(subject *plugin.Subject, properties input.Reader, extra plugin.Values) plugin.Changes {
	own, known := base(subject, properties).(map[string]any)
	header, encode := properties.Text("header"), properties.Bool("encode_base64", false)
	if !known || !plugin.Known(own) || !properties.Known("header", "encode_base64") {
		return plugin.Changes{Attributes: plugin.Values{"cloud_config": plugin.Unknown{}, "json_config": plugin.Unknown{}, "resource_config": plugin.Unknown{}}}
	}
	document := maps.Clone(own)
	last, _ := subject.Node.Memo[memoBase].(map[string]any)
	for key, value := range withFiles(subject.Environment, properties.With(subject.Node.Attributes).Section("resource_config")) {
		if plain.JSON(value) != plain.JSON(last[key]) {
			document[key] = value
		}
	}
	maps.Copy(document, withFiles(subject.Environment, properties.With(extra).Section("resource_config")))

	var text bytes.Buffer
	if header != "" {
		text.WriteString(header + "\n")
	}
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(document); err != nil {
		properties.Rejectf("resource_config", "cannot be written as YAML: %v", err)
	}
	rendered := text.String()
	if encode {
		rendered = base64.StdEncoding.EncodeToString(text.Bytes())
	}
	changes := plugin.Changes{
		Attributes: plugin.Values{"cloud_config": rendered, "json_config": document, "resource_config": document},
		Memo:       plugin.Values{memoBase: own},
	}
	// Indented, escaped or encoded, a secret would no longer be recognised.
	if holdsSecret(subject, document) {
		changes.Secrets = []string{rendered}
	}
	// Nor would one that a template's filters have changed.
	layers := []any{properties.Values, subject.Node.Attributes, extra}
	for _, operation := range updates(subject) {
		layers = append(layers, operation.Inputs)
	}
	if slices.ContainsFunc(layers, func(layer any) bool { return fillsInSecret(subject, layer) }) {
		changes.Secrets = []string{rendered}
		plain.Walk("", document["write_files"], func(key string, scalar any) {
			if content, isText := scalar.(string); isText && key == "content" {
				changes.Secrets = append(changes.Secrets, content)
			}
		})
	}
	return changes
}

func holdsSecret(subject *plugin.Subject, tree any) (found bool) {
	plain.Walk("", tree, func(_ string, scalar any) {
		value, _ := scalar.(string)
		holds := func(secret string) bool { return secret != "" && strings.Contains(value, secret) }
		found = found || holds("PRIVATE KEY") || slices.ContainsFunc(subject.Secrets, holds)
	})
	return found
}

// fillsInSecret reports whether a tree has template variables that hold a secret.
func fillsInSecret(subject *plugin.Subject, tree any) (found bool) {
	jsontree.Rewrite(tree, func(value any, path []string) (any, bool) {
		found = found || len(path) > 0 && path[len(path)-1] == "template_variables" && holdsSecret(subject, value)
		return nil, false
	})
	return found
}

func review(_ context.Context, subject *plugin.Subject, proposal *plugin.Proposal, _ bool) {
	if len(updates(subject)) == 0 {
		return
	}
	properties := input.New(subject.Node.Properties)
	changes := render(subject, properties, nil)
	properties.ReportTo(proposal)
	proposal.Secrets = append(proposal.Secrets, changes.Secrets...)
	if proposal.Action != plugin.ActionNone {
		maps.Copy(proposal.Attributes, changes.Attributes)
	}
}

func update(_ context.Context, call *plugin.Invocation, _ plugin.Host) (plugin.Result, error) {
	var extra plugin.Values
	switch {
	case call.Operation.Phase == plugin.PhaseUninstall: // stop: the files may be gone, and delete follows
		return plugin.Result{}, nil
	case call.Planned == nil:
		extra = call.Operation.Inputs
	}
	properties := input.New(call.Node.Properties)
	changes := render(&call.Subject, properties, extra)
	if err := properties.Err(); err != nil {
		return plugin.Result{}, err
	}
	return plugin.Result{Changes: changes}, nil
}

func remove(_ context.Context, call *plugin.Invocation, _ plugin.Host) (plugin.Result, error) {
	return plugin.Result{Changes: plugin.Changes{Attributes: plain.Removal(call.Node.Attributes)}}, nil
}
