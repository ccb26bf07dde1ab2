package secret

import (
	"crypto/rand"
	"encoding/hex"
	"strings"
)

const (
	markerPrefix = "(sealed:"
	markerDigits = 20
	markerLength = len(markerPrefix) + markerDigits + len(")")
)

// ClearKey lists, in an entry of a plugin's memo, the dotted paths that hold only
// names, with spaces between them. The state seals neither those nor the names
// of the entry and its fields, so that the plugin can read them without the key.
const ClearKey = "$clear"

// NewMarker returns a stand-in for a sealed text. It is random, so that it
// cannot be used to test a guess at the secret.
func NewMarker() string {
	var id [markerDigits / 2]byte
	_, _ = rand.Read(id[:]) // never fails
	return markerPrefix + hex.EncodeToString(id[:]) + ")"
}

// IsSealed reports whether text holds a marker, as a state does that was read
// without its key.
func IsSealed(text string) bool {
	start, _ := nextMarker(text, 0)
	return start < len(text)
}

// ReplaceMarkers returns text with each marker replaced.
func ReplaceMarkers(text string, with func(marker string) string) string {
	var spans []Span
	for start, end := nextMarker(text, 0); start < len(text); start, end = nextMarker(text, end) {
		spans = append(spans, Span{Start: start, End: end})
	}
	return Replace(text, spans, func(span Span) string { return with(text[span.Start:span.End]) })
}

// nextMarker returns the bounds of the first marker in text[from:], or
// len(text) twice.
func nextMarker(text string, from int) (start, end int) {
	for len(text)-from >= markerLength {
		i := strings.Index(text[from:], markerPrefix)
		if i < 0 {
			break
		}
		start, end = from+i, from+i+markerLength
		from = start + len(markerPrefix)
		if end <= len(text) && text[end-1] == ')' && strings.Trim(text[from:end-1], "0123456789abcdef") == "" {
			return start, end
		}
	}
	return len(text), len(text)
}

// Pieces returns the text before, between and after the markers of a text.
func Pieces(text string) (pieces []string) {
	for from := 0; ; {
		start, end := nextMarker(text, from)
		if pieces, from = append(pieces, text[from:start]), end; start == len(text) {
			return pieces
		}
	}
}

// Joins reports whether text is the pieces in their order, with any text between them.
func Joins(text string, pieces []string) bool {
	if len(pieces) == 1 {
		return text == pieces[0]
	}
	text, found := strings.CutPrefix(text, pieces[0])
	for _, piece := range pieces[1 : len(pieces)-1] {
		if found {
			_, text, found = strings.Cut(text, piece)
		}
	}
	return found && strings.HasSuffix(text, pieces[len(pieces)-1])
}

// Fits reports whether sealed, with its markers opened, could be text.
func Fits(sealed, text string) bool { return Joins(text, Pieces(sealed)) }
