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
