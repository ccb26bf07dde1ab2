package compute

import (
	"context"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

const premiumTier = "PREMIUM"

// needPremium is for what GCP has in no other tier, and would give the project's
// default. Only an insert carries it, so that it changes nothing that exists.
func needPremium(s *lifecycle.Spec, body object) {
	if body["networkTier"] == nil {
		s.AddToInsert(object{"networkTier": premiumTier})
	}
}

// tierOf returns the tier of a reserved address, given by its value or its URL. It
// is "" if the address cannot be found, which leaves the choice to GCP.
func tierOf(ctx context.Context, cloud lifecycle.Cloud, region gcp.Ref, address string) string {
	if !fields.Known(address + string(region)) {
		return ""
	}
	if ref := gcp.ParseRef(address); ref != "" {
		reserved, _ := cloud.Get(ctx, ref)
		return fields.String(reserved, "networkTier")
	}
	all, _ := cloud.List(ctx, string(region)+"/addresses")
	for _, reserved := range all {
		if reserved["address"] == address {
			return fields.String(reserved, "networkTier")
		}
	}
	return ""
}
