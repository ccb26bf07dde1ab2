package secret

import "strings"

// A secret with this many letters and digits is also recognised by them alone.
// Fewer would turn up by chance.
const minLoose = 8

// eachLetter visits the ASCII letters and digits of a text, in lower case. They
// are what a text keeps when it is quoted, escaped, wrapped, cut into strings or
// made fit for a name. With escapes, those of \n, \195 or \u003c do not count.
func eachLetter(text string, escapes bool, visit func(at int, letter byte)) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case 'a' <= c && c <= 'z', '0' <= c && c <= '9':
			visit(i, c)
		case 'A' <= c && c <= 'Z':
			visit(i, c-'A'+'a')
		case c == '\\' && escapes:
			i += escapeLength(text[i+1:])
		}
	}
}

// escapeLength measures the letters and digits of the escape that follows a backslash.
func escapeLength(text string) int {
	const hex = "0123456789abcdefABCDEF"
	digits := func(from, to int, alphabet string) bool {
		return len(text) >= to && strings.Trim(text[from:to], alphabet) == ""
	}
	switch {
	case digits(0, 1, "nrt"):
		return 1
	case digits(0, 3, hex[:10]), digits(0, 1, "x") && digits(1, 3, hex):
		return 3
	case digits(0, 1, "u") && digits(1, 5, hex):
		return 5
	}
	return 0
}

func letters(text string, escapes bool) string {
	var kept strings.Builder
	kept.Grow(len(text))
	eachLetter(text, escapes, func(_ int, letter byte) { kept.WriteByte(letter) })
	return kept.String()
}

// addLoosely indexes a secret by its letters. One of digits alone has no case,
// and would match addresses and times.
func (s *Set) addLoosely(secret string) {
	for _, escapes := range []bool{false, true} {
		if form := letters(secret, escapes); len(form) >= minLoose && strings.Trim(form, "0123456789") != "" {
			s.loose.insert(form)
		}
	}
}

// searchLoosely calls found for each stretch of text that has a secret's letters.
func (s *Set) searchLoosely(text string, found func(start, end int)) {
	if s.loose.longest == 0 || len(text) < minLoose {
		return
	}
	var places []int
	s.loose.search(letters(text, true), func(start, end int) {
		if places == nil {
			eachLetter(text, true, func(at int, _ byte) { places = append(places, at) })
		}
		found(places[start], places[end-1]+1)
	})
}
