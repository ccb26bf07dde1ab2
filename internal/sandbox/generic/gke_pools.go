package generic

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func init() {
	conducts[poolSchema] = conduct{
		ids: gkeNames, prepare: preparePool, operation: linkGKEOperation,
		view: func(_ service, key string, body object) { body["selfLink"] = gkeLink(nameOf(key)) },
		defaults: parse(`{
			"config": {
				"machineType": "e2-medium", "diskSizeGb": 100, "diskType": "pd-balanced", "imageType": "COS_CONTAINERD", "serviceAccount": "default",
				"metadata": {"disable-legacy-endpoints": "true"}, "resourceLabels": {"goog-gke-node-pool-provisioning-model": "on-demand"}
			},
			"maxPodsConstraint": {"maxPodsPerNode": "110"}, "podIpv4CidrSize": 24, "upgradeSettings": {"strategy": "SURGE"}}`),
	}
	maps.Copy(methods, map[string]method{
		"container.nodePools.update":         setter(updatePool),
		"container.nodePools.setAutoscaling": setField("UPDATE_CLUSTER", "autoscaling"),
		"container.nodePools.setManagement":  setField("SET_NODE_POOL_MANAGEMENT", "management"),
		"container.nodePools.setSize": setter(func(c *call, _ string, body object) error {
			c.operationType, body.Ensure(private)["size"] = "SET_NODE_POOL_SIZE", c.Body.Int("nodeCount")
			return c.Body.Check(c.Body.Int("nodeCount") >= 0, "nodeCount", "It cannot be negative.")
		}),
	})
}

var nodeScopes = []string{"devstorage.read_only", "logging.write", "monitoring", "service.management.readonly", "servicecontrol", "trace.append"}

func preparePool(c *call, key string, body, old object) error {
	cluster, config := c.read(parentOf(key)), body.Obj("config") // A cluster that is being created is not yet stored.
	if old == nil {
		body.Fill(object{"locations": cluster["locations"], private: object{"size": body.Int("initialNodeCount")}})
		if !body.Has("management") {
			body["management"] = object{"autoRepair": true, "autoUpgrade": true}
		}
		if body.Obj("upgradeSettings").Count("maxSurge", "maxUnavailable", "blueGreenSettings") == 0 {
			body.Obj("upgradeSettings")["maxSurge"] = 1
		}
		if !config.Has("oauthScopes") {
			for _, scope := range nodeScopes {
				config["oauthScopes"] = append(config.List("oauthScopes"), "https://www.googleapis.com/auth/"+scope)
			}
		}
		if account := config.Str("serviceAccount"); AccountLags(c.Cloud, account) {
			return invalid("Service account \"%s\" does not exist.", account)
		}
	}
	if body.Bool("autoscaling.enabled") {
		body.Obj("autoscaling").Fill(object{"locationPolicy": "BALANCED"})
	}
	master := cmp.Or(cluster.Str("currentMasterVersion"), body.Str("version"))
	version, err := gkeVersion(body.Str("version"), master)
	body["version"], config["imageType"] = version, strings.ToUpper(config.Str("imageType"))
	return cmp.Or(
		err, c.checkZones(key, body),
		body.Check(cluster == nil || slices.Compare(numbersIn(version), numbersIn(master)) <= 0, "version", "Nodes cannot be newer than the control plane."),
		body.Check(body.Int("autoscaling.minNodeCount") <= body.Int("autoscaling.maxNodeCount"), "autoscaling.minNodeCount", "It cannot exceed the maximum."),
	)
}

func updatePool(c *call, _ string, body object) error {
	c.operationType = "UPGRADE_NODES"
	sent, config := c.Body.Clone(), body.Obj("config")
	sent.CopyFrom(nil, "name", "projectId", "zone", "clusterId", "nodePoolId", "etag")
	for name, value := range sent {
		switch wrapped := map[string]string{"labels": "labels", "resourceLabels": "labels", "tags": "tags", "taints": "taints"}[name]; {
		case value == nil || value == "":
		case wrapped != "":
			config[name] = core.AsObject(value)[wrapped]
		case name == "nodeVersion":
			body["version"] = value
		case name == "diskSizeGb":
			config[name] = sent.Int(name)
		case fieldAt(poolSchema, "config."+name).Type != "":
			config[name] = value
		case fieldAt(poolSchema, name).Type != "":
			body[name] = value
		default:
			return core.Unimplemented(c.Method.ID + " with " + name)
		}
	}
	return nil
}
