package secret

import (
	"strings"
	"unicode"
)

// A secret with this many letters and digits is also recognised by them alone.
// Fewer would occur by chance.
const minLoose = 8

// folded has the lower case of each ASCII letter and digit, and 0 for other bytes.
var folded = func() (table [256]byte) {
	for _, c := range "0123456789abcdefghijklmnopqrstuvwxyz" {
		table[c], table[unicode.ToUpper(c)] = byte(c), byte(c)
	}
	return table
}()

// letters returns the ASCII letters and digits of a text, in lower case. They
// are what a text keeps when it is quoted, escaped, wrapped, cut into strings or
// made fit for a name. With escapes, those of \n, \195 or \u003c do not count.
// offsets, if not nil, receives the offset of each.
func letters(text string, escapes bool, offsets []int) string {
	kept, count := make([]byte, len(text)), 0
	for i := 0; i < len(text); i++ {
		if letter := folded[text[i]]; letter != 0 {
			if kept[count] = letter; offsets != nil {
				offsets[count] = i
			}
			count++
		} else if text[i] == '\\' && escapes {
			i += escapeLength(text[i+1:])
		}
	}
	return string(kept[:count])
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

// addLoosely indexes a secret by its letters. One of digits alone has no case,
// and would match addresses and times.
func (s *Set) addLoosely(secret string) {
	for _, escapes := range []bool{false, true} {
		if form := letters(secret, escapes, nil); len(form) >= minLoose && strings.Trim(form, "0123456789") != "" {
			s.loose.insert(form)
		}
	}
}

// searchLoosely calls found for each stretch of text that has a secret's letters.
func (s *Set) searchLoosely(text string, found func(start, end int)) {
	if s.loose.longest == 0 || len(text) < minLoose {
		return
	}
	var offsets []int
	s.loose.search(letters(text, true, nil), func(start, end int) {
		if offsets == nil {
			offsets = make([]int, len(text))
			letters(text, true, offsets)
		}
		found(offsets[start], offsets[end-1]+1)
	})
}
