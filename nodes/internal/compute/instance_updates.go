package compute

import (
	"net/http"
	"strconv"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func instanceUpdates() []lifecycle.Update {
	return []lifecycle.Update{
		gce.Labels(),
		member("setTags", "tags"),
		metadataUpdate(),
		{Fields: []string{"disks"}, Judge: judgeDisk, Send: updateDisks},
		{Fields: []string{"deletionProtection"}, Send: func(e lifecycle.Edit) []gcp.Request {
			return one(gce.Post(e.Ref, "setDeletionProtection", nil, "deletionProtection", strconv.FormatBool(e.Next["deletionProtection"] == true)))
		}},
		{Fields: []string{"description", "canIpForward"}, Send: func(e lifecycle.Edit) []gcp.Request {
			query := map[string]string{"mostDisruptiveAllowedAction": "REFRESH"}
			return one(gcp.Request{Method: http.MethodPut, Path: string(e.Ref), Query: query, Body: e.Next})
		}},
		{Fields: []string{"networkInterfaces.accessConfigs"}, Send: eachInterface(replaceAccessConfigs)},
		{Fields: []string{"networkInterfaces.aliasIpRanges"}, Send: eachInterface(patchInterface)},
		gce.Stopped(lifecycle.Update{
			Fields: []string{"networkInterfaces.network", "networkInterfaces.subnetwork", "networkInterfaces.networkIP"},
			Send:   eachInterface(patchInterface),
		}),
		gce.Stopped(gce.Setter("setMachineType", "machineType")),
		gce.Stopped(gce.Setter("setMinCpuPlatform", "minCpuPlatform")),
		gce.Stopped(member("setScheduling", "scheduling")),
		gce.Stopped(patched(member("updateShieldedInstanceConfig", "shieldedInstanceConfig"))),
		gce.Stopped(patched(member("updateDisplayDevice", "displayDevice"))),
		gce.Stopped(lifecycle.Update{Fields: []string{"serviceAccounts"}, Send: func(e lifecycle.Edit) []gcp.Request {
			account, _ := fields.Get(e.Next, "serviceAccounts.0").(object)
			return one(gce.Post(e.Ref, "setServiceAccount", fields.Clone(account)))
		}}),
	}
}

// member is an update by a custom method whose body is one field of the VM.
func member(method, field string) lifecycle.Update {
	return lifecycle.Update{Fields: []string{field}, Send: func(e lifecycle.Edit) []gcp.Request {
		body, _ := e.Next[field].(object)
		return one(gce.Post(e.Ref, method, fields.Clone(body)))
	}}
}

// patched suits a custom method that is a PATCH, in which a flag that is left out stays on.
func patched(update lifecycle.Update) lifecycle.Update {
	send := update.Send
	update.Send = func(e lifecycle.Edit) []gcp.Request {
		request := send(e)[0]
		for _, change := range e.Changes {
			if change.New == nil {
				request.Body[change.Path[len(change.Path)-1].Name] = false
			}
		}
		request.Method = http.MethodPatch
		return one(request)
	}
	return update
}
