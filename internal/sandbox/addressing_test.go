package sandbox_test

import "testing"

func TestIPv6(t *testing.T) {
	n, reserved := `"network":"global/networks/n"`, `"ipv6AccessConfigs":[{"externalIpv6":"<`+region+`addresses/ip address>"}]`
	startCorrupting(t).run(`
		POST global/networks {"name":"n","autoCreateSubnetworks":false}
		POST ` + region + `subnetworks {"name":"s",` + n + `,"ipCidrRange":"10.0.0.0/24"}
		PATCH ` + region + `subnetworks/s {"stackType":"IPV4_IPV6","fingerprint":"<` + region + `subnetworks/s fingerprint>"} => 400 required
		PATCH ` + region + `subnetworks/s {"stackType":"IPV4_IPV6","ipv6AccessType":"INTERNAL","fingerprint":"<` + region + `subnetworks/s fingerprint>"} => 400 invalid
		POST ` + zone + `instances ` + vm("a", `"networkInterfaces":[{"subnetwork":"`+region+`subnetworks/s","stackType":"IPV4_IPV6"}]`) + ` => 400 invalid
		PATCH global/networks/n {"enableUlaInternalIpv6":true}
		PATCH global/networks/n {"enableUlaInternalIpv6":false} => 400 invalid
		PATCH ` + region + `subnetworks/s {"stackType":"IPV4_IPV6","ipv6AccessType":"INTERNAL","fingerprint":"<` + region + `subnetworks/s fingerprint>"}
		PATCH ` + region + `subnetworks/s {"ipv6AccessType":"EXTERNAL","fingerprint":"<` + region + `subnetworks/s fingerprint>"} => 400 invalid
		GET global/networks/n => internalIpv6Range=fd20:0:1:0:0:0:0:0/48
		GET ` + region + `subnetworks/s => internalIpv6Prefix=fd20:0:1:0:0:0:0:0/64
		POST ` + region + `subnetworks {"name":"only",` + n + `,"stackType":"IPV6_ONLY","ipv6AccessType":"EXTERNAL"}
		POST global/routes {"name":"r",` + n + `,"destRange":"8.8.8.0/24","nextHopIp":"10.0.0.9"}
		POST ` + zone + `instances ` + vm("a", `"networkInterfaces":[{"subnetwork":"`+region+`subnetworks/s","stackType":"IPV4_IPV6"}]`) + `
		GET ` + zone + `instances/a => networkInterfaces.0.ipv6Address=fd20:0:1:0:0:1:0:0; networkInterfaces.0.ipv6AccessType=INTERNAL

		POST ` + region + `addresses {"name":"ip","ipVersion":"IPV6","subnetwork":"` + region + `subnetworks/only"} => 400 invalid
		POST ` + region + `addresses {"name":"ip","ipVersion":"IPV6","subnetwork":"` + region + `subnetworks/s","ipv6EndpointType":"VM"} => 400 invalid
		POST ` + region + `addresses {"name":"ip","ipVersion":"IPV6","subnetwork":"` + region + `subnetworks/only","ipv6EndpointType":"VM"}
		POST ` + zone + `instances ` + vm("b", `"networkInterfaces":[{"subnetwork":"`+region+`subnetworks/only"}]`) + ` => 400 invalid
		POST ` + zone + `instances ` + vm("b", `"networkInterfaces":[{"subnetwork":"`+region+`subnetworks/only","stackType":"IPV6_ONLY",`+reserved+`}]`) + `
		GET ` + region + `addresses/ip => status=IN_USE; prefixLength=96
		POST global/addresses {"name":"ip","ipVersion":"IPV6"}
		POST global/urlMaps {"name":"m","defaultUrlRedirect":{"httpsRedirect":true}}
		POST global/targetHttpProxies {"name":"p","urlMap":"global/urlMaps/m"}
		POST global/forwardingRules {"name":"r","target":"global/targetHttpProxies/p","portRange":"80","IPAddress":"ip"}
		GET global/addresses/ip => status=IN_USE; address=2001:db8:0:1::`)
}

func TestSecondaryAndAliasRanges(t *testing.T) {
	a, s := zone+"instances/a", `"subnetwork":"`+region+`subnetworks/s"`
	pods, services := `{"rangeName":"pods","ipCidrRange":"10.1.0.0/24"}`, `{"rangeName":"services","ipCidrRange":"10.2.0.0/24"}`
	startCorrupting(t).run(`
		POST ` + region + `subnetworks {"name":"s","network":"global/networks/default","ipCidrRange":"10.0.0.0/24","secondaryIpRanges":[` + pods + `]}
		PATCH ` + region + `subnetworks/s {"secondaryIpRanges":[` + services + `],"fingerprint":"<` + region + `subnetworks/s fingerprint>"} => 400 invalid
		PATCH ` + region + `subnetworks/s {"secondaryIpRanges":[` + pods + `,` + services + `],"privateIpGoogleAccess":true,"fingerprint":"<` + region + `subnetworks/s fingerprint>"}
		PATCH ` + region + `subnetworks/s {"description":"new","fingerprint":"<` + region + `subnetworks/s fingerprint>"} => 400 invalid
		GET ` + region + `subnetworks/s => privateIpGoogleAccess=false
		POST ` + zone + `instances ` + vm("a", `"networkInterfaces":[{`+s+`,"aliasIpRanges":[{"ipCidrRange":"/28"},{"ipCidrRange":"/28","subnetworkRangeName":"pods"}]}]`) + `
		GET ` + a + ` => networkInterfaces.0.aliasIpRanges.0.ipCidrRange=10.0.0.16/28; networkInterfaces.0.aliasIpRanges.1.ipCidrRange=10.1.0.0/28
		POST ` + zone + `instances ` + vm("b", `"networkInterfaces":[{`+s+`,"aliasIpRanges":[{"ipCidrRange":"10.0.0.17"}]}]`) + ` => IP_IN_USE_BY_ANOTHER_RESOURCE
		POST ` + zone + `instances ` + vm("b", `"networkInterfaces":[{`+s+`,"aliasIpRanges":[{"ipCidrRange":"10.9.0.0/28"}]}]`) + ` => 400 invalid
		PATCH ` + region + `subnetworks/s {"secondaryIpRanges":[` + services + `],"fingerprint":"<` + region + `subnetworks/s fingerprint>"} => 400 resourceInUseByAnotherResource
		PATCH ` + a + `/updateNetworkInterface?networkInterface=nic0 {"fingerprint":"<` + a + ` networkInterfaces.0.fingerprint>","aliasIpRanges":[{"ipCidrRange":"/29"}]} => 400 invalid
		PATCH ` + a + `/updateNetworkInterface?networkInterface=nic0 {"fingerprint":"<` + a + ` networkInterfaces.0.fingerprint>","aliasIpRanges":[]}
		PATCH ` + region + `subnetworks/s {"secondaryIpRanges":[` + services + `],"fingerprint":"<` + region + `subnetworks/s fingerprint>"}

		POST ` + a + `/stop
		PATCH ` + a + `/updateNetworkInterface?networkInterface=nic0 {"fingerprint":"<` + a + ` networkInterfaces.0.fingerprint>","networkIP":"10.0.0.9"} => 400 invalid
		PATCH ` + a + `/updateNetworkInterface?networkInterface=nic0 {"fingerprint":"<` + a + ` networkInterfaces.0.fingerprint>","networkIP":"10.142.0.9","subnetwork":"` + region + `subnetworks/default"}
		GET ` + a + ` => networkInterfaces.0.networkIP=10.142.0.9`)
}

func TestAGroupsMembersShareASubnetwork(t *testing.T) {
	a, group, s := zone+"instances/a", zone+"instanceGroups/g", `"subnetwork":"`+region+`subnetworks/s"`
	startCorrupting(t).run(`
		POST ` + region + `subnetworks {"name":"s","network":"global/networks/default","ipCidrRange":"10.0.0.0/24"}
		POST ` + zone + `instances ` + vm("a", `"networkInterfaces":[{}]`) + `
		POST ` + zone + `instances ` + vm("b", `"networkInterfaces":[{`+s+`}]`) + `
		POST ` + zone + `instanceGroups {"name":"g"}
		POST ` + group + `/addInstances {"instances":[{"instance":"` + a + `"}]}
		POST ` + group + `/addInstances {"instances":[{"instance":"` + zone + `instances/b"}]} => 400 wrongSubnetwork
		POST ` + a + `/stop
		PATCH ` + a + `/updateNetworkInterface?networkInterface=nic0 {"fingerprint":"<` + a + ` networkInterfaces.0.fingerprint>",` + s + `} => 400 wrongSubnetwork`)
}

func TestNetworkTiers(t *testing.T) {
	rule := `"name":"r","target":"global/targetHttpProxies/p","portRange":"80"`
	startCorrupting(t).run(`
		POST ` + region + `addresses {"name":"cheap","networkTier":"STANDARD"}
		POST ` + zone + `instances ` + vm("a", `"networkInterfaces":[{"accessConfigs":[{"natIP":"198.18.0.2"}]}]`) + ` => 400 invalid
		POST ` + zone + `instances ` + vm("a", `"networkInterfaces":[{"accessConfigs":[{"natIP":"198.18.0.2","networkTier":"STANDARD"}]}]`) + `
		POST setDefaultNetworkTier {"networkTier":"STANDARD"} => targetLink=https://www.googleapis.com/compute/v1/projects/demo
		GET /compute/v1/projects/demo => defaultNetworkTier=STANDARD
		POST global/addresses {"name":"ip"} => 400 invalid
		POST global/addresses {"name":"ip","networkTier":"PREMIUM"}
		POST ` + region + `addresses {"name":"ip"}
		GET ` + region + `addresses/ip => networkTier=STANDARD
		POST ` + region + `backendServices {"name":"s","loadBalancingScheme":"INTERNAL"}
		POST ` + region + `forwardingRules {"name":"in","loadBalancingScheme":"INTERNAL","backendService":"` + region + `backendServices/s","ports":["80"]} => 400 invalid
		POST global/urlMaps {"name":"m","defaultUrlRedirect":{"httpsRedirect":true}}
		POST global/targetHttpProxies {"name":"p","urlMap":"global/urlMaps/m"}
		POST global/forwardingRules {` + rule + `} => 400 invalid
		POST global/forwardingRules {` + rule + `,"networkTier":"PREMIUM"}
		POST ` + region + `forwardingRules {` + rule + `,"IPAddress":"ip"}`)
}

func TestVPN(t *testing.T) {
	network, one := `"network":"global/networks/default"`, `"interfaces":[{"id":0,"ipAddress":"192.0.2.1"}]`
	peer := `"bgpPeers":[{"name":"p","interfaceName":"i","peerAsn":64513,"peerIpAddress":"169.254.0.2"}]`
	tunnel := `"name":"t","vpnGateway":"` + region + `vpnGateways/g","router":"` + region + `routers/r",` +
		`"peerExternalGateway":"global/externalVpnGateways/far","sharedSecret":"word"`
	startCorrupting(t).run(`
		POST ` + region + `vpnGateways {"name":"g",` + network + `}
		POST ` + region + `routers {"name":"r",` + network + `,"bgp":{"asn":64512}}
		POST global/externalVpnGateways {"name":"far","redundancyType":"TWO_IPS_REDUNDANCY",` + one + `} => 400 invalid
		POST global/externalVpnGateways {"name":"far","redundancyType":"SINGLE_IP_INTERNALLY_REDUNDANT",` + one + `}
		POST ` + region + `vpnTunnels {` + tunnel + `,"peerExternalGatewayInterface":1} => 400 invalid
		POST ` + region + `vpnTunnels {` + tunnel + `}
		GET ` + region + `vpnTunnels/t => peerIp=192.0.2.1; sharedSecret=*************
		PATCH ` + region + `routers/r {` + peer + `} => 400 invalid
		PATCH ` + region + `routers/r {` + peer + `,"interfaces":[{"name":"i","ipRange":"169.254.0.1/30","linkedVpnTunnel":"` + region + `vpnTunnels/t"}]}
		GET ` + region + `routers/r => bgpPeers.0.ipAddress=169.254.0.1
		DELETE ` + region + `vpnGateways/g => 400 resourceInUseByAnotherResource`)
}

func TestPublishedServices(t *testing.T) {
	attachment := `"name":"s","connectionPreference":"ACCEPT_AUTOMATIC","targetService":"` + region + `forwardingRules/in"`
	endpoint := `"name":"out","network":"global/networks/default","target":"` + region + `serviceAttachments/s"`
	startCorrupting(t).run(`
		POST ` + zone + `instances ` + vm("a") + `
		POST ` + zone + `targetInstances {"name":"a","instance":"` + zone + `instances/a"}
		POST ` + region + `forwardingRules {"name":"in","loadBalancingScheme":"INTERNAL","target":"` + zone + `targetInstances/a","ports":["80"]}
		POST ` + region + `subnetworks {"name":"nat","network":"global/networks/default","ipCidrRange":"10.0.0.0/24","purpose":"PRIVATE_SERVICE_CONNECT"}
		POST ` + region + `serviceAttachments {` + attachment + `,"natSubnets":["` + region + `subnetworks/default"]} => 400 invalid
		POST ` + region + `serviceAttachments {` + attachment + `,"natSubnets":["` + region + `subnetworks/nat"]}
		POST ` + region + `forwardingRules {` + endpoint + `} => 400 invalid
		POST ` + region + `addresses {"name":"ip","addressType":"INTERNAL"}
		POST ` + region + `forwardingRules {` + endpoint + `,"IPAddress":"ip"}
		GET ` + region + `forwardingRules/out => pscConnectionStatus=ACCEPTED; loadBalancingScheme=
		DELETE ` + region + `forwardingRules/in => 400 resourceInUseByAnotherResource`)
}
