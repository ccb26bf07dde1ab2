package compute

import (
	"cmp"
	"net/http"
	"slices"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func peering() *lifecycle.Type {
	return &lifecycle.Type{
		Module:  "compute.peering",
		Aliases: map[string]string{"compute.network.add_peering": "create", "compute.network.remove_peering": "delete"},
		Locate: func(s *lifecycle.Spec) gcp.Ref {
			s.Require("network")
			return cmp.Or(gcp.ParseRef(gce.Reference(s, s.Text("network"), gce.Global(s), "networks")), fields.Unknown).Child("peerings", gce.Name(s))
		},
		Body: func(s *lifecycle.Spec, ref gcp.Ref) any {
			s.RequireUnlessSet("peerNetwork", "network")
			own, _, name := ref.Split()
			peer := gce.Reference(s, s.Text("peerNetwork"), gce.Global(s), "networks")
			s.Exclude(own.URL(), peer)
			if !s.Bool("autoCreateRoutes", true) {
				s.Errorf("autoCreateRoutes", "GCP accepts a peering only with autoCreateRoutes: true")
			}
			return &compute.NetworkPeering{Name: name, Network: peer, ExchangeSubnetRoutes: true}
		},
		Kind: lifecycle.Kind{
			Conventions: gce.Peerings,
			Serves:      true,
			Immutable:   "name network autoCreateRoutes exchangeSubnetRoutes importSubnetRoutesWithPublicIp exportSubnetRoutesWithPublicIp",
			Updates: []lifecycle.Update{{
				Fields: "importCustomRoutes exportCustomRoutes stackType updateStrategy",
				Send:   updatePeering,
			}},
		},
		Import: []importer.Kind{{
			NodeType: "VPCNetworkPeering", Children: importer.ReadPeerings, Model: compute.NetworkPeering{}, Describe: importPeering,
		}},
	}
}

func updatePeering(e lifecycle.Edit) []gcp.Request {
	changed := fields.Merge(object{"importCustomRoutes": false, "exportCustomRoutes": false},
		fields.Pick(e.Next, "name", "importCustomRoutes", "exportCustomRoutes", "stackType", "updateStrategy"))
	if slices.Contains(e.Changed(), "stackType") && changed["stackType"] == nil {
		changed["stackType"] = "IPV4_ONLY"
	}
	request := gce.PostToParent(e.Ref, "updatePeering", object{"networkPeering": changed})
	request.Method = http.MethodPatch
	return one(request)
}

func importPeering(d *importer.Describer) {
	own, _, _ := d.Ref.Split()
	d.Omit("autoCreateRoutes") // it is exchangeSubnetRoutes by its older name
	d.Set("network", d.Tidy("network", own.URL()))
	d.Copy("peerNetwork", "network")
}
