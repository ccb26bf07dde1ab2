package rehearsal

import (
	"context"
	"encoding/base64"
	"encoding/json"
)

// StandInHeader asks a sandbox to make up what a request needs and it lacks: the
// object that a read names, or those that the body of a change refers to.
const StandInHeader = "Provision-Stand-In"

// Hint is what a blueprint tells of an external resource. Any part may be empty.
type Hint struct {
	// Ref is the resource, where a read names only what holds it.
	Ref     string `json:",omitempty"`
	Project string `json:",omitempty"`
	// Related are the URLs of what it depends on, the likeliest first.
	Related []string `json:",omitempty"`
	Range   string   `json:",omitempty"`
	Domain  string   `json:",omitempty"`
}

// Header returns the value of a StandInHeader.
func (h Hint) Header() string {
	text, _ := json.Marshal(h) // strings always encode
	return base64.StdEncoding.EncodeToString(text)
}

// ParseHint reads the value of a StandInHeader. A hint is a courtesy, so a bad one is an empty one.
func ParseHint(header string) (h Hint) {
	if text, err := base64.StdEncoding.DecodeString(header); err != nil || json.Unmarshal(text, &h) != nil {
		return Hint{}
	}
	return h
}

type hintKey struct{}

// WithHint marks the reads of a missing external resource.
func WithHint(ctx context.Context, hint Hint) context.Context {
	return context.WithValue(ctx, hintKey{}, hint)
}

// HintOf returns what WithHint was given.
func HintOf(ctx context.Context) (hint Hint, marked bool) {
	hint, marked = ctx.Value(hintKey{}).(Hint)
	return hint, marked
}
