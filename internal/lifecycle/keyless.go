package lifecycle

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/secret"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// namePaths are the fields of a record that hold only our own words, places and
// ids. They are stored in the clear, so that an uninstall needs no key.
var namePaths = strings.Fields(`standing ref id parent_id wanted locks entry.digest
	intent.purpose intent.nonce intent.request.method intent.request.path intent.request.id
	unanswered.purpose unanswered.request.method unanswered.request.path unanswered.request.id`)

// withClearNames adds to an encoded record the list of its names.
func withClearNames(encoded Object) Object {
	paths := slices.DeleteFunc(slices.Clone(namePaths), func(path string) bool { return fields.Get(encoded, path) == nil })
	for _, name := range fields.Keys(as[Object](encoded["entry"])) {
		if gcp.ParseRef(fields.String(encoded, "entry."+name)) != "" {
			paths = append(paths, "entry."+name)
		}
	}
	encoded[secret.ClearKey] = strings.Join(paths, " ")
	return encoded
}

func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

func errSealed(what string) error {
	return errors.New(what + " cannot be read without the state's key, as a secret is a part of it; set PROVISION_STATE_KEY, " +
		"or remove the resource by hand and run `provision forget`")
}

// IsSealed reports whether a tree has a marker in any text or key.
func IsSealed(tree any) bool {
	switch tree := tree.(type) {
	case Object:
		return hasSealedKey(tree) || slices.ContainsFunc(slices.Collect(maps.Values(tree)), IsSealed)
	case []any:
		return slices.ContainsFunc(tree, IsSealed)
	}
	return secret.IsSealed(as[string](tree))
}

func hasSealedKey(object Object) bool {
	for key := range object {
		if secret.IsSealed(key) {
			return true
		}
	}
	return false
}

// unreadable reports whether a record lacks something that says what it stands for.
func unreadable(key string, rec Object) bool {
	return secret.IsSealed(key) || hasSealedKey(rec) || hasSealedKey(as[Object](rec["intent"])) ||
		hasSealedKey(as[Object](fields.Get(rec, "intent.request"))) ||
		slices.ContainsFunc(strings.Fields("standing ref intent.purpose intent.nonce intent.request.method intent.request.path"),
			func(path string) bool { return IsSealed(fields.Get(rec, path)) })
}

// checkEntry fails if a holder may have an entry that is too sealed to be found.
func (e *Effect) checkEntry(holder, entry Object) error {
	if hasSealedKey(entry) || IsSealed(entry) && !e.Holds(holder, entry) {
		return errSealed("the relationship's " + e.Field)
	}
	return nil
}

// checkPolicy fails if it cannot be told whether the node's object may be deleted.
func (s *Spec) checkPolicy() error {
	given := fields.FromContract(s.Node.Properties["deletion_policy"])
	if fields.IsZero(given) || slices.Contains([]string{policyDelete, policyKeep, policyProtect}, strings.ToLower(fields.Text(given))) {
		return nil
	}
	return errors.New("its deletion_policy is sealed, or is none of delete, keep and protect; " +
		"give its input or secret again, or set PROVISION_STATE_KEY to the state's key")
}

// restoreMemos puts our words back into the memos of a subject.
func (p *Plugin) restoreMemos(subject *plugin.Subject) {
	subject.Node.Memo = p.restoreMemo(subject.Node.Memo)
	if link := subject.Link; link != nil {
		link.Memo, link.Peer.Memo = p.restoreMemo(link.Memo), p.restoreMemo(link.Peer.Memo)
	}
}
