package core

import (
	"fmt"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
)

// Check refuses the field unless ok. Several checks chain with cmp.Or.
func (o Object) Check(ok bool, field, why string) error {
	if ok {
		return nil
	}
	return Invalid(field, o.Get(field), why)
}

// Require refuses the first field that is absent or empty.
func (o Object) Require(fields ...string) error {
	for _, field := range fields {
		if !o.Has(field) || o.Get(field) == "" {
			return BadRequest("required", "Required field 'resource.%s' not specified", field)
		}
	}
	return nil
}

// Within refuses a number outside the bounds.
func (o Object) Within(field string, low, high int) error {
	n := o.Int(field)
	return o.Check(!o.Has(field) || low <= n && n <= high, field, fmt.Sprintf("Must be between %d and %d.", low, high))
}

// Count tells how many of the fields are set.
func (o Object) Count(fields ...string) int {
	n := 0
	for _, field := range fields {
		if o.Has(field) && o.Get(field) != "" {
			n++
		}
	}
	return n
}

var (
	labelKeyPattern   = lazy.Compile(`^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_-]*$`)
	labelValuePattern = lazy.Compile(`^[\p{Ll}\p{Lo}\p{N}_-]*$`)
)

// CheckLabels applies the rules for labels that all APIs share.
func CheckLabels(labels Object) error {
	if len(labels) > 64 {
		return Invalid("labels", len(labels), "A resource can have at most 64 labels.")
	}
	for key, v := range labels {
		value := fmt.Sprint(v)
		if !labelKeyPattern.MatchString(key) || !labelValuePattern.MatchString(value) || len([]rune(key)) > 63 || len([]rune(value)) > 63 {
			return Invalid("labels", key, "Keys and values hold at most 63 lower-case letters, digits, underscores and dashes, and keys start with a letter.")
		}
	}
	return nil
}

// NamePattern matches an RFC 1035 label, the usual form of a name.
var NamePattern = lazy.Compile(`^[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?$`)
