package blueprint

import (
	"maps"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

// mappedKey is all that decides the operations that a type gives a template,
// so that templates can share them.
type mappedKey struct {
	interfaces string
	hasHost    bool
	// without names the operations that the template writes itself.
	without string
}

// operations maps the operations under one interface key of a template.
func (l *loader) operations(t *typeDef, template field, interfaces string, hasHost bool, what string) map[string]*Operation {
	inherited := t.operations[interfaces]
	own := l.readInterfaces(template.value.get(interfaces), what, "", inherited)
	key := mappedKey{interfaces: interfaces, hasHost: hasHost}
	if len(own) > 0 {
		key.without = strings.Join(sortedKeys(own), " ")
	}
	shared, found := t.mapped[key]
	if !found {
		shared = map[string]*Operation{}
		for name, def := range inherited {
			if own[name] == nil {
				l.mapOperation(shared, name, def, hasHost, template.pos(), what)
			}
		}
		t.mapped[key] = shared
	}
	if len(own) == 0 {
		return shared
	}
	mapped := maps.Clone(shared)
	for name, def := range own {
		l.mapOperation(mapped, name, overlay(def, inherited[name]), hasHost, def.def.pos(), what)
	}
	return mapped
}

// mapOperation adds an operation to mapped if something implements it. What the
// template must fix is reported at pos.
func (l *loader) mapOperation(mapped map[string]*Operation, name string, def *operationDef, hasHost bool, pos Position, what string) {
	what += ": operation " + name
	if def.implementation.String() == "" {
		if len(def.given) > 0 {
			l.warnf(pos, "%s has inputs, but nothing implements it, so they are ignored; add an implementation, or move them to an operation that has one", what)
		}
		return
	}
	op := &Operation{
		Pos: def.def.pos(), Inputs: l.operationInputs(def, pos, what),
		MaxRetries: def.maxRetries, RetryInterval: def.retryInterval,
	}
	if def.timeout != nil {
		op.Timeout = *def.timeout
	}
	op.TimeoutRecoverable = def.timeoutRecoverable != nil && *def.timeoutRecoverable
	plugin := l.implement(op, def.implementation, what)
	if plugin == nil {
		return
	}
	op.Plugin, l.usedPlugins[plugin.Name] = plugin.Name, true
	isScript := plugin.PackageName == scriptPackage
	if isScript || plugin.Builtin {
		l.keepScript(op, what)
	}

	executor := def.executor
	if executor == "" && isScript {
		executor = autoExecutor
	} else if executor == "" && plugin.OnHost {
		executor = hostExecutor
	}
	op.OnHost = executor == hostExecutor || executor == autoExecutor && hasHost
	switch {
	case op.OnHost && !hasHost:
		l.errorf(pos, "%s runs on %s, but the node is not a Compute node or contained in one; add a contained_in relationship, or set \"executor: %s\"", what, hostExecutor, centralExecutor)
	case op.OnHost && !isScript && !plugin.Builtin:
		l.errorf(pos, "%s: plugin %q on %s is not supported, since there are no agents; set \"executor: %s\"", what, plugin.Name, hostExecutor, centralExecutor)
		return // so that validation does not start the plugin for it
	}
	mapped[name] = op
}

func (l *loader) operationInputs(def *operationDef, pos Position, what string) map[string]any {
	inputs := make(map[string]any, len(def.declared)+len(def.given))
	for name, p := range def.declared {
		if value, found := l.defaultOf(p); found {
			inputs[name] = value
		}
	}
	for _, input := range def.given {
		value := input.value.plain()
		if name, isText := value.(string); isText && input.key == "script_path" {
			value = l.importedScript(name, input.value.file)
		}
		if p := def.declared[input.key]; p != nil {
			at := site{diags: &l.Diagnostics, owner: what, noun: "input", path: input.key, pos: input.pos(), source: input.value}
			value = p.conform(value, p.value, at)
		}
		inputs[input.key] = value
	}
	for name, p := range def.declared {
		if _, found := inputs[name]; !found && p.required && !p.def.value.file.exempt {
			l.errorf(pos, "%s needs the input %q, which type %s declares with no default; give it under the operation's inputs", what, name, p.owner)
		}
	}
	return inputs
}

// implement sets an operation's task, and returns its plugin. It returns nil
// for what is inert, and for what it has reported.
func (l *loader) implement(op *Operation, written *element, what string) *Plugin {
	implementation := l.importedScript(strings.TrimSpace(written.text), written.file)
	script := l.model.Plugins[scriptPlugin]
	input, value := "script_path", implementation
	switch {
	case strings.Contains(strings.TrimLeft(written.text, "\n"), "\n") && !l.namesOneThing(implementation, written.file):
		input, value = "script_source", written.text
	case urlScheme.MatchString(implementation):
	case !written.file.packaged && l.scriptExists(implementation):
		value = path.Clean(implementation)
	case implementation == scriptTask:
		op.Task = scriptTask
		return script
	default:
		return l.implementByPlugin(op, implementation, written, what)
	}
	for _, key := range []string{"script_path", "script_source"} {
		if _, found := op.Inputs[key]; found {
			l.errorf(written.pos(), "%s is a script, so it cannot also have the input %s; remove one of them", what, key)
		}
	}
	op.Task, op.Inputs[input] = scriptTask, value
	return script
}

// namesOneThing reports whether a block of text is just a file's or a task's name.
func (l *loader) namesOneThing(implementation string, user *file) bool {
	if strings.ContainsAny(implementation, " \n") {
		return false
	}
	plugins, _ := l.pluginsOf(implementation, user)
	return len(plugins) > 0 || l.scriptExists(implementation)
}

func (l *loader) implementByPlugin(op *Operation, implementation string, written *element, what string) *Plugin {
	plugins, task := l.pluginsOf(implementation, written.file)
	prefix, _, _ := strings.Cut(implementation, ".")
	switch {
	case len(plugins) > 1:
		l.errorf(written.pos(), "%s: %q could belong to plugin %q or %q; rename one of them", what, implementation, plugins[0].Name, plugins[1].Name)
	case len(plugins) == 1 && task != "":
		op.Task = task
		if plugins[0].PackageName == scriptPackage && (task == "run" || task == "tasks.run") {
			op.Task = scriptTask
		}
		return plugins[0]
	case l.inertPlugins[prefix]:
		if !written.file.exempt {
			l.warnf(written.pos(), "%s is skipped: plugin %q works on Cloudify's agents, and there are none", implementation, prefix)
		}
	case strings.Contains(implementation, "/") || !strings.Contains(implementation, ".") || isScriptName(implementation):
		l.errorf(written.pos(), "%s: there is no script %q; its path starts at the folder of %s", what, implementation, l.files[0].name)
	default:
		l.undefined(written.pos(), "%s: %q is no script, and its plugin %q is unknown%s", what, implementation, prefix,
			l.whyUndefined("plugins", prefix, suggestKey(l, prefix, l.model.Plugins)))
	}
	return nil
}

func isScriptName(name string) bool {
	switch path.Ext(name) {
	case ".sh", ".bash", ".py", ".ps1", ".bat", ".cmd", ".rb":
		return true
	}
	return false
}

// importedScript returns the path of a script that an imported blueprint has beside it, and any other name as it is.
func (l *loader) importedScript(name string, in *file) string {
	if in.resources == "" {
		return name
	}
	relative, err := filepath.Rel(l.model.Dir, filepath.Join(in.resources, filepath.FromSlash(name)))
	if relative = filepath.ToSlash(relative); err != nil || !l.scriptExists(relative) {
		return name
	}
	return relative
}

func (l *loader) scriptPath(name string) string {
	return filepath.Join(l.model.Dir, filepath.FromSlash(name))
}

func (l *loader) scriptExists(name string) bool {
	exists, known := l.isScript[name]
	if !known {
		exists = isFile(l.scriptPath(name))
		l.isScript[name] = exists
	}
	return exists
}

// keepScript puts the file that an operation's script_path names into the model.
func (l *loader) keepScript(op *Operation, what string) {
	name, _ := op.Inputs["script_path"].(string)
	if _, kept := l.model.Scripts[name]; kept || name == "" || l.values > maxValues || urlScheme.MatchString(name) {
		return
	}
	if !l.scriptExists(name) {
		if !filepath.IsAbs(name) && !path.IsAbs(name) {
			l.errorf(op.Pos, "%s: there is no script %q; its path starts at the folder of %s", what, name, l.files[0].name)
		}
		return
	}
	data, err := userfile.Read(l.scriptPath(name))
	if err != nil {
		l.errorf(op.Pos, "%s: cannot read the script %q: %v", what, name, err)
		return
	}
	// The bytes are kept where the state's JSON can hold them, since plans compare their digest.
	if !utf8.Valid(data) {
		data = userfile.Decode(data)
	}
	if text := string(data); utf8.Valid(data) && l.admit(weigh(text), op.Pos) { // what is not text is run from its file
		l.model.Scripts[name], l.model.Scripts[path.Clean(name)] = text, text
	}
}
