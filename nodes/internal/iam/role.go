package iam

import (
	"cmp"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

func role() *lifecycle.Type {
	const table = "iam/v1/projects.roles"
	return generic.Typed{
		Type: lifecycle.Type{Module: "iam.role", Import: []importer.Kind{{NodeType: "IAM.Role", API: table, Describe: func(d *importer.Describer) {
			d.Copy("title", "title")
			d.Copy("description", "description")
			d.Copy("permissions", "includedPermissions")
			d.Copy("stage", "stage")
		}}}},
		Table: table, Names: generic.WholeName,
		Name: generic.Named(`[\w.]{3,64}`, "3 to 64 letters, digits, _ and ., and so no hyphen", func(s *lifecycle.Spec) string {
			return strings.ReplaceAll(generic.ByInstance(s), "-", "_")
		}),
		Fields: func(s *lifecycle.Spec, ref gcp.Ref) object {
			return object{
				"title": cmp.Or(s.Text("title"), generic.NameOf(ref)), "description": s.Text("description"),
				"includedPermissions": generic.Kept{Value: fields.FromTexts(s.Strings("permissions"))},
				"stage":               s.Choice("stage", "ALPHA", "BETA", "GA", "DEPRECATED", "DISABLED", "EAP"),
			}
		},
		Adapt: func(_ *generic.API, conventions *mutation.Conventions) {
			conventions.Rules.Defaults = map[string][]string{"stage": {"ALPHA"}}
		},
		Tune: func(_ *lifecycle.Spec, api generic.API, kind *lifecycle.Kind) {
			kind.Serves, kind.RenameFirst = true, true
			kind.Reclaim = api.Undeleted("GCP holds a deleted role's name for up to 44 days")
		},
	}.Build()
}
