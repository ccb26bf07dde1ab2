package mutation

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/secret"
)

// namePaths are the fields of a record that hold only our own words, places and
// ids. They are stored in the clear, so that an uninstall needs no key.
var namePaths = strings.Fields(`kind standing ref id parent_id wanted locks entry.digest
	previous.kind previous.standing previous.ref previous.parent_id
	duplicates intent.named intent.request.poll intent.request.operation
	intent.purpose intent.nonce intent.request.method intent.request.path intent.request.id
	unanswered.purpose unanswered.request.method unanswered.request.path unanswered.request.id`)

// withClearNames adds to an encoded record the list of its names.
func withClearNames(encoded Object) Object {
	paths := slices.DeleteFunc(slices.Clone(namePaths), func(path string) bool { return fields.Get(encoded, path) == nil })
	for _, name := range fields.Keys(fields.As[Object](encoded["entry"])) {
		if gcp.ParseRef(fields.String(encoded, "entry."+name)) != "" {
			paths = append(paths, "entry."+name)
		}
	}
	encoded[secret.ClearKey] = strings.Join(paths, " ")
	return encoded
}

// ErrSealed is the error about something that a marker makes unreadable.
func ErrSealed(what string) error {
	return errors.New(what + " cannot be read without the state's key, as a secret is a part of it; set PROVISION_STATE_KEY, " +
		"or remove the resource by hand and run `provision forget`")
}

// IsSealed reports whether a tree has a marker in any text or key.
func IsSealed(tree any) bool {
	switch tree := tree.(type) {
	case Object:
		return HasSealedKey(tree) || slices.ContainsFunc(slices.Collect(maps.Values(tree)), IsSealed)
	case []any:
		return slices.ContainsFunc(tree, IsSealed)
	}
	return secret.IsSealed(fields.As[string](tree))
}

// HasSealedKey reports whether one of an object's own keys has a marker.
func HasSealedKey(object Object) bool {
	for key := range object {
		if secret.IsSealed(key) {
			return true
		}
	}
	return false
}

// unreadable reports whether a record lacks something that says what it stands for.
func unreadable(key string, rec Object) bool {
	return secret.IsSealed(key) || HasSealedKey(rec) || HasSealedKey(fields.As[Object](rec["intent"])) ||
		HasSealedKey(fields.As[Object](fields.Get(rec, "intent.request"))) ||
		slices.ContainsFunc(strings.Fields("standing ref intent.purpose intent.nonce intent.request.method intent.request.path"),
			func(path string) bool { return IsSealed(fields.Get(rec, path)) })
}
