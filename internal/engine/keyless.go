package engine

import (
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/engine/pluginhost"
	"github.com/gcp-provision/gcp-provision/internal/secret"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// reopen makes up for a lost key as far as it can: where a stored value is just
// a marker and that value is given again, the marker is replaced wherever else it
// occurs. Memos stay sealed: nothing proves that the value is the same, and with
// a wrong one a plugin would overlook what it has made.
func (e *Engine) reopen(stored state.Values, given func(name string) (string, bool)) {
	meanings := map[string]string{}
	for name, value := range stored {
		text, _ := value.(string)
		if pieces := secret.Pieces(strings.TrimSpace(text)); len(pieces) == 2 && pieces[0]+pieces[1] == "" {
			if again, found := given(name); found {
				e.config.Hidden.Add(again)
				meanings[strings.TrimSpace(text)] = strings.TrimSpace(again)
			}
		}
	}
	if len(meanings) == 0 {
		return
	}
	open := func(text string) string {
		return secret.ReplaceMarkers(text, func(marker string) string {
			if meaning, found := meanings[marker]; found {
				return meaning
			}
			return marker
		})
	}
	e.ledger.mu.Lock()
	defer e.ledger.mu.Unlock()
	recorded := e.ledger.state
	for id, r := range recorded.Revisions {
		recorded.Revisions[id] = &state.Revision{Model: rewriteTexts(state.Values(r.Model), open).(state.Values), Inputs: rewriteTexts(r.Inputs, open).(state.Values)}
	}
	for key, record := range recorded.Instances {
		opened := *record
		opened.Attributes = rewriteTexts(record.Attributes, open).(state.Values)
		recorded.Instances[key] = &opened
	}
}

// rewriteTexts copies a tree, passing its texts and keys through change.
func rewriteTexts(tree any, change func(string) string) any {
	switch tree := tree.(type) {
	case string:
		return change(tree)
	case []any:
		items := make([]any, len(tree))
		for i, item := range tree {
			items[i] = rewriteTexts(item, change)
		}
		return items
	case state.Values:
		entries := make(state.Values, len(tree))
		for key, item := range tree {
			entries[change(key)] = rewriteTexts(item, change)
		}
		return entries
	}
	return tree
}

// needsOnlyMemo reports whether an operation can do without the inputs that a lost
// key has sealed. Of the built-in plugins, those that rehearse run none of the
// user's code, and remove what their memo says.
func (e *Engine) needsOnlyMemo(b binding, running *pluginhost.Process) bool {
	return e.Sealed() && b.phase() == plugin.PhaseUninstall && b.plugin().Builtin && running.Description.Rehearses
}
