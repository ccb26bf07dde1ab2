package mutation

import (
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/secret"
)

// Restorer reads memos of the first release without the state's key. That sealed a
// secret such as "owned" in the words of its records too. They are put back here,
// since only one word suits each place. What cannot be put back stops the uninstall.
type Restorer struct {
	// EffectKeys are those under which an effect may be recorded.
	EffectKeys []string
	// EntryFields lists the names under which an effect's entry may hold a value.
	EntryFields func(value any) string
	// IsVirtual reports whether a ref names nothing in GCP.
	IsVirtual func(ref gcp.Ref) bool
}

// Restore returns the memo with our words put back.
func (r Restorer) Restore(memo Object) Object {
	if !IsSealed(memo) {
		return memo
	}
	restored := Object{}
	for key, value := range memo {
		rec := r.restoreRecord(fields.As[Object](value))
		keys := []string{MainKey}
		switch ref := fields.String(rec, "ref"); {
		case strings.Contains(key, ":") && !strings.HasPrefix(key, "(") || strings.Contains(key, "):"):
			keys = []string{PartPrefix + afterPrefix(key), DetachedPrefix + ref}
			if rec["entry"] != nil {
				keys = r.EffectKeys
			} else if afterPrefix(key) == ref {
				keys = keys[1:]
			}
		case rec["entry"] != nil:
			keys = []string{NoteKey}
		}
		// A record that a run without the key has written since is the newer one.
		if name := restoreWord(key, keys...); name == key || memo[name] == nil {
			restored[name] = rec
		}
	}
	return restored
}

// afterPrefix returns a memo's key less its kind, with no marker left in it.
func afterPrefix(key string) string {
	_, rest, _ := strings.Cut(strings.Join(secret.Pieces(key), "?"), ":")
	return rest
}

// restoreWord returns the one word that fits a sealed text, or else the text.
func restoreWord(text string, words ...string) string {
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !secret.Fits(text, word) })
	if len(words) != 1 {
		return text
	}
	return words[0]
}

// restoreKeys gives each sealed key the first free name that fits it, among those that suit its value.
func restoreKeys(object Object, suitable func(value any) string) Object {
	restored := maps.Clone(object)
	for _, key := range slices.DeleteFunc(fields.Keys(object), func(key string) bool { return !secret.IsSealed(key) }) {
		names := strings.Fields(suitable(object[key]))
		if at := slices.IndexFunc(names, func(name string) bool { return restored[name] == nil && secret.Fits(key, name) }); at >= 0 {
			restored[names[at]] = object[key]
			delete(restored, key)
		}
	}
	return restored
}

func (r Restorer) restoreRecord(rec Object) Object {
	rec = restoreKeys(rec, recordNames)
	if IsSealed(rec["standing"]) {
		// Only what we made has an applied body. It counts as owned, since a read tells if it has gone.
		words := []string{string(External)}
		switch {
		case rec["applied"] != nil:
			words = []string{string(Owned)}
			if !secret.Fits(fields.String(rec, "standing"), words[0]) {
				words = []string{string(Deleted)}
			}
		case rec["entry"] != nil && rec["ref"] != nil:
			words = []string{string(Established)}
		case rec["entry"] != nil, rec["ref"] == nil, r.IsVirtual(gcp.Ref(fields.String(rec, "ref"))):
			words = []string{string(Virtual)}
			if !secret.Fits(fields.String(rec, "standing"), words[0]) {
				words = []string{string(Established), string(External)}
			}
		}
		rec["standing"] = restoreWord(fields.String(rec, "standing"), words...)
	}
	if entry, found := rec["entry"].(Object); found {
		named := restoreKeys(entry, func(value any) string { return r.EntryFields(restoreURL(value)) })
		for name, value := range named {
			named[name] = restoreURL(value)
		}
		rec["entry"] = named
	}
	if open, found := rec["intent"].(Object); found {
		rec["intent"] = restoreIntent(open, rec)
	}
	return rec
}

func recordNames(value any) string {
	switch value := value.(type) {
	case bool:
		return "added nested"
	case []any:
		return "locks"
	case Object:
		if slices.ContainsFunc(slices.Collect(maps.Values(value)), isRequest) {
			return "intent"
		} else if !slices.ContainsFunc(slices.Collect(maps.Values(value)), func(item any) bool { return fields.As[Object](item) == nil }) {
			return "applied entry"
		}
		return "entry displaced presets"
	}
	if text := fields.Text(value); strings.Contains(text, "/") {
		return "ref wanted"
	} else if strings.Trim(text, "0123456789") == "" {
		return "id"
	}
	return "standing"
}

// isRequest goes by the id, which no other part of a record has in that form.
func isRequest(value any) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(fields.As[Object](value))), isUUID)
}

func isUUID(value any) bool {
	return len(fields.As[string](value)) == 36 && strings.Count(fields.As[string](value), "-") == 4
}

func restoreIntent(open, rec Object) Object {
	open = restoreKeys(open, func(value any) string {
		switch value.(type) {
		case []any:
			return "paths"
		case Object:
			return "request body"
		}
		if len(fields.Text(value)) == 16 {
			return "nonce"
		}
		return "purpose"
	})
	request := restoreKeys(fields.As[Object](open["request"]), func(value any) string {
		switch _, isObject := value.(Object); {
		case isObject:
			return "body query"
		case isUUID(value):
			return "id"
		case strings.Contains(fields.Text(value), "/"):
			return "path"
		}
		return "method"
	})
	if request == nil {
		return open
	}
	goal, method := Deleting, "POST"
	if rec["standing"] == nil {
		goal = Inserting
	}
	if open["purpose"] != nil {
		open["purpose"] = restoreWord(fields.String(open, "purpose"), string(goal))
	}
	if request["path"] == rec["ref"] && open["purpose"] != nil {
		method = "DELETE"
	} else if request["path"] == rec["ref"] {
		method = "PATCH"
	}
	request["method"], open["request"] = restoreWord(fields.String(request, "method"), method), request
	return open
}

// restoreURL puts back the root of a URL of Compute Engine.
func restoreURL(value any) any {
	text := fields.As[string](value)
	at := strings.Index(text, "/projects/")
	if at < 0 {
		return value
	}
	return restoreWord(text[:at+1], gcp.Ref("").URL()) + text[at+1:]
}
