package compute

import (
	"context"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// checkAddressScope notices a regional address on a global rule, and the reverse.
func checkAddressScope(s *lifecycle.Spec, rule gcp.Ref, given string) {
	if scheme := s.Setting("loadBalancingScheme"); scheme == "INTERNAL_MANAGED" || scheme == fields.Unknown { // a cross-region balancer takes its address from a subnetwork
		return
	}
	fix := "a GlobalForwardingRule takes a GlobalAddress, and a ForwardingRule an Address"
	misplaced := func(address gcp.Ref) bool {
		return address.Collection() == "addresses" && (address.Region() == "") != (rule.Region() == "")
	}
	related := gce.Related(s, "addresses")
	switch {
	case misplaced(gcp.ParseRef(given)):
		s.Errorf("ip_address", "%s is of the wrong kind: %s", gcp.ParseRef(given).Name(), fix)
	case len(related) == 1 && misplaced(gce.RefOf(related[0])) && related[0].String("address") == given: // both may be unknown
		s.Warnf("", "if ip_address is that of %s, it is of the wrong kind: %s", related[0].Name, fix)
	}
}

// keepAddress sees that a rule which names its address by URL has that very address already.
func keepAddress(ctx context.Context, s *lifecycle.Spec, cloud lifecycle.Cloud, body, live object) error {
	_, applied := s.Recorded()
	ref := gcp.ParseRef(fields.String(body, "IPAddress"))
	if ref == "" || !fields.Known(string(ref)) || s.Doomed[string(ref)] != "" || ref == gcp.ParseRef(fields.String(applied, "IPAddress")) {
		return nil
	}
	reserved, err := cloud.Get(ctx, ref)
	if address, _, _ := strings.Cut(fields.String(live, "IPAddress"), "/"); reserved != nil && gce.Rules.Satisfies(reserved, object{"address": address}) {
		body["IPAddress"] = live["IPAddress"]
	}
	return err
}

// resolveRule gives a rule the tier of its reserved address.
func resolveRule(ctx context.Context, _ *lifecycle.Spec, cloud lifecycle.Cloud, ref gcp.Ref, body object) (object, error) {
	if body["networkTier"] == nil && body["IPAddress"] != nil {
		if tier := tierOf(ctx, cloud, gce.ScopeOf(ref), fields.String(body, "IPAddress")); tier != "" {
			return object{"networkTier": tier}, nil
		}
	}
	return nil, ctx.Err()
}
