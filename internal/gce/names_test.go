package gce

import (
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

func TestSuffixedNamesStayValidAndDistinct(t *testing.T) {
	first, second := lifecycle.Sanitize(strings.Repeat("n", 70)+"_abc123"), lifecycle.Sanitize(strings.Repeat("n", 70)+"_abc124")
	a, b := Suffixed(first, "-r10"), Suffixed(second, "-r10")
	if a == b || gcp.Name(a) != a || !strings.HasSuffix(a, "-r10") {
		t.Errorf("got %q and %q", a, b)
	}
}
