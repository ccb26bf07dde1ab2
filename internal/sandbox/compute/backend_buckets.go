package compute

import (
	"maps"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func backendBucketKind() *kind {
	return &kind{
		name: "backendBucket", quota: "BACKEND_BUCKETS",
		refs:       []ref{{field: "edgeSecurityPolicy", to: "securityPolicies"}},
		required:   []string{"bucketName"},
		defaults:   object{"enableCdn": false},
		outputOnly: []string{"edgeSecurityPolicy"},
		view:       viewUsedBy,
		actions:    withCDN(map[string]action{}),
	}
}

// withCDN adds the methods that backend buckets share with backend services.
func withCDN(actions map[string]action) map[string]action {
	maps.Copy(actions, map[string]action{
		"setEdgeSecurityPolicy": setsPolicy("edgeSecurityPolicy", "CLOUD_ARMOR_EDGE"),
		"addSignedUrlKey": func(p *pendingResource, request input) error {
			policy := p.body.Ensure("cdnPolicy")
			policy.Fill(object{"signedUrlCacheMaxAgeSec": "3600"})
			policy["signedUrlKeyNames"] = append(policy.List("signedUrlKeyNames"), request.Body.Str("keyName"))
			return request.Body.Require("keyName", "keyValue")
		},
		"deleteSignedUrlKey": func(p *pendingResource, request input) error {
			names, name := p.body.Strings("cdnPolicy.signedUrlKeyNames"), request.Query.Get("keyName")
			i := slices.Index(names, name)
			if i < 0 {
				return core.Invalid("keyName", name, "There is no such key.")
			}
			p.body.Obj("cdnPolicy")["signedUrlKeyNames"] = core.AsList(slices.Delete(names, i, i+1))
			return nil
		},
	})
	return actions
}
