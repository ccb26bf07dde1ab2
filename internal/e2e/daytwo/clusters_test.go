package daytwo

import (
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

const clusterUpdate = "projects.locations.clusters.update"

func TestWhatGKEWouldFillInKeepsItsValue(t *testing.T) {
	d := slowly(t, `
		cluster:
			is: KubernetesCluster
			name: shop
			additional_settings:
				locations: [us-central1-a, us-central1-b]
				node_config: {machine_type: e2-small}
				release_channel: {channel: STABLE}
				shielded_nodes: {enabled: true}
				addons_config: {gce_persistent_disk_csi_driver_config: {enabled: true}}
		pool:
			is: KubernetesNodePool
			cluster_id: shop
			additional_settings: {locations: [us-central1-b], management: {auto_repair: true}, config: {disk_size_gb: 50}}`)
	d.install()
	d.edit(`{cluster: {additional_settings: null}, pool: {additional_settings: null}}`).installs()
}

func TestAnAddonThatIsLeftOutIsAsByDefault(t *testing.T) {
	d := slowly(t, `cluster: {is: KubernetesCluster, name: shop, additional_settings: {addons_config: {
		http_load_balancing: {disabled: true}, dns_cache_config: {enabled: true}, gce_persistent_disk_csi_driver_config: {enabled: true}}}}`)
	d.install()
	d.edit(`cluster: {additional_settings: {addons_config: {dns_cache_config: null}}}`).installs(clusterUpdate)
	d.edit(`cluster: {additional_settings: null}`).installs(clusterUpdate)
	d.expect(d.get("container#cluster", "shop")["addonsConfig"], "httpLoadBalancing", "{}", "dnsCacheConfig", "{}", "gcePersistentDiskCsiDriverConfig.enabled", "true")
}

func TestOnlyPartOfAPrivateClusterChangesInPlace(t *testing.T) {
	d := slowly(t, `cluster: {is: KubernetesCluster, name: shop, additional_settings: {private_cluster_config: {master_ipv4_cidr_block: 172.16.0.0/28}}}`)
	d.install()
	d.edit(`cluster: {additional_settings: {private_cluster_config: {enable_private_endpoint: true, master_global_access_config: {enabled: true}}}}`).
		installs(clusterUpdate, clusterUpdate)
	d.expect(d.get("container#cluster", "shop")["privateClusterConfig"], "enablePrivateEndpoint", "true", "masterGlobalAccessConfig.enabled", "true")
	d.edit(`cluster: {additional_settings: {private_cluster_config: {master_ipv4_cidr_block: 172.16.1.0/28}}}`).refuses("install blueprint.yaml", "--replace cluster")
}

func TestLosingNodesIsAnOutage(t *testing.T) {
	d := slowly(t, `
		cluster: {is: KubernetesCluster, name: shop}
		pool: {is: KubernetesNodePool, cluster_id: shop, additional_settings: {initial_node_count: 2, locations: [us-central1-a]}}`)
	d.install()
	d.edit(`pool: {additional_settings: {initial_node_count: 3, locations: [us-central1-a, us-central1-b]}}`).install("--deny", "outage")
	d.edit(`pool: {additional_settings: {initial_node_count: 1}}`).refuses("install blueprint.yaml --deny outage", "some of its nodes are deleted")
	d.edit(`pool: {additional_settings: {initial_node_count: 3, locations: [us-central1-b]}}`).refuses("install blueprint.yaml --deny outage", "its nodes in us-central1-a")
	d.edit(`{pool: null, cluster: {additional_settings: {initial_node_count: 3}}}`).install()
	d.edit(`cluster: {additional_settings: null}`).refuses("install blueprint.yaml --deny outage", "some of its nodes are deleted")
}

func TestASettingSaysWhatItOverrides(t *testing.T) {
	d := slowly(t, `cluster: {is: KubernetesCluster, name: shop, additional_settings: {monitoring_service: monitoring.googleapis.com/kubernetes}}`)
	d.install()
	d.edit(`quiet: {is: KubernetesClusterMonitoring, links: [depends_on cluster]}`)
	e2e.Says(t, d.Run("plan", blueprintFile).Output(), "the cluster has monitoring.googleapis.com/kubernetes now", "cluster sets monitoringService too")
	d.edit(`cluster: {ignore_changes: [monitoringService]}`).install()
}

func TestAPoolsConfigIsDroppedEntryByEntry(t *testing.T) {
	d := slowly(t, `
		cluster: {is: KubernetesCluster, name: shop}
		pool: {is: KubernetesNodePool, name: pool, cluster_id: shop, additional_settings: {config: {machine_type: e2-small, labels: {a: b}, resource_labels: {c: d}}}}`)
	d.install()
	const pool = "/container/v1/projects/day-two/locations/us-central1-a/clusters/shop/nodePools/pool"
	d.API("PUT", pool, `{"labels": {"labels": {"a": "b", "theirs": "yes"}}}`)
	if shown := d.edit(`pool: {additional_settings: null}`).plans("update pool")["pool"].Fields; len(shown) != 2 {
		t.Errorf("the plan should show the two labels: %+v", shown)
	}
	d.install()
	d.expect(d.API("GET", pool, nil), "config.labels", `{"theirs":"yes"}`, "config.machineType", "e2-small")
}

func TestASettingThatNeverArrivedIsNotSentOverTheNext(t *testing.T) {
	d := slowly(t, `{cluster: {is: KubernetesCluster, name: shop}, abac: {is: KubernetesClusterlegacyAbac, cluster_id: shop, enabled: true}}`)
	d.install()
	d.edit(`abac: {enabled: false}`).killAt("hold-before,n=1,call=setLegacyAbac", "install", blueprintFile)
	d.edit(`abac: {enabled: true}`).installs()
}
