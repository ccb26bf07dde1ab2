package secret_test

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gcp-provision/gcp-provision/internal/secret"
)

func TestRedact(t *testing.T) {
	marker := secret.NewMarker()
	for _, test := range []struct {
		name       string
		secret     any
		public     string
		text, want string
	}{
		{"inside text", "hunter2", "", "a hunter2 b hunter2", "a (secret) b (secret)"},
		{"overlapping", []any{"abcde", "cdefg"}, "", "xabcdefgx", "x(secret)x"},
		{"JSON-escaped", `pa"ss<1>`, "", `pa\"ss<1> pa\"ss\u003c1\u003e`, "(secret) (secret)"},
		{"in another case", "Tr0ub4dor", "", "TR0UB4DOR tr0ub4dor", "(secret) (secret)"},
		{"made into a name", "My_Pass.word", "", "tag my-password", "tag (secret)"},
		{"cut into strings", "hunter2hunter3", "", `"x hunter2h" "unter3"`, `"x (secret)"`},
		{"escaped twice", "pass\t'w\\ord\u00e9!x", "", `pass\\t\'w\\\\ord\195\169!x`, "(secret)"},
		{"quoted in a message", "ab\x01cd", "", `"ab\x01cd"`, `"(secret)"`},
		{"few letters in another case", "DELETE", "", "delete", "delete"},
		{"the same digits", "10.20.30.40", "", "10:20:30:40", "10:20:30:40"},
		{"a public text in another case", "My_Server_1", "my-server-1", "vms/my-server-1", "vms/my-server-1"},
		{"a long line", "short\nthe second line is long\n", "", "short: the second line is long", "short: (secret)"},
		{"read from a file", "hunter2\n", "", "p=hunter2;", "p=(secret);"},
		{"short and whole", "abc", "", "abc", "(secret)"},
		{"short and inside", "abc", "", "abc abc", "abc abc"},
		{"short and public", "eu", "eu", "eu", "eu"},
		{"a number", int64(48151623), "", "pin 48151623", "pin (secret)"},
		{"a tree", map[string]any{"type": "service", "on": true, "id": "k-123"}, "", "service true k-123", "service true (secret)"},
		{"a public text", "acme-prod", "acme-prod", "projects/acme-prod", "projects/acme-prod"},
		{"inside a public text", "admin", "admin-vm", "admin-vm as admin", "admin-vm as (secret)"},
		{"around a public text", "acme-prod-pw", "acme-prod", "acme-prod-pw", "(secret)"},
		{"a marker", []any{"sealed", marker[8:16]}, "", "x" + marker + "y", "x(sealed)y"},
		{"a header alone", nil, "", "want -----BEGIN PRIVATE KEY----- first", "want -----BEGIN PRIVATE KEY----- first"},
	} {
		t.Run(test.name, func(t *testing.T) {
			addedFirst, publishedFirst := secret.NewSet(), secret.NewSet()
			addedFirst.Add(test.secret)
			addedFirst.Publish(test.public)
			publishedFirst.Publish(test.public)
			publishedFirst.Add(test.secret)
			for _, set := range []*secret.Set{addedFirst, publishedFirst} {
				if got := set.Redact(test.text); got != test.want {
					t.Errorf("Redact(%q) = %q, want %q", test.text, got, test.want)
				}
				if got := set.Holds(test.text); got != strings.Contains(test.want, "(secret)") {
					t.Errorf("Holds(%q) = %v", test.text, got)
				}
			}
		})
	}
}

func TestPrivateKeysNeedNoAdding(t *testing.T) {
	_, private, _ := ed25519.GenerateKey(nil)
	der, _ := x509.MarshalPKCS8PrivateKey(private)
	key := strings.TrimSpace(string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: append(der, der...)})))
	for name, text := range map[string]string{
		"whole": key, "cut short": key[:100],
	} {
		for _, lineBreak := range []string{"\n", "\r\n", `\n`, `\\n`, "\n    "} {
			got := secret.NewSet().Redact(`key "` + strings.ReplaceAll(text, "\n", lineBreak) + `" is bad`)
			if got != `key "(secret)" is bad` {
				t.Errorf("%s with %q: got %q", name, lineBreak, got)
			}
		}
	}
	if certificate := strings.ReplaceAll(key, "PRIVATE KEY", "CERTIFICATE"); secret.NewSet().Holds(certificate) {
		t.Error("a certificate counts as a secret")
	}
}

func TestRedactValue(t *testing.T) {
	set := secret.NewSet()
	set.Add([]any{"first", "second", int64(4711)})
	tree := map[string]any{"first": int64(1), "second": int64(2), "list": []any{"a first", 4711.0, int64(147110), nil}}
	want := map[string]any{"(secret)": int64(1), "(secret) 2": int64(2), "list": []any{"a (secret)", "(secret)", int64(147110), nil}}
	if got := set.RedactValue(tree); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if tree["list"].([]any)[0] != "a first" {
		t.Error("the original was changed")
	}
}

func TestFindAgreesWithANaiveSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secrets := rapid.SliceOfN(rapid.StringMatching(`[ab]{4,7}`), 0, 8).Draw(t, "secrets")
		publics := rapid.SliceOfN(rapid.StringMatching(`[ab]{1,8}`), 0, 8).Draw(t, "publics")
		text := rapid.StringMatching(`[ab]{10,60}`).Draw(t, "text")
		set := secret.NewSet()
		set.Add(secrets)
		for _, public := range publics {
			set.Publish(public)
		}
		exempt := func(start, end int) bool {
			for from := range start + 1 {
				for _, public := range publics {
					if strings.HasPrefix(text[from:], public) && from+len(public) >= end {
						return true
					}
				}
			}
			return false
		}
		want := []byte(text)
		for start := range text {
			for _, s := range secrets {
				if strings.HasPrefix(text[start:], s) && !exempt(start, start+len(s)) {
					copy(want[start:], strings.Repeat("*", len(s)))
				}
			}
		}
		spans, _ := set.Find(text)
		got := secret.Replace(text, spans, func(s secret.Span) string { return strings.Repeat("*", s.End-s.Start) })
		if got != string(want) {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

func BenchmarkRedact(b *testing.B) {
	text := strings.Repeat("https://www.googleapis.com/compute/v1/projects/acme/zones/us-east1-b/instances/vm-17 ", 48)
	for _, count := range []int{0, 10, 10000} {
		set := secret.NewSet()
		for i := range count {
			set.Add(fmt.Sprint("token-", i*7919))
			set.Publish(fmt.Sprint("vm-", i))
		}
		b.Run(fmt.Sprint(count, " secrets"), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				set.Redact(text)
			}
		})
	}
}
