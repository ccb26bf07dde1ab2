package blueprint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/spelling"
)

const (
	centralExecutor = "central_deployment_agent"
	hostExecutor    = "host_agent"
	autoExecutor    = "auto"

	scriptPlugin  = "script"
	scriptPackage = "cloudify-script-plugin"
	scriptTask    = "script_runner.tasks.run"

	diamondPackage = "cloudify-diamond-plugin"
)

// agentPlugins install and watch Cloudify's agents, or hold its workflows. There
// are no agents here, so what is mapped to them is dropped.
var agentPlugins = []string{
	"agent", "default_workflows", "diamond", "worker_installer", "agent_installer", "plugin_installer",
	"windows_agent_installer", "windows_plugin_installer",
}

var pluginKeys = map[string]dslVersion{
	"executor": dsl10, "source": dsl10, "install": dsl10, "checksum": dsl10, "install_arguments": dsl11,
	"package_name": dsl12, "package_version": dsl12, "supported_platform": dsl12,
	"distribution": dsl12, "distribution_version": dsl12, "distribution_release": dsl12,
	"properties": dsl15, "properties_description": dsl15,
}

func (l *loader) readPlugins() {
	for _, name := range agentPlugins {
		l.inertPlugins[name] = true
	}
	for _, def := range l.section("plugins").entries {
		origin := def.value.get("source").String() + def.value.get("package_name").String()
		if l.inertPlugins[def.key] && (def.value.file.exempt || strings.Contains(origin, diamondPackage)) {
			continue
		}
		delete(l.inertPlugins, def.key)
		l.model.Plugins[def.key] = l.readPlugin(def)
	}
	for _, f := range l.files {
		l.applySettings(f)
	}
}

// CompositionPackage is what the base types map the operations of components to. The program serves it itself.
const CompositionPackage = "cloudify-composition"

func (l *loader) readPlugin(def field) *Plugin {
	body, what := def.value, fmt.Sprintf("plugin %q", def.key)
	l.only(body, what, sortedKeys(pluginKeys)...)
	for _, entry := range body.entries() {
		l.gate(entry.value, pluginKeys[entry.key], what+": "+entry.key)
	}
	builtin := l.builtinPackage(def)
	p := &Plugin{
		Name: def.key, Pos: def.pos(), Builtin: builtin != "" || body.get("package_name").String() == CompositionPackage,
		OnHost:     l.executor(body, what, centralExecutor, hostExecutor) == hostExecutor,
		Install:    l.flag(body, "install", what, true),
		Properties: map[string]any{},
	}
	for key, text := range p.texts() {
		*text = l.text(body, key, what)
	}
	p.PackageName = cmp.Or(builtin, p.PackageName)
	if p.Name == scriptPlugin && p.PackageName == "" && p.Source == "" {
		p.PackageName, p.Builtin = scriptPackage, l.isBuiltin(scriptPackage)
	}
	if body.get("executor").isNull() {
		l.errorf(def.pos(), "%s has no executor; add \"executor: %s\"", what, centralExecutor)
	}
	if p.Install && p.Source == "" && p.PackageName == "" {
		l.errorf(def.pos(), "%s needs a source or a package_name, or \"install: false\" if it is on PATH", what)
	}
	for _, entry := range l.mapping(body.get("properties"), what+": properties") {
		if value := cmp.Or(entry.value.get("value"), entry.value.get("default")); !value.isNull() {
			p.Properties[entry.key] = value.plain()
		}
	}
	return p
}

// texts returns the plugin's text fields by their keys in a blueprint.
func (p *Plugin) texts() map[string]*string {
	return map[string]*string{
		"source": &p.Source, "checksum": &p.Checksum, "install_arguments": &p.InstallArguments,
		"package_name": &p.PackageName, "package_version": &p.PackageVersion,
		"supported_platform": &p.SupportedPlatform, "distribution": &p.Distribution,
		"distribution_version": &p.DistributionVersion, "distribution_release": &p.DistributionRelease,
	}
}

func (l *loader) executor(parent *element, what string, allowed ...string) string {
	name := l.text(parent, "executor", what)
	if name != "" && !slices.Contains(allowed, name) {
		l.errorf(parent.get("executor").pos(), "%s: unknown executor %q%s", what, name,
			cmp.Or(spelling.Suggest(name, allowed), "; use "+strings.Join(allowed, " or ")))
		return ""
	}
	return name
}

// applySettings gives the plugins of an imported file its import's properties.
func (l *loader) applySettings(f *file) {
	settings := l.settings[f]
	if len(settings.entries()) == 1 && settings.get("properties").isMap() {
		settings = settings.get("properties")
	}
	for _, setting := range l.mapping(settings, "the properties of an import") {
		declared := map[string]bool{}
		for _, def := range f.root.get("plugins").entries() {
			for _, entry := range def.value.get("properties").entries() {
				declared[entry.key] = true
			}
			if p := l.model.Plugins[f.qualify(def.key)]; p != nil {
				p.Properties[setting.key] = setting.value.plain()
			}
		}
		if !declared[setting.key] {
			l.warnf(setting.pos(), "%s declares no plugin property %q%s", f.name, setting.key, spelling.Suggest(setting.key, slices.Collect(maps.Keys(declared))))
		}
	}
}

// checkPlugins refuses the plugins that are used and cannot be had.
func (l *loader) checkPlugins() {
	for name, p := range l.model.Plugins {
		installed := slices.ContainsFunc(l.options.Packages, func(known Package) bool { return known.Name == p.PackageName })
		switch {
		case installed || !p.Install || p.Source != "" || p.PackageName == "":
		case l.usedPlugins[name]:
			l.errorf(p.Pos, "plugin %q needs the package %s, which is not installed; install it, or give a source", name, p.PackageName)
		default:
			l.warnf(p.Pos, "plugin %q needs the package %s, which is not installed; nothing uses it, so it can be removed", name, p.PackageName)
		}
	}
}

// pluginsOf returns the plugins whose name prefixes an implementation.
func (l *loader) pluginsOf(implementation string, user *file) (plugins []*Plugin, task string) {
	for i, char := range implementation {
		if char != '.' {
			continue
		}
		name := implementation[:i]
		p := cmp.Or(l.model.Plugins[user.qualify(name)], l.model.Plugins[name])
		if cut := strings.LastIndex(name, "--"); p == nil && cut >= 0 {
			// Built-in plugins keep their names in every namespace.
			if bare := l.model.Plugins[name[cut+2:]]; bare != nil && bare.Builtin {
				p = bare
			}
		}
		if p != nil {
			plugins, task = append(plugins, p), implementation[i+1:]
		}
	}
	return plugins, task
}
