package gke

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// setters are the methods that each change one field.
var setters = map[string]string{
	"resourceLabels": "setResourceLabels", "monitoringService": "setMonitoring", "loggingService": "setLogging", "legacyAbac": "setLegacyAbac",
	"networkPolicy": "setNetworkPolicy", "maintenancePolicy": "setMaintenancePolicy",
}

// These are all of privateClusterConfig that can change.
const privateEndpoint, globalAccess = "privateClusterConfig.enablePrivateEndpoint", "privateClusterConfig.masterGlobalAccessConfig"

// renamed are the fields that an update does not call by their own names.
var renamed = map[string]string{
	"autoscaling": "clusterAutoscaling", "initialClusterVersion": "masterVersion", "enableK8sBetaApis": "k8sBetaApis",
	"ipAllocationPolicy.stackType": "stackType",
	privateEndpoint:                "enablePrivateEndpoint", globalAccess: "privateClusterConfig",
}

// wayFor returns the part of a cluster that one call changes for the sake of a path. desired
// is its name in an update, or "" if it has a setter. The part is "" if it cannot change.
func wayFor(path fields.Path) (part, desired string) {
	if part = path[0].Name; setters[part] != "" {
		return part, ""
	}
	if slices.Contains([]string{"networkConfig", "ipAllocationPolicy", "privateClusterConfig"}, part) {
		if len(path) == 1 {
			return "", ""
		}
		part = path[:2].Pattern()
	}
	name := cmp.Or(renamed[part], strings.TrimPrefix(part, "networkConfig."))
	if field, found := apikind.SchemaNamed("container.ClusterUpdate").Field("desired" + name); found {
		return part, field.Name
	}
	return "", ""
}

func judgeCluster(change fields.Change, _, _ object) (verdict lifecycle.Verdict) {
	switch part, _ := wayFor(change.Path); part {
	case "":
		verdict.Replace = true
	case "loggingService", "monitoringService":
	case "initialClusterVersion":
		verdict.Ignore, verdict.Outage = change.Drift || change.New == nil, "the control plane restarts for it"
	case "networkPolicy", "shieldedNodes":
		verdict.Ignore, verdict.Outage = keepsValue(change, part), recreatesNodes
	default:
		verdict.Ignore, verdict.Outage = keepsValue(change, part), nodesLost(change)
	}
	return verdict
}

// updateCluster makes a call for each part, since GKE takes only one change at a time.
func updateCluster(api generic.API, e lifecycle.Edit) (requests []gcp.Request) {
	for _, change := range e.Changes { // an addon that a call leaves out stays as it is
		if change.Old == true && change.New == nil && change.Path[0].Name == "addonsConfig" {
			e.Next = fields.Apply(e.Next, []fields.Change{{Path: change.Path, New: false}})
		}
	}
	for _, each := range changedParts(api, e, wayFor) {
		part, desired, value := each.part, each.name, each.value
		body := object{part: value}
		switch part {
		case "resourceLabels":
			body["labelFingerprint"] = e.Live["labelFingerprint"]
		case "loggingService", "monitoringService":
			body[part] = cmp.Or(fields.Text(value), strings.TrimSuffix(part, "Service")+".googleapis.com/kubernetes")
		case "legacyAbac":
			body = object{"enabled": fields.Get(value, "enabled") == true}
		case globalAccess:
			value = object{"masterGlobalAccessConfig": value}
		case "networkPolicy":
			requests = append(requests, setNetworkPolicy(e.Ref, e.Live, fields.As[object](value))...)
			continue
		}
		if desired != "" {
			body = object{"update": object{desired: value}}
		}
		requests = append(requests, api.Call(cmp.Or(setters[part], "update"), e.Ref, body))
	}
	return requests
}

// changedPart is what one call changes, with its name in that call and its new value.
type changedPart struct {
	part, name string
	value      any
}

func changedParts(api generic.API, e lifecycle.Edit, way func(fields.Path) (part, name string)) (parts []changedPart) {
	zeros := map[fields.Type]any{fields.TypeObject: object{}, fields.TypeMap: object{}, fields.TypeList: []any{}, fields.TypeBool: false}
	for _, change := range e.Changes {
		part, name := way(change.Path)
		value := fields.Get(api.Writable(e.Next), part)
		if field, _ := fields.Lookup(api.Kind.Schema(), part); value == nil {
			value = zeros[field.Type]
		}
		if !slices.ContainsFunc(parts, func(other changedPart) bool { return other.part == part }) {
			parts = append(parts, changedPart{part, name, value})
		}
	}
	return parts
}
