package compute

import (
	"regexp"
	"slices"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/generic"
)

var _ generic.Compute = service{}

// producerNetwork matches the network of Google's own that private service access peers with.
var producerNetwork = regexp.MustCompile(`-tp/global/networks/servicenetworking$`)

func (service) Zones(region string) []string { return zonesOf(region) }

func (s service) SetProducerPeering(network string, on bool) error {
	return s.change(network, func(p *pendingResource) error {
		peerings := slices.DeleteFunc(p.body.Objects("peerings"), func(peering object) bool { return peering["name"] == generic.ProducerPeering })
		if on {
			peerings = append(peerings, object{
				"name": generic.ProducerPeering, "network": link("projects/p" + core.StableID(network) + "-tp/global/networks/servicenetworking"),
				"stateDetails": "[" + timestamp(time.Now()) + "]: ", "stackType": "IPV4_ONLY", "autoCreateRoutes": true, "exchangeSubnetRoutes": true,
				"exportCustomRoutes": false, "importCustomRoutes": false, "exportSubnetRoutesWithPublicIp": false, "importSubnetRoutesWithPublicIp": false,
			})
		}
		p.body["peerings"] = core.AsList(peerings)
		return nil
	})
}
