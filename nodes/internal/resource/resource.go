// Package resource holds the node type that stands for an object of any API.
package resource

import (
	"context"

	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/plugin"
)

type object = lifecycle.Object

// Type returns cloudify.nodes.gcp.Resource.
func Type() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "resource", Kind: lifecycle.Kind{Conventions: gce.Resources}, KindFor: kindFor,
		Locate: locate, Body: body, Finish: finish,
		Import: []importer.Kind{{NodeType: "Resource", Any: true, Describe: describe}},
		Attributes: func(s *lifecycle.Spec, live object) object {
			hideSensitive(s, live)
			return nil
		},
		Check: generic.Check,
	}
}

// kindOf returns the node's kind, or nil if it has none that is supported.
func kindOf(s *lifecycle.Spec) *apikind.Kind {
	if k, err := apikind.Find(s.String("kind")); err == nil && k.Refusal == "" {
		return k
	}
	return nil
}

func kindFor(s *lifecycle.Spec) lifecycle.Kind {
	k := kindOf(s)
	if k == nil {
		return lifecycle.Kind{Conventions: gce.Resources}
	}
	api := generic.API{Kind: k, Parameters: parameters(s, k), SendsName: givenName(s, k) != "", Mask: mask(s, k)}
	replacing := paths(s, k, "replace_on_change")
	kind := api.Lifecycle(api.Conventions(), judge(k, replacing))
	kind.LosesData, kind.Unasked = generic.LosesData, func(paths []string) string { return refuseUnasked(s, paths, replacing) }
	kind.Adjust = func(_ context.Context, s *lifecycle.Spec, _ lifecycle.Cloud, _, live object) error {
		hideSensitive(s, live) // a plan shows what has drifted
		return nil
	}
	if k.SetLabels != nil {
		kind.Updates = append([]lifecycle.Update{gce.Labels()}, kind.Updates...)
	}
	return kind
}

func finish(_ context.Context, r *lifecycle.Run) error {
	if r.Environment.Rehearsal {
		r.Host.Log(plugin.LevelWarning, "checked for shape only: GCP may refuse what the sandbox accepts for "+r.String("kind"))
	}
	return generic.FailIfBroken(r)
}
