package secret

import (
	"regexp"
	"strings"
)

const (
	pemBegin = "-----BEGIN "
	pemEnd   = "-----END "
	// A line break may be real, or escaped any number of times.
	pemBreak = `(?:[ \t]*(?:[\r\n]|\\+[rn]))+[ \t]*`
	pemLabel = `[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`
)

var (
	keyHeader = regexp.MustCompile(`^` + pemBegin + pemLabel)
	keyFooter = regexp.MustCompile(`^` + pemEnd + pemLabel)
	// keyRemains matches what is left of a key that has no footer: header
	// fields, lines of base64, and long runs of it where breaks became spaces.
	keyRemains = regexp.MustCompile(`^(?:` + pemBreak + `(?:[A-Za-z-]+: [^\r\n\\]*|[A-Za-z0-9+/=]+)| *[A-Za-z0-9+/=]{16,})+`)
)

// findPrivateKeys calls found for each PEM private key in text, whole or cut short.
func findPrivateKeys(text string, found func(start, end int)) {
	for from := 0; ; {
		i := strings.Index(text[from:], pemBegin)
		if i < 0 {
			return
		}
		start := from + i
		header := keyHeader.FindString(text[start:])
		if header == "" {
			from = start + len(pemBegin)
			continue
		}
		from = start + len(header)
		if length := keyLength(text[from:]); length > 0 {
			from += length
			found(start, from)
		}
	}
}

// keyLength measures the rest of a key whose header came just before text.
func keyLength(text string) int {
	text, _, _ = strings.Cut(text, pemBegin)
	if i := strings.Index(text, pemEnd); i >= 0 {
		if footer := keyFooter.FindString(text[i:]); footer != "" {
			return i + len(footer)
		}
	}
	return len(keyRemains.FindString(text))
}
