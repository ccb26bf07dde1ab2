package importer

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/policy"
)

// notOursToGrant matches deleted members, which no grant can name again, and Google's agents, whose grants Google makes.
var notOursToGrant = lazy.Compile(`^deleted:|^serviceAccount:(service-([a-z]+-)?\d+@|\d+@cloudservices\.)`)

// readGrants adds each binding of the policy of the parent or the project, named after its role.
func (s *Survey) readGrants(ctx context.Context, k *Kind) error {
	on := s.scope().Container()
	resource := gcp.Ref("//cloudresourcemanager.googleapis.com/" + on)
	live, err := s.client.Get(ctx, resource+policy.Suffix)
	if err != nil {
		return fmt.Errorf("read the grants on %s: %w", on, err)
	}
	for _, binding := range fields.Objects(live, "bindings") {
		name, members := path.Base(fields.String(binding, "role")), slices.DeleteFunc(fields.Texts(binding["members"]), notOursToGrant.MatchString)
		if binding["members"] = fields.FromTexts(members); len(members) > 0 {
			s.add(k, resource.Child("bindings", name), object{"name": name, "binding": binding})
		}
	}
	if s.Query.Own {
		s.warnings = append(s.warnings, "the grants stay external, since others may rely on them")
	}
	return nil
}

// DescribeGrants is the [Kind.Describe] of a binding.
func DescribeGrants(d *Describer) {
	d.Properties, d.external = object{"policy": object{"bindings": []any{d.Live["binding"]}}}, true
	d.Set("resource", d.scope().Parent)
}
