package gce

import (
	"unicode/utf8"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/inputs"
)

const mostLabels = 64

// GCP allows letters of any script, as long as they are not upper case. The
// length is checked apart, since a counted repeat of these takes 10 ms to compile.
var (
	labelKey   = lazy.Compile(`^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_-]*$`)
	labelValue = lazy.Compile(`^[\p{Ll}\p{Lo}\p{N}_-]*$`)
)

func fitsLabel(pattern lazy.Regexp, text string) bool {
	return utf8.RuneCountInString(text) <= 63 && pattern.MatchString(text)
}

// CheckLabels reports the labels that GCP would refuse, a template's included.
func CheckLabels(s inputs.Reader, body Object) {
	for _, at := range []string{"labels", "properties.labels"} {
		labels, _ := fields.Get(body, at).(Object)
		if len(labels) > mostLabels {
			s.Errorf("", "it has %d labels, and GCP allows %d", len(labels), mostLabels)
		}
		for _, key := range fields.Keys(labels) {
			if !fitsLabel(labelKey, key) {
				s.Errorf("", "the label %q must start with a letter, and hold at most 63 lower-case letters, digits, _ and -", key)
			}
			if value := fields.Text(labels[key]); fields.Known(value) && !fitsLabel(labelValue, value) {
				s.Errorf("", "the label %s is %q, and may hold at most 63 lower-case letters, digits, _ and -", key, value)
			}
		}
	}
}
