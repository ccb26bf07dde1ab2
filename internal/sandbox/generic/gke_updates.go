package generic

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func init() {
	maps.Copy(methods, map[string]method{
		"container.clusters.update":        updateCluster,
		"container.clusters.setMonitoring": setField("UPDATE_CLUSTER", "monitoringService"),
		"container.clusters.setLogging":    setField("UPDATE_CLUSTER", "loggingService"),
		"container.clusters.setLocations":  setField("UPDATE_CLUSTER", "locations"),
		"container.clusters.setAddons": setter(func(c *call, _ string, body object) error {
			maps.Copy(body.Ensure("addonsConfig"), c.Body.Obj("addonsConfig"))
			return c.Body.Require("addonsConfig")
		}),
		"container.clusters.setLegacyAbac": setter(func(c *call, _ string, body object) error {
			body["legacyAbac"] = object{"enabled": c.Body.Bool("enabled")}
			return nil
		}),
		"container.clusters.setNetworkPolicy": setter(func(c *call, _ string, body object) error {
			c.operationType, body["networkPolicy"] = "SET_NETWORK_POLICY", c.Body["networkPolicy"]
			return cmp.Or(c.Body.Require("networkPolicy"), need(!body.Bool("networkPolicy.enabled") || !body.Bool(policyAddonOff),
				"The network policy addon must be enabled before updating the nodes."))
		}),
		"container.clusters.setResourceLabels": setter(func(c *call, _ string, body object) error {
			c.operationType, body["resourceLabels"] = "SET_LABELS", c.Body["resourceLabels"]
			return need(c.Body.Str("labelFingerprint") == "" || c.Body["labelFingerprint"] == body["labelFingerprint"], "Labels could not be set due to fingerprint mismatch.")
		}),
		"container.clusters.setMaintenancePolicy": setter(func(c *call, _ string, body object) error {
			sent, stored := c.Body.Str("maintenancePolicy.resourceVersion"), body.Str("maintenancePolicy.resourceVersion")
			c.operationType, body["maintenancePolicy"] = "SET_MAINTENANCE_POLICY", c.Body["maintenancePolicy"]
			return need(sent == "" || sent == stored, "The maintenance policy's resourceVersion is out of date.")
		}),
	})
}

const policyAddonOff = "addonsConfig.networkPolicyConfig.disabled"

// setField gives a method whose request holds one field of the object.
func setField(operationType, field string) method {
	return setter(func(c *call, _ string, body object) error {
		c.operationType, body[field] = operationType, c.Body[field]
		return c.Body.Require(field)
	})
}

// desiredPaths say where a change goes, if not to the field of its own name in the cluster or its networkConfig.
var desiredPaths = map[string]string{
	"desiredClusterAutoscaling": "autoscaling", "desiredStackType": "ipAllocationPolicy.stackType", "desiredK8sBetaApis": "enableK8sBetaApis",
	"desiredNodePoolAutoscaling": "autoscaling", "desiredNodeVersion": "version", "desiredImageType": "config.imageType",
	"desiredEnablePrivateEndpoint": "privateClusterConfig.enablePrivateEndpoint",
}

func updateCluster(c *call) (any, error) {
	update := c.Body.Obj("update").Clone()
	update.Prune()
	pool := update.Str("desiredNodePoolId")
	maps.DeleteFunc(update, func(name string, value any) bool { return value == "" || name == "desiredNodePoolId" || name == "etag" })
	changes := slices.Sorted(maps.Keys(update))
	together := len(changes) == 2 && strings.HasPrefix(changes[0], "desiredLogging") && strings.HasPrefix(changes[1], "desiredMonitoring")
	if len(changes) != 1 && !together {
		return nil, invalid("Exactly one field must be updated at a time, not %v.", changes)
	}
	c.operationType = "UPDATE_CLUSTER"
	if slices.Contains([]string{"desiredNodePoolAutoscaling", "desiredNodeVersion", "desiredImageType"}, changes[0]) {
		r, err := c.existing()
		if err != nil {
			return nil, err
		}
		if pools := c.Paths(keyBelow + r.Path); pool == "" && len(pools) == 1 {
			pool = idOf(pools[0])
		} else if pool == "" {
			return nil, invalid("The update needs a desiredNodePoolId.")
		}
		c.collection, c.named = c.below("nodePools").collection, r.Path+"/nodePools/"+pool
	}
	return setter(func(c *call, _ string, body object) error {
		for _, name := range changes {
			if err := c.setDesired(body, name, update[name]); err != nil {
				return err
			}
		}
		return nil
	})(c)
}

func (c *call) setDesired(body object, name string, value any) (err error) {
	field := strings.TrimPrefix(name, "desired")
	field = strings.ToLower(field[:1]) + field[1:]
	switch {
	case field == "addonsConfig": // Those that it leaves out stay as they are.
		maps.Copy(body.Ensure(field), core.AsObject(value))
		return need(!body.Bool("networkPolicy.enabled") || !body.Bool(policyAddonOff), "Network policy must be turned off on the nodes before its addon.")
	case field == "privateClusterConfig": // Only this of it can change.
		body.Ensure(field).CopyFrom(core.AsObject(value), "masterGlobalAccessConfig")
	case field == "masterVersion":
		c.operationType = "UPGRADE_MASTER"
		body["currentMasterVersion"], err = gkeVersion(fmt.Sprint(value), defaultGKEVersion)
	case desiredPaths[name] != "":
		setPath(body, strings.Split(desiredPaths[name], "."), value)
	case fieldAt(clusterSchema, field).Type != "":
		body[field] = value
	case fieldAt(clusterSchema, "networkConfig."+field).Type != "":
		body.Ensure("networkConfig")[field] = value
	default:
		return core.Unimplemented(c.Method.ID + " with " + name)
	}
	return err
}
