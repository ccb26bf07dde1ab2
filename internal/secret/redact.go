package secret

import (
	"fmt"
	"maps"
	"slices"
)

const (
	hiddenText = "(secret)"
	sealedText = "(sealed)"
)

// Redact returns text with "(secret)" for each secret and "(sealed)" for each marker.
func (s *Set) Redact(text string) string {
	spans, _ := s.Find(text)
	text = Replace(text, spans, func(Span) string { return hiddenText })
	return ReplaceMarkers(text, func(string) string { return sealedText })
}

// RedactValue returns a copy of a tree with its strings, its keys and the
// numbers that equal a secret redacted.
func (s *Set) RedactValue(value any) any {
	switch value := value.(type) {
	case string:
		return s.Redact(value)
	case []string:
		return redactList(value, s.Redact)
	case []any:
		return redactList(value, s.RedactValue)
	case map[string]string:
		return redactMap(s, value, s.Redact)
	case map[string]any:
		return redactMap(s, value, s.RedactValue)
	}
	if text, ok := NumberText(value); ok {
		if spans, _ := s.Find(text); IsWhole(text, spans) {
			return hiddenText
		}
	}
	return value
}

// IsWhole reports whether the spans found in text are all of it.
func IsWhole(text string, spans []Span) bool {
	return len(spans) == 1 && spans[0].End-spans[0].Start == len(text)
}

func redactList[T any](list []T, redact func(T) T) []T {
	list = slices.Clone(list)
	for i, item := range list {
		list[i] = redact(item)
	}
	return list
}

func redactMap[T any](s *Set, tree map[string]T, redact func(T) T) map[string]T {
	if tree == nil {
		return nil
	}
	out := make(map[string]T, len(tree))
	renamed := map[string]string{}
	for key, item := range tree {
		if shown := s.Redact(key); shown != key {
			renamed[key] = shown
		} else {
			out[key] = redact(item)
		}
	}
	// Keys that look alike once redacted are numbered, so that no entry is lost.
	seen := map[string]int{}
	for _, key := range slices.Sorted(maps.Keys(renamed)) {
		shown := renamed[key]
		if seen[shown]++; seen[shown] > 1 {
			shown = fmt.Sprintf("%s %d", shown, seen[shown])
		}
		out[shown] = redact(tree[key])
	}
	return out
}
