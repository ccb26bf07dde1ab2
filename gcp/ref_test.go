package gcp_test

import (
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/gcp"
)

func TestName(t *testing.T) {
	for text, want := range map[string]string{
		"My_VM.1_x7k2p9":                    "my-vm1-x7k2p9",
		"9lives_":                           "a9lives",
		"a name!":                           "aname",
		"_é":                                "a",
		strings.Repeat("n", 70) + "_abc123": strings.Repeat("n", 57) + "abc123",
	} {
		if got := gcp.Name(text); got != want {
			t.Errorf("Name(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestRefParts(t *testing.T) {
	for text, want := range map[string][5]string{ // project, zone, region, collection, name
		"https://www.googleapis.com/compute/v1/projects/p/zones/z/instances/vm": {"p", "z", "", "instances", "vm"},
		"http://127.0.0.1:1/compute/beta/projects/p/regions/r/addresses/ip":     {"p", "", "r", "addresses", "ip"},
		"projects/p/global/networks/n/peerings/x":                               {"p", "", "", "peerings", "x"},
		"projects/p/managedZones/z/rrsets/*.example.com./A":                     {"p", "", "", "rrsets", "*.example.com./A"},
		"global/networks/default":                                               {},
		"echo projects/p/global/networks/n":                                     {},
	} {
		ref := gcp.ParseRef(text)
		if got := [5]string{ref.Project(), ref.Zone(), ref.Region(), ref.Collection(), ref.Name()}; got != want {
			t.Errorf("%s has the parts %q, want %q", text, got, want)
		}
	}
}
