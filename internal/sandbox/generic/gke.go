package generic

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

const (
	clusterSchema = "container.Cluster"
	poolSchema    = "container.NodePool"
)

func init() {
	conducts[clusterSchema] = conduct{
		ids: gkeNames, prepare: prepareCluster, view: viewCluster, apply: applyCluster, operation: linkGKEOperation,
		defaults: parse(`{
			"addonsConfig": {"gcePersistentDiskCsiDriverConfig": {}, "kubernetesDashboard": {}, "networkPolicyConfig": {}},
			"autoscaling": {"autoscalingProfile": "BALANCED"}, "databaseEncryption": {"state": "DECRYPTED"}, "legacyAbac": {}, "masterAuth": {},
			"defaultMaxPodsConstraint": {"maxPodsPerNode": "110"}, "releaseChannel": {}, "maintenancePolicy": {},
			"ipAllocationPolicy": {"stackType": "IPV4"},
			"loggingService": "logging.googleapis.com/kubernetes", "monitoringService": "monitoring.googleapis.com/kubernetes"}`),
	}
}

var (
	gkeNames = lazy.Compile(`^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$`)
	// newClusters fill a new cluster only, since an update that turns one off leaves an empty message.
	newClusters = parse(`{
		"addonsConfig": {"gcePersistentDiskCsiDriverConfig": {"enabled": true}, "kubernetesDashboard": {"disabled": true}, "networkPolicyConfig": {"disabled": true}},
		"shieldedNodes": {"enabled": true}, "releaseChannel": {"channel": "REGULAR"},
		"loggingConfig": {"componentConfig": {"enableComponents": ["SYSTEM_COMPONENTS", "WORKLOADS"]}}}`)
)

// gkeVersion completes a version or an alias. The sandbox offers every version.
func gkeVersion(version, otherwise string) (string, error) {
	switch n := len(numbersIn(version)); {
	case version == "" || version == "-":
		return otherwise, nil
	case version == "latest":
		return "1.36.1-gke.1000", nil
	case strings.HasPrefix(version, "1.") && n >= 2 && n <= 4:
		return version + []string{".1-gke.1000", "-gke.1000", ""}[n-2], nil
	}
	return "", invalid("The version '%s' is unsupported.", version)
}

const defaultGKEVersion = "1.35.1-gke.1000"

// regionOf gives a location's region, which for a region is itself.
func regionOf(location string) string {
	if strings.Count(location, "-") == 2 {
		return location[:strings.LastIndex(location, "-")]
	}
	return location
}

func (c *call) checkZones(key string, body object) error {
	zones := c.compute().Zones(regionOf(segmentsOf(key)[3]))
	foreign := slices.ContainsFunc(body.Strings("locations"), func(zone string) bool { return !slices.Contains(zones, zone) })
	return body.Check(zones != nil && !foreign, "locations", "They must be zones of the cluster's region.")
}

func prepareCluster(c *call, key string, body, old object) error {
	if old == nil {
		if err := c.newCluster(key, body); err != nil {
			return err
		}
	}
	body.Obj("ipAllocationPolicy")["useIpAliases"] = !body.Bool("ipAllocationPolicy.useRoutes")
	body["labelFingerprint"] = core.StableID(string(core.Encode(body["resourceLabels"])))
	body.Obj("maintenancePolicy")["resourceVersion"] = core.StableID(string(core.Encode(body.Get("maintenancePolicy.window"))))
	c.normalize(body)
	for _, api := range []string{"logging", "monitoring"} {
		field := api + "Service"
		if body[field] != "none" && body[field] != api+hostSuffix+"/kubernetes" {
			return core.Invalid(field, body[field], "Must be none or "+api+hostSuffix+"/kubernetes.")
		}
	}
	pool := body.Str("workloadIdentityConfig.workloadPool")
	return cmp.Or(
		c.checkZones(key, body), core.CheckLabels(body.Obj("resourceLabels")),
		body.Check(pool == "" || pool == c.Project()+".svc.id.goog", "workloadIdentityConfig.workloadPool", "Must be PROJECT.svc.id.goog."),
	)
}

func (c *call) newCluster(key string, body object) error {
	location, sent := segmentsOf(key)[3], c.sentObject(c.Body)
	zones := c.compute().Zones(location)
	if zones == nil {
		zones = []string{location}
	}
	for name, value := range newClusters {
		if name != "addonsConfig" && !sent.Has(name) {
			delete(body, name)
			body.Fill(object{name: value})
		}
	}
	for name, value := range newClusters.Obj("addonsConfig") {
		if !sent.Has("addonsConfig."+name) && (name != "networkPolicyConfig" || !body.Bool("networkPolicy.enabled")) {
			body.Obj("addonsConfig").CopyFrom(object{name: value}, name)
		}
	}
	pods := cmp.Or(body.Str("ipAllocationPolicy.clusterIpv4CidrBlock"), body.Str("clusterIpv4Cidr"), "/14")
	if strings.HasPrefix(pods, "/") {
		pods = "10.92.0.0" + pods
	}
	services := cmp.Or(body.Str("ipAllocationPolicy.servicesIpv4CidrBlock"), "34.118.224.0/20")
	version, err := gkeVersion(body.Str("initialClusterVersion"), defaultGKEVersion)
	body.Fill(object{"locations": core.AsList(zones[:min(3, len(zones))])})
	body.Merge(object{
		"initialClusterVersion": version, "currentMasterVersion": version, "zone": location, "endpoint": madeUpAddress("198.19", key),
		"clusterIpv4Cidr": pods, "servicesIpv4Cidr": services, "masterAuth": object{"clusterCaCertificate": base64.StdEncoding.EncodeToString([]byte("sandbox"))},
		"ipAllocationPolicy": object{"clusterIpv4Cidr": pods, "clusterIpv4CidrBlock": pods, "servicesIpv4Cidr": services, "servicesIpv4CidrBlock": services},
	})
	if err := cmp.Or(err, c.checkZones(key, body)); err != nil {
		return err
	}
	pools := body.Objects("nodePools")
	if pools == nil {
		pools = []object{{"name": "default-pool", "initialNodeCount": body["initialNodeCount"], "config": body["nodeConfig"]}}
	} else if body.Count("initialNodeCount", "nodeConfig") > 0 {
		return invalid("It's invalid to specify both Cluster.initial_node_count or Cluster.node_config, and a node pool.")
	}
	body.CopyFrom(nil, "nodePools", "nodeConfig")
	if err := c.attachCluster(regionOf(location), body); err != nil {
		return err
	}
	for _, pool := range pools {
		pool.Fill(object{"locations": body["locations"], "version": version})
		if _, err := c.addChild(key, "nodePools", pool.Str("name"), pool); err != nil {
			return err
		}
	}
	return nil
}

// attachCluster finds the network and the subnetwork, which then cannot be deleted.
func (c *call) attachCluster(region string, body object) error {
	network, ready := c.findNetwork(c.Project(), cmp.Or(body.Str("network"), "default"))
	if !ready {
		return invalid("Network '%s' does not exist.", network)
	}
	subnet, ready := c.findInCompute("projects/"+c.Project()+"/regions/"+region+"/subnetworks", cmp.Or(body.Str("subnetwork"), idOf(network)))
	if body.Bool("ipAllocationPolicy.createSubnetwork") {
		return core.Unimplemented("a cluster that creates its subnetwork")
	} else if !ready || !strings.HasSuffix(c.read(subnet).Str("network"), "/"+network) || !strings.Contains(subnet, "/"+region+"/") {
		return invalid("Network '%s' has no subnetwork '%s' in %s.", idOf(network), idOf(subnet), region)
	}
	body.Merge(object{"network": idOf(network), "subnetwork": idOf(subnet), "networkConfig": object{"network": network, "subnetwork": subnet}})
	c.uses = []string{network, subnet}
	return nil
}

func viewCluster(s service, key string, body object) {
	body["selfLink"] = gkeLink(nameOf(key))
	nodes := 0
	for i, path := range s.Paths(keyBelow + key) {
		stored, pool := s.read(path), s.show(s.Lookup(path), poolSchema)
		if i == 0 {
			body["nodeConfig"], body["currentNodeVersion"], body["nodePools"] = pool["config"], pool["version"], nil
		}
		body["nodePools"] = append(body.List("nodePools"), pool)
		nodes += stored.Int(private+".size") * len(pool.List("locations"))
	}
	if nodes > 0 {
		body["currentNodeCount"] = nodes
	}
}

// gkeLink uses the older path for what is in a zone.
func gkeLink(name string) string {
	if location := strings.Split(name, "/")[3]; regionOf(location) != location {
		name = strings.Replace(name, "/locations/", "/zones/", 1)
	}
	return "https://container.googleapis.com/v1/" + name
}

func linkGKEOperation(_ *call, key string, w *core.Work, body object) {
	body["selfLink"], body["targetLink"] = gkeLink(numbered(key)), gkeLink(numbered(w.Target))
}

// applyCluster moves the pools with the cluster's zones.
func applyCluster(s service, w *core.Work) error {
	if w.Verb == verbUpdate && !core.Equal(w.Body["locations"], s.read(w.Target)["locations"]) {
		for _, pool := range s.All(keyBelow + w.Target) {
			s.rewrite(pool, func(body object) { body.CopyFrom(w.Body, "locations") })
		}
	}
	return s.apply(w, clusterSchema)
}
