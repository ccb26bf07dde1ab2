package nodes

import (
	"cmp"
	"net/http"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func peering() *lifecycle.Type {
	return &lifecycle.Type{
		Module:  "compute.peering",
		Aliases: map[string]string{"compute.network.add_peering": "create", "compute.network.remove_peering": "delete"},
		Locate: func(s *lifecycle.Spec) gcp.Ref {
			s.Require("network")
			return cmp.Or(gcp.ParseRef(s.Reference(s.Text("network"), s.Global(), "networks")), fields.Unknown).Child("peerings", s.Name())
		},
		Body: func(s *lifecycle.Spec, ref gcp.Ref) any {
			s.Require("peerNetwork:network")
			own, _, name := ref.Split()
			peer := s.Reference(s.Text("peerNetwork"), s.Global(), "networks")
			s.Exclude(own.URL(), peer)
			if !s.Bool("autoCreateRoutes", true) {
				s.Errorf("autoCreateRoutes", "GCP accepts a peering only with autoCreateRoutes: true")
			}
			return &compute.NetworkPeering{Name: name, Network: peer, ExchangeSubnetRoutes: true}
		},
		Kind: lifecycle.Kind{
			Keyed: true, Nested: true, Serves: true,
			Insert: func(ref gcp.Ref, body object) gcp.Request {
				return onNetwork(ref, "addPeering", object{"networkPeering": body})
			},
			Delete: func(ref gcp.Ref, _ object) gcp.Request {
				return onNetwork(ref, "removePeering", object{"name": ref.Name()})
			},
			Updates: []lifecycle.Update{{
				Fields: []string{"importCustomRoutes", "exportCustomRoutes", "stackType"},
				Send:   updatePeering,
			}},
		},
	}
}

func updatePeering(e lifecycle.Edit) []gcp.Request {
	changed := fields.Merge(object{"importCustomRoutes": false, "exportCustomRoutes": false},
		fields.Pick(e.Next, "name", "importCustomRoutes", "exportCustomRoutes", "stackType"))
	request := onNetwork(e.Ref, "updatePeering", object{"networkPeering": changed})
	request.Method = http.MethodPatch
	return one(request)
}

func onNetwork(peering gcp.Ref, method string, body object) gcp.Request {
	network, _, _ := peering.Split()
	return lifecycle.Post(network, method, body)
}
