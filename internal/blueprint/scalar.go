package blueprint

import (
	"math"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
)

// The forms of YAML 1.1, which Cloudify reads and the YAML library does not.
var (
	integerForm = lazy.Compile(`^[-+]?(0b[01_]+|0[0-7_]*|[1-9][0-9_]*|0x[0-9a-fA-F_]+)$`)
	floatForm   = lazy.Compile(`^([-+]?[0-9][0-9_]*\.[0-9_]*|\.[0-9][0-9_]*)([eE][-+][0-9]+)?$`)
	base60Form  = lazy.Compile(`^[-+]?[1-9][0-9_]*(:[0-5]?[0-9]){1,8}$`)
)

// resolveScalar reads an unquoted scalar. What JSON cannot carry stays text:
// dates, infinities, and integers of more than 64 bits.
func resolveScalar(text string) any {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return nil
	case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON":
		return true
	case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF":
		return false
	}
	if !strings.ContainsRune("+-.0123456789", rune(text[0])) {
		return text
	}
	digits := strings.ReplaceAll(text, "_", "")
	switch {
	case integerForm.MatchString(text):
		if number, err := strconv.ParseInt(digits, 0, 64); err == nil {
			return number
		}
	case floatForm.MatchString(text):
		if number, ok := parseFloat(digits); ok {
			return number
		}
	case base60Form.MatchString(text):
		if number, ok := parseBase60(digits); ok {
			return number
		}
	}
	return text
}

func parseFloat(text string) (float64, bool) {
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && !math.IsInf(number, 0) && !math.IsNaN(number)
}

func parseBase60(text string) (int64, bool) {
	var number int64
	for part := range strings.SplitSeq(strings.TrimLeft(text, "+-"), ":") {
		digit, err := strconv.ParseInt(part, 10, 64)
		if err != nil || number > math.MaxInt64/60-1 {
			return 0, false
		}
		number = number*60 + digit
	}
	if text[0] == '-' {
		number = -number
	}
	return number, true
}

// resolveJSONNumber reads a number of a JSON text. An integer of more than 64
// bits stays text, so that it loses no digits.
func resolveJSONNumber(text string) any {
	if number, err := strconv.ParseInt(text, 10, 64); err == nil {
		return number
	}
	if number, ok := parseFloat(text); ok && strings.ContainsAny(text, ".eE") {
		return number
	}
	return text
}
