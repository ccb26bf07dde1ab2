package blueprint

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// checkText reports the first character that YAML cannot hold.
func checkText(name string, text []byte, diags *Diagnostics) bool {
	pos := Position{name, 1, 1}
	for rest := text; len(rest) > 0; pos.Column++ {
		char, width := utf8.DecodeRune(rest)
		switch {
		case char == '\n':
			pos.Line, pos.Column = pos.Line+1, 0
		case char == 0, char == utf8.RuneError && width == 1:
			diags.errorf(pos, "the file is neither UTF-8 nor UTF-16 with a byte order mark; save it as UTF-8")
			return false
		case char < ' ' && char != '\t' && char != '\r', char >= 0x7f && char < 0xa0 && char != 0x85:
			diags.errorf(pos, "the control character %U is not allowed in YAML; remove it", char)
			return false
		}
		rest = rest[width:]
	}
	return true
}

var jsonEscape = regexp.MustCompile(`\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|\\.`)

// jsonAsYAML rewrites the little of JSON that is not YAML: indenting tabs,
// escaped slashes and surrogate pairs.
func jsonAsYAML(text []byte) []byte {
	text = bytes.ReplaceAll(text, []byte("\t"), []byte(" "))
	return jsonEscape.ReplaceAllFunc(text, func(escape []byte) []byte {
		switch {
		case escape[1] == '/':
			return escape[1:]
		case len(escape) == 2:
			return escape
		}
		high, _ := strconv.ParseUint(string(escape[2:6]), 16, 16) // the pattern admits only hex digits
		low, _ := strconv.ParseUint(string(escape[8:]), 16, 16)
		return fmt.Appendf(nil, `\U%08X`, utf16.DecodeRune(rune(high), rune(low)))
	})
}
