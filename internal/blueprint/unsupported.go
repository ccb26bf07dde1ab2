package blueprint

import (
	"regexp"
	"slices"
)

// unsupportedTypes are the node types of Cloudify and of the built-in plugins'
// originals that no node may have.
var unsupportedTypes = []struct {
	names  *regexp.Regexp
	reason string
}{
	{typeNames(`nodes\.Blueprint`), "it uploads a blueprint to a Cloudify Manager; remove the node"},
	{typeNames(`nodes\.PasswordSecret`), "it stores a secret on a Cloudify Manager; give the password as a secret"},
	{typeNames(`nodes\.secrets\.(?:Reader|Writer)`), "it keeps secrets on a Cloudify Manager; give them with --secrets, and read them with get_secret"},
	{typeNames(`nodes\.CloudifyManager`), "it stands for a Cloudify Manager; remove the node"},
	{typeNames(`nodes\.FileSystem`), "its scripts come from a Cloudify Manager; format and mount the disk in a script of your own"},
	{
		typeNames(`nodes\.(?:File|ftp|ConfigurationLoader|terminal\.Raw|resources\.\w+)|terminal\.raw|(?:nodes\.)?rest\.(?:Bunch)?Requests`),
		"of the utilities plugin, only keys and cloud-init are built in; do its work in a script",
	},
}

func typeNames(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`^cloudify\.(?:` + pattern + `)$`)
}

// unsupportedAncestor returns the unsupported type that a type is or derives
// from, if any, and why. The type t is nil if nothing defines the name.
func (l *loader) unsupportedAncestor(section, name string, t *typeDef) (ancestor, reason string) {
	lineage := []string{name}
	if t != nil {
		lineage = t.lineage
		if t.missing != nil {
			lineage = append(slices.Clip(lineage), t.missing.text)
		}
	}
	for _, ancestor := range lineage {
		for _, family := range unsupportedTypes {
			if section == nodeTypes && family.names.MatchString(ancestor) && !l.isSupplied(ancestor) {
				return ancestor, family.reason
			}
		}
	}
	return "", ""
}

// isSupplied reports whether the blueprint or an installed plugin has a node
// type of its own by that name.
func (l *loader) isSupplied(name string) bool {
	if def, found := l.section(nodeTypes).find(name, new(file)); found && !def.value.file.exempt {
		return true
	}
	return slices.ContainsFunc(l.options.Packages, func(p Package) bool { return l.defines(p, nodeTypes, name) })
}
