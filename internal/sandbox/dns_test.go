package sandbox_test

import "testing"

func TestRoutingPolicies(t *testing.T) {
	app, geo := `"name":"app.z.","type":"A"`, `"geo":{"items":[{"location":"us-east1","rrdatas":["192.0.2.9"]}]}`
	alias := `{"name":"app.z.","type":"CNAME","rrdatas":["edge.example."]}`
	startCorrupting(t).run(`
		POST managedZones {"name":"z","dnsName":"z."}
		POST managedZones/z/rrsets {` + app + `,"rrdatas":["192.0.2.1"],"routingPolicy":{` + geo + `}} => 400 invalid
		POST managedZones/z/rrsets {` + app + `,"routingPolicy":{` + geo + `,"wrr":{}}} => 400 invalid
		POST managedZones/z/rrsets {` + app + `,"routingPolicy":{"wrr":{}}} => 400 required
		POST managedZones/z/rrsets {` + app + `,"routingPolicy":{"wrr":{"items":[{"weight":1,"rrdatas":["text"]}]}}} => 400 invalid
		POST managedZones/z/rrsets {` + app + `,"routingPolicy":{` + geo + `}} => routingPolicy.geo.kind=dns#rRSetRoutingPolicyGeoPolicy
		POST managedZones/z/changes {"additions":[` + alias + `]} => 400 cnameResourceRecordSetConflict
		POST managedZones/z/changes {"deletions":[{` + app + `,"routingPolicy":{` + geo + `}}],"additions":[` + alias + `]}`)
}

func TestDNSSECAndPolicies(t *testing.T) {
	policies := "/dns/v1/projects/demo/policies"
	networks := `"networks":[{"networkUrl":"http://127.0.0.1:1/compute/v1/projects/demo/global/networks/default"}]`
	startCorrupting(t).run(`
		POST managedZones {"name":"z","dnsName":"z.","visibility":"private","dnssecConfig":{"state":"on"}} => 400 invalid
		POST managedZones {"name":"z","dnsName":"z.","dnssecConfig":{"state":"on"}} => dnssecConfig.kind=dns#managedZoneDnsSecConfig; dnssecConfig.defaultKeySpecs.#=2
		PATCH managedZones/z {"dnssecConfig":{"nonExistence":"nsec"}} => 400 immutableField
		PATCH managedZones/z {"dnssecConfig":{"state":"off"}}
		PATCH managedZones/z {"dnssecConfig":{"state":"on","nonExistence":"nsec"}}

		POST ` + policies + ` {"name":"a",` + networks + `} => networks.0.kind=dns#policyNetwork;
			networks.0.networkUrl=` + links + `global/networks/default
		POST ` + policies + ` {"name":"b",` + networks + `} => 400 invalid
		DELETE ` + policies + `/a => 400 inUse
		PATCH ` + policies + `/a {"networks":null}
		DELETE ` + policies + `/a`)
}
