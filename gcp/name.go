package gcp

import "strings"

const maxNameLength = 63

// Name makes a text fit to name a resource. Existing blueprints depend on each
// of its rules.
func Name(text string) string {
	name := strings.Map(func(r rune) rune {
		switch {
		case r == '_':
			return '-'
		case 'A' <= r && r <= 'Z':
			return r - 'A' + 'a'
		case r == '-', 'a' <= r && r <= 'z', '0' <= r && r <= '9':
			return r
		}
		return -1
	}, text)
	if name == "" || name[0] < 'a' {
		name = "a" + name
	}
	// The end is kept because that is where the ids of a node's instances differ.
	const tail = 6
	if len(name) > maxNameLength {
		name = name[:maxNameLength-tail] + name[len(name)-tail:]
	}
	return strings.TrimRight(name, "-")
}
