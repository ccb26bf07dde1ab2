package sandbox_test

import (
	"testing"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func TestRegionalBalancers(t *testing.T) {
	certificate, key := keyPair(t)
	rule := `"name":"r","target":"` + region + `targetHttpsProxies/p","portRange":"443"`
	proxies := `"network":"global/networks/default","purpose":"REGIONAL_MANAGED_PROXY"`
	startCorrupting(t).run(`
		POST global/healthChecks {"name":"h","type":"TCP","tcpHealthCheck":{}}
		POST ` + region + `healthChecks {"name":"h","type":"HTTP","httpHealthCheck":{}}
		POST ` + region + `backendServices {"name":"odd","loadBalancingScheme":"EXTERNAL","protocol":"HTTPS"}
		GET ` + region + `backendServices/odd => port=80; portName=http
		POST ` + region + `backendServices {"name":"s","loadBalancingScheme":"EXTERNAL_MANAGED","healthChecks":["global/healthChecks/h"]} => 400 invalid
		POST ` + region + `backendServices {"name":"s","loadBalancingScheme":"EXTERNAL_MANAGED","healthChecks":["` + region + `healthChecks/h"]}
		POST ` + region + `backendServices {"name":"in","loadBalancingScheme":"INTERNAL_MANAGED"}
		POST global/urlMaps {"name":"m","defaultService":"` + region + `backendServices/s"} => 400 invalid
		POST ` + region + `urlMaps {"name":"m","defaultService":"` + region + `backendServices/s"}
		POST ` + region + `sslCertificates {"name":"c","type":"MANAGED","managed":{"domains":["example.com"]}} => 400 invalid
		POST ` + region + `sslCertificates {"name":"c","certificate":` + certificate + `,"privateKey":` + key + `}
		POST global/sslPolicies {"name":"p"}
		POST ` + region + `sslPolicies {"name":"p"}
		POST ` + region + `targetHttpsProxies {"name":"p","urlMap":"` + region + `urlMaps/m","sslCertificates":["` + region + `sslCertificates/c"]}
		PATCH ` + region + `targetHttpsProxies/p {"sslPolicy":"global/sslPolicies/p","fingerprint":"<` + region + `targetHttpsProxies/p fingerprint>"} => 400 invalid
		PATCH ` + region + `targetHttpsProxies/p {"sslPolicy":"` + region + `sslPolicies/p","fingerprint":"<` + region + `targetHttpsProxies/p fingerprint>"}
		DELETE ` + region + `sslPolicies/p => 400 resourceInUseByAnotherResource
		POST ` + region + `forwardingRules {` + rule + `,"loadBalancingScheme":"EXTERNAL_MANAGED"} => 400 invalid
		POST ` + region + `subnetworks {` + proxies + `,"name":"a","ipCidrRange":"10.0.0.0/28","role":"ACTIVE"} => 400 invalid
		POST ` + region + `subnetworks {` + proxies + `,"name":"a","ipCidrRange":"10.0.0.0/24","role":"ACTIVE"}
		POST ` + region + `subnetworks {` + proxies + `,"name":"b","ipCidrRange":"10.0.1.0/24","role":"ACTIVE"} => 400 invalid
		POST ` + region + `subnetworks {` + proxies + `,"name":"b","ipCidrRange":"10.0.1.0/24","role":"BACKUP"}
		POST ` + region + `forwardingRules {` + rule + `} => 400 invalid
		POST ` + region + `forwardingRules {` + rule + `,"loadBalancingScheme":"INTERNAL_MANAGED"} => 400 invalid
		POST ` + region + `forwardingRules {` + rule + `,"loadBalancingScheme":"EXTERNAL_MANAGED"}
		PATCH ` + region + `urlMaps/m {"defaultService":"` + region + `backendServices/in","fingerprint":"<` + region + `urlMaps/m fingerprint>"} => 400 invalid
		DELETE ` + region + `subnetworks/a => 400 resourceInUseByAnotherResource
		PATCH ` + region + `subnetworks/b {"role":"ACTIVE","fingerprint":"<` + region + `subnetworks/b fingerprint>"}
		GET ` + region + `subnetworks/a => role=BACKUP
		DELETE ` + region + `subnetworks/a
		GET aggregated/targetHttpsProxies => items.regions/us-east1.targetHttpsProxies.#=1`)
}

func TestCrossRegionBalancerAndGoogleAPIs(t *testing.T) {
	rule := `"name":"r","target":"global/targetHttpProxies/p","portRange":"80","loadBalancingScheme":"INTERNAL_MANAGED"`
	startCorrupting(t).run(`
		POST global/backendServices {"name":"s","loadBalancingScheme":"INTERNAL_MANAGED"}
		POST global/urlMaps {"name":"m","defaultService":"global/backendServices/s"}
		POST global/targetHttpProxies {"name":"p","urlMap":"global/urlMaps/m"}
		POST global/forwardingRules {` + rule + `} => 400 required
		POST global/forwardingRules {` + rule + `,"subnetwork":"` + region + `subnetworks/default"} => 400 invalid
		POST ` + region + `subnetworks {"name":"a","network":"global/networks/default","purpose":"GLOBAL_MANAGED_PROXY","ipCidrRange":"10.0.0.0/24","role":"ACTIVE"}
		POST global/forwardingRules {` + rule + `,"subnetwork":"` + region + `subnetworks/default"}
		GET global/forwardingRules/r => IPAddress=10.142.0.2

		POST global/forwardingRules {"name":"apis","target":"all-apis","network":"global/networks/default","IPAddress":"10.9.9.9"} => 400 invalid
		POST global/addresses {"name":"a","addressType":"INTERNAL","purpose":"PRIVATE_SERVICE_CONNECT","network":"global/networks/default","address":"10.9.9.9"}
		POST global/forwardingRules {"name":"apis","target":"all-apis","network":"global/networks/default","IPAddress":"a"}
		GET global/forwardingRules/apis => target=all-apis; loadBalancingScheme=; IPAddress=10.9.9.9
		DELETE global/addresses/a => 400 resourceInUseByAnotherResource`)
}

func TestSchemeMigration(t *testing.T) {
	managed := `"loadBalancingScheme":"EXTERNAL_MANAGED"`
	startCorrupting(t).run(`
		POST global/backendServices {"name":"s"}
		POST global/urlMaps {"name":"m","defaultService":"global/backendServices/s"}
		POST global/targetHttpProxies {"name":"p","urlMap":"global/urlMaps/m"}
		POST global/forwardingRules {"name":"r","target":"global/targetHttpProxies/p","portRange":"80"}
		PATCH global/backendServices/s {` + managed + `,"fingerprint":"<global/backendServices/s fingerprint>"} => 400 invalid
		PATCH global/backendServices/s {"externalManagedMigrationState":"TEST_ALL_TRAFFIC","fingerprint":"<global/backendServices/s fingerprint>"} => 400 invalid
		PATCH global/backendServices/s {"externalManagedMigrationState":"PREPARE","fingerprint":"<global/backendServices/s fingerprint>"}
		PATCH global/backendServices/s {"externalManagedMigrationTestingPercentage":10,"fingerprint":"<global/backendServices/s fingerprint>"} => 400 invalid
		PATCH global/backendServices/s {"externalManagedMigrationState":"TEST_ALL_TRAFFIC","fingerprint":"<global/backendServices/s fingerprint>"}
		PATCH global/forwardingRules/r {` + managed + `} => 400 invalid
		PATCH global/forwardingRules/r {"externalManagedBackendBucketMigrationState":"PREPARE"}
		PATCH global/forwardingRules/r {"externalManagedBackendBucketMigrationState":"TEST_ALL_TRAFFIC"}
		PATCH global/forwardingRules/r {` + managed + `} => 400 invalid
		PATCH global/backendServices/s {` + managed + `,"fingerprint":"<global/backendServices/s fingerprint>"}
		GET global/backendServices/s => externalManagedMigrationState=
		PATCH global/forwardingRules/r {` + managed + `}
		PATCH global/backendServices/s {"loadBalancingScheme":"EXTERNAL","externalManagedMigrationState":"TEST_ALL_TRAFFIC","fingerprint":"<global/backendServices/s fingerprint>"} => 400 invalid
		PATCH global/forwardingRules/r {"loadBalancingScheme":"EXTERNAL"} => 400 invalid
		PATCH global/forwardingRules/r {"loadBalancingScheme":"EXTERNAL","externalManagedBackendBucketMigrationState":"TEST_ALL_TRAFFIC"}
		PATCH global/forwardingRules/r {"portRange":"8080"} => 400 invalid`)
}

func TestBackendRules(t *testing.T) {
	internal := `"name":"s","loadBalancingScheme":"INTERNAL","healthChecks":["global/healthChecks/h"]`
	startCorrupting(t).run(`
		POST global/httpHealthChecks {"name":"legacy"}
		POST global/backendServices {"name":"s","protocol":"TCP","healthChecks":["global/httpHealthChecks/legacy"]} => 400 invalid
		POST global/backendServices {"name":"s","loadBalancingScheme":"EXTERNAL_MANAGED","healthChecks":["global/httpHealthChecks/legacy"]} => 400 invalid
		POST global/healthChecks {"name":"h","type":"TCP","tcpHealthCheck":{}}
		POST ` + zone + `instanceGroups {"name":"bare"}
		POST ` + zone + `instanceGroups {"name":"g","network":"global/networks/default"}
		POST ` + region + `backendServices {` + internal + `,"backends":[{"group":"` + zone + `instanceGroups/bare"}]} => 400 invalid
		POST ` + region + `backendServices {` + internal + `,"backends":[{"group":"` + zone + `instanceGroups/g"}]}

		POST global/backendServices {"name":"s"}
		POST global/backendServices {"name":"mirror"}
		POST global/urlMaps {"name":"m","defaultService":"global/backendServices/s",
			"defaultRouteAction":{"requestMirrorPolicy":{"backendService":"global/backendServices/mirror"}}}
		GET global/urlMaps/m => defaultRouteAction.requestMirrorPolicy.backendService=` + links + `global/backendServices/mirror
		DELETE global/backendServices/mirror => 400 resourceInUseByAnotherResource

		POST ` + region + `targetPools {"name":"p","instances":["` + zone + `instances/later"]}
		POST ` + region + `targetPools/p/addHealthCheck {"healthChecks":[{"healthCheck":"global/httpHealthChecks/legacy"}]}
		POST ` + region + `targetPools/p/removeInstance {"instances":[{"instance":"` + zone + `instances/later"}]}
		POST ` + region + `forwardingRules {"name":"r","target":"` + region + `targetPools/p"}
		POST ` + region + `forwardingRules {"name":"steer","target":"` + region + `targetPools/p","sourceIpRanges":["192.0.2.0/24"]} => 400 invalid
		POST ` + region + `forwardingRules {"name":"steer","target":"` + region + `targetPools/p","sourceIpRanges":["192.0.2.0/24"],"IPAddress":"198.18.0.2"}
		DELETE ` + region + `targetPools/p => 400 resourceInUseByAnotherResource`)
}

func TestEndpointGroups(t *testing.T) {
	g, checked := zone+"networkEndpointGroups/g", `"healthChecks":["global/healthChecks/h"]`
	startCorrupting(t).run(`
		POST ` + zone + `instances ` + vm("a") + `
		POST global/healthChecks {"name":"h","type":"TCP","tcpHealthCheck":{}}
		POST ` + zone + `networkEndpointGroups {"name":"g","networkEndpointType":"SERVERLESS","cloudRun":{"service":"app"}} => 400 invalid
		POST ` + zone + `networkEndpointGroups {"name":"g","defaultPort":8080}
		POST ` + g + `/attachNetworkEndpoints {"networkEndpoints":[{"instance":"none"}]} => 404 notFound
		POST ` + g + `/attachNetworkEndpoints {"networkEndpoints":[{"instance":"a","ipAddress":"10.142.0.9"}]} => 400 invalid
		POST ` + g + `/attachNetworkEndpoints {"networkEndpoints":[{"instance":"a"},{"instance":"` + zone + `instances/a","port":81}]}
		POST ` + g + `/listNetworkEndpoints {} => items.#=2; items.0.networkEndpoint.port=8080; items.1.networkEndpoint.instance=a
		POST ` + g + `/detachNetworkEndpoints {"networkEndpoints":[{"instance":"a","port":81}]}
		POST ` + g + `/detachNetworkEndpoints {"networkEndpoints":[{"instance":"a","port":81}]} => 400 invalid
		POST global/backendServices {"name":"s",` + checked + `,"backends":[{"group":"` + g + `"}]} => 400 invalid
		POST global/backendServices {"name":"s",` + checked + `,"backends":[{"group":"` + g + `","balancingMode":"RATE","maxRatePerEndpoint":5}]}
		POST global/backendServices/s/getHealth {"group":"` + g + `"} => healthStatus.0.port=8080; healthStatus.0.healthState=HEALTHY
		DELETE ` + g + ` => 400 resourceInUseByAnotherResource
		DELETE ` + zone + `instances/a
		GET ` + g + ` => size=0; subnetwork=` + links + region + `subnetworks/default

		POST ` + region + `networkEndpointGroups {"name":"run","networkEndpointType":"SERVERLESS"} => 400 invalid
		POST ` + region + `networkEndpointGroups {"name":"run","networkEndpointType":"SERVERLESS","cloudRun":{"service":"app"}}
		POST global/backendServices {"name":"run",` + checked + `,"backends":[{"group":"` + region + `networkEndpointGroups/run"}]} => 400 invalid
		POST global/backendServices {"name":"run","timeoutSec":10,"backends":[{"group":"` + region + `networkEndpointGroups/run"}]} => 400 invalid
		POST global/backendServices {"name":"run","backends":[{"group":"` + region + `networkEndpointGroups/run"}]}
		POST global/networkEndpointGroups {"name":"far","networkEndpointType":"INTERNET_FQDN_PORT","defaultPort":443}
		POST global/networkEndpointGroups/far/attachNetworkEndpoints {"networkEndpoints":[{"fqdn":"a.example"}]}
		POST global/networkEndpointGroups/far/attachNetworkEndpoints {"networkEndpoints":[{"fqdn":"b.example"}]} => 400 invalid
		POST global/backendServices {"name":"far","backends":[{"group":"global/networkEndpointGroups/far"}]}`)
}

func TestSecurityPolicies(t *testing.T) {
	waf, match := "global/securityPolicies/waf", `"match":{"versionedExpr":"SRC_IPS_V1","config":{"srcIpRanges":["192.0.2.0/24"]}}`
	startCorrupting(t, "securityPolicy").run(`
		POST global/securityPolicies {"name":"waf","rules":[{"priority":1,"action":"allow",` + match + `}]} => 400 invalid
		POST global/securityPolicies {"name":"waf","labels":{"a":"b"}}
		GET ` + waf + ` => rules.0.priority=2147483647; rules.0.action=allow; type=CLOUD_ARMOR; labels=
		POST ` + waf + `/setLabels {"labels":{"a":"b"},"labelFingerprint":"42WmSpB8rSM="}
		POST ` + waf + `/addRule {"priority":5,"action":"throttle",` + match + `} => 400 invalid
		POST ` + waf + `/addRule?validateOnly=true {"priority":5,"action":"allow",` + match + `}
		POST ` + waf + `/addRule {"priority":5,"action":"throttle","rateLimitOptions":{"conformAction":"allow"},` + match + `}
		POST ` + waf + `/addRule {"priority":5,"action":"allow",` + match + `} => 400 invalid
		POST ` + waf + `/patchRule?priority=5 {"action":"deny(403)"} => 400 invalid
		POST ` + waf + `/patchRule?priority=5&updateMask=rate_limit_options {"action":"deny(403)","match":{"expr":{"expression":"true"}}}
		GET ` + waf + `/getRule?priority=5 => action=deny(403); match.config=
		PATCH ` + waf + ` {"description":"new","rules":[],"fingerprint":"<` + waf + ` fingerprint>"}
		GET ` + waf + ` => description=new; rules.#=2; rules.0.priority=5; labels.a=b
		POST ` + waf + `/removeRule?priority=2147483647 => 400 invalid
		POST ` + waf + `/removeRule?priority=5
		GET ` + waf + `/getRule?priority=5 => 400 invalid

		POST global/securityPolicies {"name":"edge","type":"CLOUD_ARMOR_EDGE"}
		POST ` + region + `securityPolicies {"name":"waf"}
		POST global/backendServices {"name":"s","securityPolicy":"` + waf + `"}
		GET global/backendServices/s => securityPolicy=
		POST global/backendServices/s/setSecurityPolicy {"securityPolicy":"global/securityPolicies/edge"} => 400 invalid
		POST global/backendServices/s/setSecurityPolicy {"securityPolicy":"` + region + `securityPolicies/waf"} => 400 invalid
		POST global/backendServices/s/setSecurityPolicy {"securityPolicy":"` + waf + `"}
		PUT global/backendServices/s {"fingerprint":"<global/backendServices/s fingerprint>"}
		GET global/backendServices/s => securityPolicy=` + links + waf + `
		DELETE ` + waf + ` => 400 resourceInUseByAnotherResource
		POST global/backendServices/s/setSecurityPolicy {}
		DELETE ` + waf + `
		POST global/backendBuckets {"name":"b","bucketName":"demo"}
		POST global/backendBuckets/b/setEdgeSecurityPolicy {"securityPolicy":"global/securityPolicies/edge"}
		DELETE global/securityPolicies/edge => 400 resourceInUseByAnotherResource`)
}

func TestSSLPolicies(t *testing.T) {
	startCorrupting(t).run(`
		POST global/sslPolicies {"name":"p","profile":"CUSTOM"} => 400 invalid
		POST global/sslPolicies {"name":"p","minTlsVersion":"TLS_1_3"} => 400 invalid
		POST global/sslPolicies {"name":"p"}
		PATCH global/sslPolicies/p {"profile":"MODERN"} => 412 conditionNotMet
		PATCH global/sslPolicies/p {"profile":"RESTRICTED","fingerprint":"<global/sslPolicies/p fingerprint>"}
		GET global/sslPolicies/p => minTlsVersion=TLS_1_0; enabledFeatures.#=6
		GET global/sslPolicies/listAvailableFeatures => features.#=15`)
}

func TestManagedCertificates(t *testing.T) {
	for _, latency := range []time.Duration{0, time.Millisecond} {
		c := start(t, sandbox.Options{Latency: latency})
		c.run(`
		POST global/urlMaps {"name":"m","defaultUrlRedirect":{"httpsRedirect":true}}
		POST global/sslCertificates {"name":"a","type":"MANAGED","managed":{"domains":["a.example"]}}
		POST global/sslCertificates {"name":"b","type":"MANAGED","managed":{"domains":["b.example"]}}
		POST global/targetHttpsProxies {"name":"p","urlMap":"global/urlMaps/m","sslCertificates":["global/sslCertificates/a"]}`)
		c.eventually("global/sslCertificates/a", "managed.status", "ACTIVE")
		c.run(`
		PUT /sandbox/behaviors/slow-certificates
		POST targetHttpsProxies/p/setSslCertificates {"sslCertificates":["global/sslCertificates/a","global/sslCertificates/b"]}
		GET global/sslCertificates/b => managed.status=PROVISIONING
		PUT /sandbox/certificates/demo/b/SOON => 400 invalid
		PUT /sandbox/certificates/demo/b/ACTIVE
		GET global/sslCertificates/b => managed.status=ACTIVE; subjectAlternativeNames=[b.example]`)
	}
}
