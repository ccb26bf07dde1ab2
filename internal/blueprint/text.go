package blueprint

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", maxFileSize>>20)

// readFile reads a file or pipe up to the size limit. Its errors omit the path.
func readFile(path string) (data []byte, err error) {
	f, err := os.Open(path)
	if err == nil {
		defer f.Close()
		data, err = readLimited(f)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return data, err
}

func readLimited(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxFileSize+1))
	if len(data) > maxFileSize {
		return nil, errTooLarge
	}
	return data, err
}

// decodeText turns a file into UTF-8 by its byte order mark, or reports the
// first character that YAML cannot hold.
func decodeText(name string, data []byte, diags *Diagnostics) ([]byte, bool) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		diags.errorf(Position{File: name}, "cannot decode the file: %v; save it as UTF-8", err)
		return nil, false
	}
	pos := Position{name, 1, 1}
	for rest := text; len(rest) > 0; pos.Column++ {
		char, width := utf8.DecodeRune(rest)
		switch {
		case char == '\n':
			pos.Line, pos.Column = pos.Line+1, 0
		case char == 0, char == utf8.RuneError && width == 1:
			diags.errorf(pos, "the file is neither UTF-8 nor UTF-16 with a byte order mark; save it as UTF-8")
			return nil, false
		case char < ' ' && char != '\t' && char != '\r', char >= 0x7f && char < 0xa0 && char != 0x85:
			diags.errorf(pos, "the control character %U is not allowed in YAML; remove it", char)
			return nil, false
		}
		rest = rest[width:]
	}
	return text, true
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
