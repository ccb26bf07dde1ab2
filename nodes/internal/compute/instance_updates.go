package compute

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

const immutableInVM = `name hostname confidentialInstanceConfig instanceEncryptionKey localSsdEncryptionMode
	sourceMachineImage sourceMachineImageEncryptionKey
	networkInterfaces networkInterfaces.networkAttachment networkInterfaces.nicType networkInterfaces.parentNicName
	networkInterfaces.queueCount networkInterfaces.serviceClassId networkInterfaces.vlan`

func instanceUpdates() []lifecycle.Update {
	return []lifecycle.Update{
		gce.Labels(),
		member("setTags", "tags"),
		metadataUpdate(),
		gce.ResourcePolicies(),
		{Fields: "disks", Judge: judgeDisk, Send: updateDisks},
		{Fields: "deletionProtection", Send: func(e lifecycle.Edit) []gcp.Request {
			return one(gce.Post(e.Ref, "setDeletionProtection", nil, "deletionProtection", strconv.FormatBool(e.Next["deletionProtection"] == true)))
		}},
		{Fields: "description canIpForward params", Others: true, Send: putInstance("REFRESH")},
		patched(member("setShieldedInstanceIntegrityPolicy", "shieldedInstanceIntegrityPolicy")),
		{Fields: "networkInterfaces.accessConfigs", Send: eachInterface(replaceAccessConfigs)},
		{Fields: "networkInterfaces.accessConfigs.setPublicPtr networkInterfaces.accessConfigs.publicPtrDomainName", Send: eachInterface(updateAccessConfig)},
		{Fields: "networkInterfaces.accessConfigs.securityPolicy", Send: eachInterface(protectInterface)},
		{Fields: "networkInterfaces.aliasIpRanges networkInterfaces.aliasIpv6Ranges", First: eachInterface(dropAliases), Send: eachInterface(patchInterface)},
		gce.Stopped(lifecycle.Update{
			Fields: "networkInterfaces.network networkInterfaces.subnetwork networkInterfaces.networkIP",
			Judge:  judgeMove, Send: eachInterface(patchInterface),
		}),
		{
			Fields: `networkInterfaces.stackType networkInterfaces.ipv6AccessConfigs networkInterfaces.ipv6Address
				networkInterfaces.internalIpv6PrefixLength networkInterfaces.igmpQuery networkInterfaces.enableVpcScopedDns`,
			Send: eachInterface(patchInterface),
		},
		gce.Stopped(lifecycle.Update{Fields: "machineType guestAccelerators scheduling", Send: setHardware}),
		gce.Stopped(lifecycle.Update{Fields: "minCpuPlatform", Send: func(e lifecycle.Edit) []gcp.Request {
			return one(gce.Post(e.Ref, "setMinCpuPlatform", object{"minCpuPlatform": cmp.Or(fields.String(e.Next, "minCpuPlatform"), "Automatic")}))
		}}),
		gce.Stopped(patched(member("updateShieldedInstanceConfig", "shieldedInstanceConfig"))),
		gce.Stopped(patched(member("updateDisplayDevice", "displayDevice"))),
		gce.Stopped(lifecycle.Update{Fields: "serviceAccounts", Send: func(e lifecycle.Edit) []gcp.Request {
			return one(gce.Post(e.Ref, "setServiceAccount", fields.Clone(fields.As[object](fields.Get(e.Next, "serviceAccounts.0")))))
		}}),
		// Google's guide to instances.update lists the first three as needing a restart. The provider
		// replaces a VM for the others, so trying them costs less.
		gce.Stopped(lifecycle.Update{
			Fields: "advancedMachineFeatures reservationAffinity networkPerformanceConfig privateIpv6GoogleAccess keyRevocationActionType workloadIdentityConfig",
			Send:   putInstance("RESTART"),
		}),
	}
}

func putInstance(mostDisruptive string) func(lifecycle.Edit) []gcp.Request {
	return func(e lifecycle.Edit) []gcp.Request {
		query := map[string]string{"mostDisruptiveAllowedAction": mostDisruptive}
		return one(gcp.Request{Method: http.MethodPut, Path: string(e.Ref), Query: query, Body: e.Next})
	}
}

// member is an update by a custom method whose body is one field of the VM.
func member(method, field string) lifecycle.Update {
	return lifecycle.Update{Fields: field, Send: func(e lifecycle.Edit) []gcp.Request {
		body, _ := e.Next[field].(object)
		return one(gce.Post(e.Ref, method, fields.Clone(body)))
	}}
}

// patched suits a custom method that is a PATCH, in which a flag that is left out stays as it is.
func patched(update lifecycle.Update) lifecycle.Update {
	send := update.Send
	update.Send = func(e lifecycle.Edit) []gcp.Request {
		request := send(e)[0]
		for _, change := range e.Changes {
			if change.New == nil {
				request.Body[change.Path[len(change.Path)-1].Name] = gce.Rules.IsDefault(change.Path.Pattern(), true)
			}
		}
		request.Method = http.MethodPatch
		return one(request)
	}
	return update
}
