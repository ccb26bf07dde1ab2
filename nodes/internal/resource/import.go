package resource

import (
	"path"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func describe(d *importer.Describer) {
	k := d.Table()
	d.Set("kind", k.String())
	d.Set("accept_orphan_risk", k.Tier() == apikind.Unrecognisable)
	if !d.InParent() {
		describePlace(d)
	}
	body := object{}
	for name, value := range d.Want {
		// What is newer than the table is left for additional_settings.
		if _, problems := fields.Conform(object{name: value}, k.Schema()); len(problems) == 0 && d.Tidy(name, value) != nil {
			body[name] = d.Tidy(name, value)
		}
	}
	d.Set("body", body)
	var unread []string
	for _, name := range k.Schema().FieldNames() {
		if field, _ := k.Schema().Field(name); field.InputOnly && name != "tags" {
			unread = append(unread, name)
		}
	}
	if len(unread) > 0 {
		d.Warn("GCP never shows its %s; supply any that it has before the node is created again", strings.Join(unread, ", "))
	}
}

// describePlace leaves the project to gcp_config where it can, so that the blueprint can serve another one.
func describePlace(d *importer.Describer) {
	parent, _, _ := d.Ref.Split()
	within, isOwn := strings.CutPrefix(parent.Relative()+"/", "projects/"+d.Project+"/")
	switch scope, _, _ := strings.Cut(within, "/"); {
	case d.Table().Parent == "":
		d.Set("parent", d.Live["parent"])
		d.Omit("parent")
	case isOwn && strings.Count(within, "/") < 2:
	case isOwn && strings.Count(within, "/") == 2 && (scope == "locations" || scope == "regions" || scope == "zones"):
		d.Set("location", path.Base(within))
	default:
		d.Set("parent", parent.Relative())
	}
}
