package secret

import (
	"cmp"
	"slices"
	"strings"
)

// Span is a stretch of a text that must be hidden.
type Span struct {
	Start, End int
	// Secrets are the added secrets that occur in it, in any spelling.
	Secrets []string
}

// Exemption is an occurrence of Secret that is shown because it lies inside Public.
type Exemption struct{ Secret, Public string }

// Find returns what must be hidden in text, in order and without overlaps, and
// what a public text exempts. It never looks inside a marker.
func (s *Set) Find(text string) ([]Span, []Exemption) {
	var found findings
	if s != nil {
		s.mu.RLock()
		defer s.mu.RUnlock()
		if len(s.forms) > 0 && len(text) < 2*minEmbedded {
			if short := strings.TrimSpace(text); len(short) < minEmbedded && s.forms[short] != "" {
				start := strings.Index(text, short)
				found.note(s, text, start, start+len(short))
			}
		}
	}
	for from := 0; from < len(text); {
		to, next := nextMarker(text, from)
		piece := text[from:to]
		if s != nil {
			note := func(start, end int) { found.note(s, text, from+start, from+end) }
			s.embedded.search(piece, note)
			s.searchLoosely(piece, note)
		}
		findPrivateKeys(piece, func(start, end int) {
			found.spans = append(found.spans, Span{Start: from + start, End: from + end})
		})
		from = next
	}
	return merge(found.spans), found.exemptions
}

type findings struct {
	spans      []Span
	exemptions []Exemption
}

func (f *findings) note(s *Set, text string, start, end int) {
	form := text[start:end]
	if public := s.public.around(text, start, end); public != "" {
		f.exemptions = append(f.exemptions, Exemption{form, public})
		return
	}
	span := Span{Start: start, End: end}
	if secret := s.forms[form]; secret != "" {
		span.Secrets = []string{secret}
	}
	f.spans = append(f.spans, span)
}

func merge(spans []Span) []Span {
	if len(spans) < 2 {
		return spans
	}
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	merged := spans[:1]
	for _, span := range spans[1:] {
		last := &merged[len(merged)-1]
		if span.Start >= last.End {
			merged = append(merged, span)
			continue
		}
		last.End = max(last.End, span.End)
		for _, secret := range span.Secrets {
			if !slices.Contains(last.Secrets, secret) {
				last.Secrets = append(last.Secrets, secret)
			}
		}
	}
	return merged
}

// Holds reports whether text is or contains a secret that no public text
// exempts. A PEM private key counts without being added.
func (s *Set) Holds(text string) bool {
	spans, _ := s.Find(text)
	return len(spans) > 0
}

// Replace returns text with each of its spans replaced.
func Replace(text string, spans []Span, with func(Span) string) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	from := 0
	for _, span := range spans {
		out.WriteString(text[from:span.Start])
		out.WriteString(with(span))
		from = span.End
	}
	out.WriteString(text[from:])
	return out.String()
}
