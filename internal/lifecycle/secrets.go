package lifecycle

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// Hide marks a text as secret.
func (s *Spec) Hide(secret string) {
	if secret != "" && fields.Known(secret) && !slices.Contains(s.secrets, secret) {
		s.secrets = append(s.secrets, secret)
	}
}

// Derived returns a text that was made from source, and hides it if that holds a
// secret. The readers of inputs see to a change of case, a split and [Sanitize].
func (s *Spec) Derived(source, text string) string {
	if text != source && slices.Contains(s.Subject.Secrets, source) {
		s.Hide(text)
	}
	return text
}

// hideSpellings hides the ways in which types respell a word of an input, if the
// input holds a secret. The engine would no longer know it by its value.
func (s *Spec) hideSpellings(source, word string) {
	if word == "" || !slices.Contains(s.Subject.Secrets, source) || strings.ContainsRune(word, '\n') {
		return
	}
	spellings := []string{word, strings.ToLower(word), strings.ToUpper(word), Sanitize(word)}
	if address, err := netip.ParseAddr(word); err == nil {
		spellings = append(spellings, address.String())
	} else if prefix, err := netip.ParsePrefix(word); err == nil {
		spellings = append(spellings, prefix.String())
	}
	for _, spelling := range spellings {
		s.Derived(source, spelling)
	}
}

// hideWords is hideSpellings for an item of a list, which may be split further.
func (s *Spec) hideWords(source string) {
	for part := range strings.SplitSeq(source, ",") {
		s.hideSpellings(source, strings.TrimSpace(part))
		for word := range strings.FieldsSeq(part) {
			s.hideSpellings(source, word)
		}
	}
}
