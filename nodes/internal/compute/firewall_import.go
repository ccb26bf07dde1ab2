package compute

import (
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func importFirewall(d *importer.Describer) {
	d.Network()
	for _, action := range []string{"allowed", "denied"} {
		ports := object{}
		for _, rule := range fields.Objects(d.Live, action) {
			protocol := fields.String(rule, "IPProtocol")
			earlier, repeated := ports[protocol].([]any)
			if rule["ports"] == nil || repeated && len(earlier) == 0 { // no ports means all of them
				ports[protocol] = []any{}
			} else {
				ports[protocol] = append(earlier, fields.List(rule["ports"])...)
			}
		}
		d.Set(action, ports)
	}
	d.Set("sources", append(fields.List(d.Live["sourceRanges"]), fields.List(d.Live["sourceTags"])...))
	d.Copy("destinations", "destinationRanges")
	d.Copy("target_tags", "targetTags")
	d.Copy("disabled", "disabled")
	d.Set("direction", strings.ToLower(fields.String(d.Live, "direction")), "ingress")
	importPriority(d)
}

func importPriority(d *importer.Describer) {
	if priority := d.Live["priority"]; priority != nil && !fields.Same(priority, 1000) {
		d.Properties["priority"] = priority
	}
}
