package gce

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// Post returns a call of a custom method. The query is pairs of name and value.
func Post(ref gcp.Ref, method string, body Object, query ...string) gcp.Request {
	request := gcp.Request{Method: http.MethodPost, Path: string(ref) + "/" + method, Body: body}
	if len(query) > 0 {
		request.Query = map[string]string{}
	}
	for ; len(query) >= 2; query = query[2:] {
		request.Query[query[0]] = query[1]
	}
	return request
}

// Patch sends the changed fields, with the fingerprint if there is one.
func Patch(e lifecycle.Edit) []gcp.Request {
	body := fields.MergePatch(e.Live, e.Next, e.Changed()...)
	for name, value := range fields.Pick(e.Next, "name", "type", "fingerprint") {
		body[name] = value
	}
	return []gcp.Request{{Method: http.MethodPatch, Path: string(e.Ref), Body: body}}
}

// MaskedPatch is [Patch] for a method that clears or changes a field only if its updateMask names it.
func MaskedPatch(e lifecycle.Edit) []gcp.Request {
	request := Patch(e)[0]
	maps.Copy(request.Body, fields.Pick(e.Next, e.Changed()...))
	request.Query = map[string]string{"updateMask": strings.Join(e.Changed(), ",")}
	return []gcp.Request{request}
}

// Only limits an update to the objects that have its method. Any other is replaced.
func Only(has func(gcp.Ref) bool, update lifecycle.Update) lifecycle.Update {
	update.Judge = func(_ fields.Change, live, _ Object) lifecycle.Verdict {
		return lifecycle.Verdict{Replace: !has(API{}.Ref(live))}
	}
	return update
}

// Policy is the update of a reference to a security policy, which only its own method sets.
func Policy(method, field string) lifecycle.Update {
	return lifecycle.Update{Fields: field, Send: func(e lifecycle.Edit) []gcp.Request {
		return []gcp.Request{Post(e.Ref, method, fields.Merge(nil, Object{"securityPolicy": e.Next[field]}))}
	}}
}

// SetResourcePolicies removes before it adds, since a disk or a VM takes one schedule at a time.
func SetResourcePolicies(ref gcp.Ref, present, wanted any) (requests []gcp.Request) {
	call := func(method string, policies, but any) {
		for _, policy := range fields.Texts(policies) {
			if !slices.ContainsFunc(fields.Texts(but), func(other string) bool { return SameResource(policy, other) }) {
				requests = append(requests, Post(ref, method, Object{"resourcePolicies": []any{policy}}))
			}
		}
	}
	call("removeResourcePolicies", present, wanted)
	call("addResourcePolicies", wanted, present)
	return requests
}

// ResourcePolicies is the update of the schedules of a disk or a VM.
func ResourcePolicies() lifecycle.Update {
	return lifecycle.Update{Fields: "resourcePolicies", Send: func(e lifecycle.Edit) []gcp.Request {
		return SetResourcePolicies(e.Ref, e.Live["resourcePolicies"], e.Next["resourcePolicies"])
	}}
}

// Setter is an update by a custom method that takes the named fields of the object.
func Setter(method string, names ...string) lifecycle.Update {
	return lifecycle.Update{Fields: names[0], Send: func(e lifecycle.Edit) []gcp.Request {
		body := fields.Pick(e.Next, names...)
		if _, isList := e.Live[names[0]].([]any); isList && body[names[0]] == nil {
			body[names[0]] = []any{}
		}
		return []gcp.Request{Post(e.Ref, method, body)}
	}}
}

// Labels is the update of labels by setLabels.
func Labels() lifecycle.Update { return Setter("setLabels", "labels", "labelFingerprint") }

// Stopped returns an update for a VM that must be stopped first.
func Stopped(update lifecycle.Update) lifecycle.Update {
	update.Pause = StoppedVM
	return update
}

// StoppedVM is how a VM is stopped and started.
var StoppedVM = &lifecycle.Pause{
	What:     "the VM",
	IsPaused: func(live Object) bool { return live["status"] == "TERMINATED" },
	Stop: func(vm gcp.Ref, live Object) gcp.Request {
		if hasLocalSSD(live) { // GCP refuses the stop unless it is told what to do with them
			return Post(vm, "stop", nil, "discardLocalSsd", "true")
		}
		return Post(vm, "stop", nil)
	},
	Start: func(vm gcp.Ref, _ Object) gcp.Request { return Post(vm, "start", nil) },
	Loses: func(live Object) string {
		if hasLocalSSD(live) {
			return "the stop erases its Local SSDs"
		}
		return ""
	},
}

func hasLocalSSD(vm Object) bool { return fields.Find(vm, "disks", "type", "SCRATCH") != nil }
