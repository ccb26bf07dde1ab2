// Package lazy compiles a regular expression when it is first used. Compiled at the
// start, they would be a tenth of a small command's CPU, in each of its processes.
package lazy

import (
	"regexp"
	"sync"
)

// A Regexp has those methods of [regexp.Regexp] that its users need.
type Regexp func() *regexp.Regexp

// Compile is [regexp.MustCompile], put off.
func Compile(expression string) Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// MatchString reports whether text holds a match.
func (r Regexp) MatchString(text string) bool { return r().MatchString(text) }

// FindStringSubmatch returns the first match and its groups, or nil.
func (r Regexp) FindStringSubmatch(text string) []string { return r().FindStringSubmatch(text) }

// ReplaceAllString replaces each match.
func (r Regexp) ReplaceAllString(text, replacement string) string {
	return r().ReplaceAllString(text, replacement)
}

// String returns the expression.
func (r Regexp) String() string { return r().String() }
