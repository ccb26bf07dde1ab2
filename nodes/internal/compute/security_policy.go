package compute

import (
	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

func securityPolicy() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.security_policy",
		Locate: gce.InScope("securityPolicies"),
		Body:   securityPolicyBody,
		Finish: removeTemporaryRules,
		Kind: lifecycle.Kind{
			Conventions: gce.Resources, CreateFirst: true, Adjust: checkRoom, Immutable: "name type shortName associations",
			Updates: []lifecycle.Update{
				gce.Labels(),
				{
					Fields: "description adaptiveProtectionConfig advancedOptionsConfig ddosProtectionConfig recaptchaOptionsConfig userDefinedFields",
					Others: true, Send: gce.MaskedPatch,
				},
				{Fields: "rules", Send: updateRules},
			},
		},
		Import: []importer.Kind{{
			NodeType: "SecurityPolicy", List: "aggregated/securityPolicies", Model: compute.SecurityPolicy{}, Defaults: object{"type": "CLOUD_ARMOR"},
			Describe: func(d *importer.Describer) {
				d.Region()
				d.Copy("rules", "rules")
			},
		}},
	}
}
