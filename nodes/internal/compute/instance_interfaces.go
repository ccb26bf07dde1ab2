package compute

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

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
	lookups             *lifecycle.Lookups
}

func eachInterface(send func(nicEdit) []gcp.Request) func(lifecycle.Edit) []gcp.Request {
	return func(e lifecycle.Edit) []gcp.Request {
		var requests []gcp.Request
		next := fields.Objects(e.Next, "networkInterfaces")
		for i, live := range fields.Objects(e.Live, "networkInterfaces") {
			changes := slices.DeleteFunc(slices.Clone(e.Changes), func(c fields.Change) bool { return c.Path[1].Name != strconv.Itoa(i) })
			if len(changes) > 0 {
				applied, _ := changes[0].Path[:2].At(e.Applied).(object)
				requests = append(requests, send(nicEdit{e.Ref, fields.String(live, "name"), live, next[i], applied, changes, e.Lookups})...)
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
		if !slices.ContainsFunc(e.changes, func(c fields.Change) bool { return c.Path[len(c.Path)-1].Name == "networkTier" }) {
			config = gce.InTierOfAddress(e.lookups, e.vm, config)
		}
		requests = append(requests, gce.AddAccessConfig(e.vm, e.name, fields.Merge(config, object{"securityPolicy": nil})))
	}
	return requests
}

func patchInterface(e nicEdit) []gcp.Request {
	body := fields.Pick(e.live, "fingerprint")
	for _, change := range e.changes {
		name := change.Path[2].Name
		maps.Copy(body, fields.MergePatch(e.live, e.next, name))
		switch {
		case strings.HasPrefix(name, "alias"):
			kept, added := splitAliases(e, name)
			body[name] = append(kept, added...)
		case name == "stackType" && body[name] == nil:
			body[name] = "IPV4_ONLY"
		case body[name] == nil:
			delete(body, name) // the server picks a new one
		}
	}
	return e.patch(body)
}

// judgeMove lets an internal address change only along with the subnetwork, as gcloud and the provider do.
func judgeMove(change fields.Change, live, want object) lifecycle.Verdict {
	place := fields.Pick(fields.As[object](change.Path[:2].At(want)), "network", "subnetwork")
	stays := gce.Rules.Satisfies(change.Path[:2].At(live), place)
	// Each of the two implies the other, so dropping one is no move.
	implied := change.New == nil && (stays || change.Path[2].Name == "network")
	return lifecycle.Verdict{Ignore: implied, Replace: change.Path[2].Name == "networkIP" && stays}
}

func updateAccessConfig(e nicEdit) (requests []gcp.Request) {
	for _, config := range fields.Objects(e.next, "accessConfigs") {
		body := fields.Merge(object{"setPublicPtr": false}, fields.Pick(config, "name", "type", "setPublicPtr", "publicPtrDomainName"))
		requests = append(requests, gce.Post(e.vm, "updateAccessConfig", body, "networkInterface", e.name))
	}
	return requests
}

func protectInterface(e nicEdit) []gcp.Request {
	body := fields.Merge(object{"networkInterfaces": []any{e.name}}, object{"securityPolicy": fields.Get(e.next, "accessConfigs.0.securityPolicy")})
	return one(gce.Post(e.vm, "setSecurityPolicy", body))
}

func (e nicEdit) patch(body object) []gcp.Request {
	request := gce.Post(e.vm, "updateNetworkInterface", body, "networkInterface", e.name)
	request.Method = http.MethodPatch
	return one(request)
}
