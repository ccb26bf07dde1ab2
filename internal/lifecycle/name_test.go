package lifecycle

import (
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/gcp"
)

func TestSuffixedNamesStayValidAndDistinct(t *testing.T) {
	first, second := Sanitize(strings.Repeat("n", 70)+"_abc123"), Sanitize(strings.Repeat("n", 70)+"_abc124")
	a, b := Suffixed(first, "-r10"), Suffixed(second, "-r10")
	if a == b || gcp.Name(a) != a || !strings.HasSuffix(a, "-r10") {
		t.Errorf("got %q and %q", a, b)
	}
}

func TestAGenerationIsSuffixedOnlyOnAClash(t *testing.T) {
	const wanted = "projects/p/global/sslCertificates/c"
	for taken, name := range map[string]string{wanted: "c-g3", wanted + "-g2": "c"} {
		if got := unusedRef(wanted, 2, []string{taken}).Name(); got != name {
			t.Errorf("beside %s the name is %s, want %s", taken, got, name)
		}
	}
}
