package compute

import (
	"maps"
	"net/http"
	"slices"
	"strconv"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// nicEdit is the share of one network interface in an edit.
type nicEdit struct {
	vm                  gcp.Ref
	name                string
	live, next, applied object
	changes             []fields.Change
}

func eachInterface(send func(nicEdit) []gcp.Request) func(lifecycle.Edit) []gcp.Request {
	return func(e lifecycle.Edit) []gcp.Request {
		var requests []gcp.Request
		next := fields.Objects(e.Next, "networkInterfaces")
		for i, live := range fields.Objects(e.Live, "networkInterfaces") {
			changes := slices.DeleteFunc(slices.Clone(e.Changes), func(c fields.Change) bool { return c.Path[1].Name != strconv.Itoa(i) })
			if len(changes) > 0 {
				applied, _ := changes[0].Path[:2].At(e.Applied).(object)
				requests = append(requests, send(nicEdit{e.Ref, fields.String(live, "name"), live, next[i], applied, changes})...)
			}
		}
		return requests
	}
}

func replaceAccessConfigs(e nicEdit) []gcp.Request {
	var requests []gcp.Request
	for _, config := range fields.Objects(e.live, "accessConfigs") {
		requests = append(requests, gce.DeleteAccessConfig(e.vm, e.name, config))
	}
	for _, config := range fields.Objects(e.next, "accessConfigs") {
		// An address that is not asked for may be an ephemeral one, which went with the old config.
		if asked := fields.Find(e.applied, "accessConfigs", "natIP", fields.String(config, "natIP")); asked == nil &&
			fields.Find(e.live, "accessConfigs", "natIP", fields.String(config, "natIP")) != nil {
			config = fields.Merge(config, object{"natIP": nil})
		}
		requests = append(requests, gce.AddAccessConfig(e.vm, e.name, config))
	}
	return requests
}

func patchInterface(e nicEdit) []gcp.Request {
	body := fields.Pick(e.live, "fingerprint")
	for _, change := range e.changes {
		name := change.Path[2].Name
		maps.Copy(body, fields.MergePatch(e.live, e.next, name))
		if body[name] == nil {
			delete(body, name) // the server picks a new one
		}
	}
	request := gce.Post(e.vm, "updateNetworkInterface", body, "networkInterface", e.name)
	request.Method = http.MethodPatch
	return one(request)
}
