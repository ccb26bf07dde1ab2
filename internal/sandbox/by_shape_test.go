package sandbox_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

// A kind with rules of its own refuses a bare name. Every other goes through its whole life.
func TestEveryComputeCollectionIsServed(t *testing.T) {
	t.Parallel()
	c, all, lived := open(t, sandbox.Options{}), creatable(), 0
	place := strings.NewReplacer("projects/*", "projects/demo", "regions/*/", region, "zones/*/", zone)
	for _, shape := range slices.Sorted(maps.Keys(all)) {
		k, collection := all[shape], strings.TrimSuffix(place.Replace(shape), "/*")
		if k["delete"] == nil || !strings.HasPrefix(shape, "/compute/v1/projects/") || strings.Contains(collection, "*") {
			continue
		}
		made := c.await(c.send(http.MethodPost, collection+"?initialNodeCount=1", `{"name":"one"}`))
		if made.status == http.StatusNotImplemented {
			t.Errorf("%s is not served", k["create"].ID)
		}
		if made.outcome() != "ok" {
			continue
		}
		lived++
		path, fields := collection+"/one", apispec.Fields(k["get"].Response)
		script := "GET " + collection + " => items.0.selfLink=https://www.googleapis.com" + path + "\n"
		if k["list"] == nil || strings.HasSuffix(collection, "/networks") { // The default network comes first.
			script = ""
		}
		if k["setLabels"] != nil && fields["labelFingerprint"].Type != "" {
			script += "POST " + path + `/setLabels {"labels":{"a":"b"},"labelFingerprint":"<` + path + ` labelFingerprint>"}` + "\nGET " + path + " => labels.a=b\n"
		}
		c.run(script + k["delete"].HTTPMethod + " " + path + strings.TrimPrefix(shapeOf(k["delete"]), shape) + "\nGET " + path + " => 404 notFound")
	}
	if t.Logf("%d collections need no more than a name", lived); lived < 30 {
		t.Errorf("only %d collections could be created", lived)
	}
}

func TestComputeKindsServedByShape(t *testing.T) {
	t.Parallel()
	c := startCorrupting(t)
	c.run(`
		POST global/firewallPolicies {"name":"p","description":"a"} => targetLink=` + links + `global/firewallPolicies/p
		PATCH global/firewallPolicies/p {"description":"b","fingerprint":"c3RhbGU="} => 412 conditionNotMet
		PATCH global/firewallPolicies/p {"description":"b","fingerprint":"<global/firewallPolicies/p fingerprint>"}
		GET global/firewallPolicies/p => description=b; kind=compute#firewallPolicy
		POST global/firewallPolicies/p/addRule {} => 501 notImplemented; error.message=The sandbox does not implement compute.networkFirewallPolicies.addRule.
		POST ` + region + `targetVpnGateways {"name":"g","network":"global/networks/default"}
		POST ` + region + `addresses {"name":"a"}
		POST ` + region + `forwardingRules {"name":"esp","IPProtocol":"ESP","IPAddress":"` + region + `addresses/a","target":"` + region + `targetVpnGateways/g"}
		POST ` + region + `forwardingRules {"name":"ike","IPProtocol":"UDP","portRange":"500","IPAddress":"` + region + `addresses/a","target":"` + region + `targetVpnGateways/g"}
		POST ` + region + `forwardingRules {"name":"nat","IPProtocol":"UDP","portRange":"4500","IPAddress":"` + region + `addresses/a","target":"` + region + `targetVpnGateways/g"}
		POST ` + region + `vpnTunnels {"name":"t","targetVpnGateway":"` + region + `targetVpnGateways/g","sharedSecret":"s"} => 400 required
		POST ` + region + `vpnTunnels {"name":"t","targetVpnGateway":"` + region + `targetVpnGateways/g","sharedSecret":"s","peerIp":"192.0.2.1"}
		GET ` + region + `vpnTunnels/t => sharedSecret=*************; peerIp=192.0.2.1
		DELETE ` + region + `targetVpnGateways/g => 400 resourceInUseByAnotherResource`)
}

func TestDNSAndStorageKindsServedByShape(t *testing.T) {
	t.Parallel()
	const policies = "/dns/v1/projects/demo/responsePolicies"
	c := start(t, sandbox.Options{})
	c.run(`
		POST ` + policies + `/p/rules {"ruleName":"r"} => 404 notFound
		POST ` + policies + ` {"responsePolicyName":"p"} => kind=dns#responsePolicy
		POST ` + policies + ` {"responsePolicyName":"p"} => 409 alreadyExists
		POST ` + policies + `/p/rules {"ruleName":"r","dnsName":"a.example."}
		PATCH ` + policies + `/p/rules/r {"behavior":"bypassResponsePolicy"} => responsePolicyRule.dnsName=a.example.
		GET ` + policies + `/p/rules => responsePolicyRules.0.behavior=bypassResponsePolicy
		DELETE ` + policies + `/p/rules/r
		DELETE ` + policies + `/p
		POST /storage/v1/b?project=demo {"name":"some.bucket"}
		POST /storage/v1/b/some.bucket/managedFolders {"name":"a/b/"} => bucket=some.bucket
		GET /storage/v1/b/some.bucket/managedFolders/a%2Fb%2F => name=a/b/
		POST /storage/v1/b/some.bucket/notificationConfigs {"topic":"t"} => kind=storage#notification
		GET /storage/v1/b/no.bucket/notificationConfigs => 404 notFound
		DELETE /storage/v1/b/some.bucket`)
	c.wantResources()
}
