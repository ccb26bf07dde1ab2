package gce

import (
	"context"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/inputs"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// Peerings are the conventions of the entries in a network's list of peerings.
var Peerings = mutation.Conventions{Name: "compute.peering", API: peeringAPI{}, Ownership: mutation.ByAbsence{}, Rules: Rules, NoURL: true}

type peeringAPI struct{ API }

func (peeringAPI) Get(ctx context.Context, get mutation.Getter, ref gcp.Ref) (Object, error) {
	network, list, name := ref.Split()
	holder, err := get(ctx, network)
	return fields.Find(holder, list, "name", name), err
}

func (peeringAPI) Insert(ref gcp.Ref, body Object) gcp.Request {
	return PostToParent(ref, "addPeering", Object{"networkPeering": body})
}

func (peeringAPI) Delete(ref gcp.Ref, _ Object) gcp.Request {
	return PostToParent(ref, "removePeering", Object{"name": ref.Name()})
}

func (peeringAPI) Check(inputs.Reader, Object) {}

// PostToParent returns a call of a custom method of the object's parent.
func PostToParent(ref gcp.Ref, method string, body Object) gcp.Request {
	parent, _, _ := ref.Split()
	return Post(parent, method, body)
}
