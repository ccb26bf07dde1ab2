package dns

import (
	"cmp"
	"strings"
	"testing"
)

func TestRecordData(t *testing.T) {
	x := func(n int) string { return strings.Repeat("x", n) }
	for _, test := range []struct{ recordType, text, want string }{ // no want: refused
		{"TXT", `v=spf1 mx -all`, `"v=spf1 mx -all"`},
		{"TXT", `"v=spf1 mx -all"`, `"v=spf1 mx -all"`},
		{"TXT", `"a b"  "c\"d"`, `"a b" "c\"d"`},
		{"TXT", `"half`, `"\"half"`},
		{"TXT", x(600), `"` + x(255) + `" "` + x(255) + `" "` + x(90) + `"`},
		{"TXT", x(254) + "é", `"` + x(254) + `" "é"`},
		{"CNAME", "WWW.example.com", "www.example.com."},
		{"CNAME", "a b", ""},
		{"MX", "10  mail.example.com", "10 mail.example.com."},
		{"MX", "0 .", "0 ."},
		{"MX", "192.0.2.1", ""},
		{"MX", "10 192.0.2.1", ""},
		{"SRV", "0 5 5060 sip.example.com", "0 5 5060 sip.example.com."},
		{"CAA", "0 issue pki.goog", `0 issue "pki.goog"`},
		{"AAAA", "2001:DB8:0:0::1", "2001:db8::1"},
		{"AAAA", "192.0.2.1", ""},
		{"A", "example.com", ""},
	} {
		got, err := recordData(test.recordType, test.text)
		if (err != nil) != (test.want == "") || err == nil && got != test.want {
			t.Errorf("%s %s: got %s (%v), want %s", test.recordType, test.text, got, err, cmp.Or(test.want, "an error"))
		}
	}
}
