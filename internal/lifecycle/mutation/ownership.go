package mutation

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// Ownership is how an object is known to be ours. A name proves nothing.
type Ownership interface {
	// Marks says whether objects have room for a nonce. One that has none is ours
	// only if it was absent before our request, inside the parent that we recorded.
	Marks() bool
	Mark(body Object, nonce string)
	// Unmark returns an object as its author described it.
	Unmark(live Object) Object
	// Find looks for what the record's open insert may have made, and says whether that is ours.
	Find(ctx context.Context, read Reader, open *Record) (ref gcp.Ref, live Object, ours bool, err error)
	// ID returns what tells an object from a later one of its name, or "".
	ID(live Object) string
}

// Reader is what [Ownership.Find] looks with.
type Reader struct {
	Get  Getter
	List func(ctx context.Context, path string) ([]Object, error)
}

// ByDescription puts the nonce at the end of a free text, and then goes by the server's id.
type ByDescription struct {
	TextField, IDField string
	// Default is the text of an object whose blueprint gives none.
	Default string
}

const markStart, markEnd = " [provision ", "]"

// Marks implements [Ownership].
func (ByDescription) Marks() bool { return true }

// Mark implements [Ownership].
func (o ByDescription) Mark(body Object, nonce string) {
	body[o.TextField] = cmp.Or(fields.String(body, o.TextField), o.Default) + markStart + nonce + markEnd
}

// Unmark implements [Ownership].
func (o ByDescription) Unmark(live Object) Object {
	if text := fields.String(live, o.TextField); text != "" {
		live = maps.Clone(live)
		live[o.TextField] = Unmarked(text)
	}
	return live
}

// Find implements [Ownership].
func (o ByDescription) Find(ctx context.Context, read Reader, open *Record) (gcp.Ref, Object, bool, error) {
	live, err := read.Get(ctx, open.Ref)
	return open.Ref, live, strings.Contains(fields.String(live, o.TextField), open.Intent.Nonce), err
}

// ID implements [Ownership].
func (o ByDescription) ID(live Object) string { return fields.String(live, o.IDField) }

// Unmarked returns a text without the mark of [ByDescription].
func Unmarked(text string) string {
	if at := strings.LastIndex(text, markStart); at >= 0 && strings.HasSuffix(text, markEnd) {
		return text[:at]
	}
	return text
}

// NonceIn returns the nonce in a text that [ByDescription] has marked, or "".
func NonceIn(text string) string {
	return strings.TrimSuffix(strings.TrimPrefix(text[len(Unmarked(text)):], markStart), markEnd)
}

// ByAbsence is for objects with no id and no free text.
type ByAbsence struct{}

// Marks implements [Ownership].
func (ByAbsence) Marks() bool { return false }

// Mark implements [Ownership].
func (ByAbsence) Mark(Object, string) {}

// Unmark implements [Ownership].
func (ByAbsence) Unmark(live Object) Object { return live }

// Find implements [Ownership]. An object is ours if it holds our data.
func (ByAbsence) Find(ctx context.Context, read Reader, open *Record) (gcp.Ref, Object, bool, error) {
	live, err := read.Get(ctx, open.Ref)
	return open.Ref, live, live != nil && open.Of.Rules.Satisfies(live, open.Applied.Body), err
}

// ID implements [Ownership].
func (ByAbsence) ID(Object) string { return "" }
