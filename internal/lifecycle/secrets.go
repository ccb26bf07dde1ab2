package lifecycle

import (
	"cmp"
	"crypto/rand"
	"net/netip"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// Hide marks a text as secret.
func (s *Spec) Hide(secret string) {
	if secret != "" && fields.Known(secret) && !slices.Contains(s.secrets, secret) {
		s.secrets = append(s.secrets, secret)
	}
}

// Derived returns a text that was made from source, and hides it if that holds a
// secret, since the engine would no longer know it by its value. A type need not
// call it for a change of case, a split or [Sanitize].
func (s *Spec) Derived(source, text string) string {
	if text != source && slices.Contains(s.Secrets, source) {
		s.Hide(text)
	}
	return text
}

// spellings returns what types make of a word.
func spellings(word string) []string {
	all := []string{word, strings.ToLower(word), strings.ToUpper(word), Sanitize(word)}
	if address, err := netip.ParseAddr(word); err == nil {
		return append(all, address.String())
	} else if prefix, err := netip.ParsePrefix(word); err == nil {
		return append(all, prefix.String())
	}
	return all
}

// hideRespelt hides the values of a body that are another spelling of a secret.
func (s *Spec) hideRespelt(body Object) {
	sources := map[string]string{}
	for _, source := range s.Secrets {
		if word := strings.TrimSpace(source); !strings.Contains(word, "\n") {
			for _, spelling := range spellings(word) {
				sources[spelling] = source
			}
		}
	}
	jsontree.EachLeaf(body, func(leaf any) {
		if text := fields.As[string](leaf); sources[text] != "" {
			s.Derived(sources[text], text)
		}
	})
}

// hideWords hides the pieces into which an item of a list may be split, as they
// are and as tags, if the item holds a secret.
func (s *Spec) hideWords(item string) {
	if !slices.Contains(s.Secrets, item) {
		return
	}
	for part := range strings.SplitSeq(item, ",") {
		for _, word := range append(strings.Fields(part), strings.TrimSpace(part)) {
			if word != "" {
				s.Derived(item, word)
				s.Derived(item, Sanitize(word))
			}
		}
	}
}

// Strings returns a list of scalars, and hides the words of those that hold a
// secret. What is made of an item that is read otherwise must go through [Spec.Derived].
func (s *Spec) Strings(input string) []string {
	texts := s.Reader.Strings(input)
	for _, text := range texts {
		s.hideWords(text)
	}
	return texts
}

// Password returns the password for a field of the body: that of an input, or else one that is generated with the
// object and kept in its record. It is "" for an object that was imported. The runtime property of the input's name has it too.
func (s *Spec) Password(input, field string) string {
	password := cmp.Or(fields.Text(Field(fields.As[Object](s.Value(settingsInput)), field)), s.Text(input))
	if rec := s.memo.Main(); password == "" {
		switch s.generated = append(s.generated, input); {
		case rec.Made() || rec.InDoubt():
			password = fields.String(rec.Applied.Body, field)
		case s.planning:
			password = fields.Unknown
		default:
			password = rand.Text() + "_a1" // the strictest policy wants each class of character
		}
	}
	if s.Hide(password); password != "" {
		s.Publish(input, password)
	}
	return password
}
