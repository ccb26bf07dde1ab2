package compute

import (
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

func backendBucket() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.backend_bucket",
		Locate: gce.InGlobal("backendBuckets"),
		Body: func(s *lifecycle.Spec, _ gcp.Ref) any {
			s.RequireUnlessSet("bucket", "bucketName")
			bucket := strings.TrimSuffix(strings.TrimPrefix(s.Text("bucket"), "gs://"), "/")
			if strings.Contains(bucket, "/") {
				s.Errorf("bucket", "bucket is the name of a bucket, with no folder; a UrlMap can rewrite the path")
			}
			return &compute.BackendBucket{
				BucketName:         s.Public(bucket),
				EnableCdn:          s.Bool("cdn", false),
				EdgeSecurityPolicy: gce.Reference(s, s.Text("security_policy"), gce.Global(s), "securityPolicies"),
				ForceSendFields:    []string{"EnableCdn"},
			}
		},
		Kind: lifecycle.Kind{
			Conventions: gce.Resources, CreateFirst: true, Immutable: "name params", Later: []string{"edgeSecurityPolicy"},
			Updates: []lifecycle.Update{
				{Fields: "description bucketName cdnPolicy compressionMode customResponseHeaders enableCdn loadBalancingScheme", Others: true, Send: gce.Patch},
				gce.Policy("setEdgeSecurityPolicy", "edgeSecurityPolicy"),
			},
		},
		Import: []importer.Kind{{NodeType: "BackendBucket", List: "global/backendBuckets", Model: compute.BackendBucket{}, Describe: func(d *importer.Describer) {
			d.Copy("bucket", "bucketName")
			d.Copy("cdn", "enableCdn")
			d.Copy("security_policy", "edgeSecurityPolicy")
		}}},
	}
}
