package gce

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// sameSpelt reports whether two texts are spellings of one value, either of which may be GCP's.
func sameSpelt(at fields.Path, a, b string) bool {
	if IsReference(at.Pattern()) && SameResource(a, b) {
		return true
	}
	pattern := at.Pattern()
	switch field := pattern[strings.LastIndex(pattern, ".")+1:]; field {
	case "IPProtocol":
		return protocolOf(a) == protocolOf(b)
	case "portRange", "ports":
		return a+"-"+a == b || b+"-"+b == a
	case "certificate", "privateKey": // a checkout or an editor may change a PEM file's line ends
		return slices.Equal(strings.Fields(a), strings.Fields(b))
	case "domains":
		return strings.EqualFold(strings.TrimSuffix(a, "."), strings.TrimSuffix(b, "."))
	case "email":
		return a == "default" && IsDefaultAccount(b) || b == "default" && IsDefaultAccount(a)
	case "ipCidrRange", "destRange", "sourceRanges", "destinationRanges", "srcIpRanges", "IPAddress", "address", "ipv6Address", "externalIpv6":
		return sameRange(a, b) || sameRange(b, a)
	}
	return false
}

// IsDefaultAccount reports whether an email address is that of a project's default service account.
func IsDefaultAccount(email string) bool {
	return strings.HasSuffix(email, "-compute@developer.gserviceaccount.com")
}

func protocolOf(text string) string {
	numbers := map[string]string{"1": "icmp", "4": "ipip", "6": "tcp", "17": "udp", "50": "esp", "51": "ah", "132": "sctp"}
	return cmp.Or(numbers[text], strings.ToLower(text))
}

// sameRange also takes a bare mask, such as /28, for any range of that size, since GCP then picks one.
func sameRange(asked, shown string) bool {
	have, valid := CIDR(shown)
	want, _ := CIDR(asked)
	return valid && (have == want || asked == "/"+strconv.Itoa(have.Bits()))
}

// CIDR reads a range, of which a bare address is the smallest.
func CIDR(text string) (netip.Prefix, bool) {
	if address, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(address, address.BitLen()), true
	}
	prefix, err := netip.ParsePrefix(text)
	return prefix, err == nil
}

// SameResource reports whether two references, each a URL or the tail of one, name one resource.
func SameResource(a, b string) bool {
	first, second := gcp.ParseRef(a), gcp.ParseRef(b)
	if first != "" && second != "" {
		return first == second
	}
	return strings.HasSuffix(string(first), "/"+b) || strings.HasSuffix(string(second), "/"+a)
}

// IsReference reports whether a field names another resource.
func IsReference(pattern string) bool {
	pattern = "." + pattern
	return slices.Contains(references, pattern[strings.LastIndex(pattern, ".")+1:]) || strings.HasSuffix(pattern, ".subnetworks.name")
}

// references are the fields that name another resource, in any of its spellings.
// They come from the descriptions in the discovery document.
var references = strings.Fields(`
	IPAddress IPAddresses acceleratorType authenticationConfig authorizationPolicy backendGroup backendService
	certificateMap clientTlsPolicy defaultService disk diskType drainNatIps edgeSecurityPolicy errorService group
	healthCheck healthChecks instance instanceTemplate ipCollection licenses linkedInterconnectAttachment linkedVpnTunnel
	machineType natIps nccGateway network networkAttachment networkProfile nextHopGateway nextHopIlb
	nextHopInstance nextHopNetwork nextHopVpnTunnel region replacement replicaZones reservedInternalRange resourcePolicies
	routerApplianceInstance securityPolicy serverTlsPolicy service serviceBindings serviceLbPolicy source sourceDisk
	sourceImage sourceInstance sourceInstantSnapshot sourceMachineImage sourceNatActiveIps sourceNatActiveRanges
	sourceNatDrainIps sourceNatDrainRanges sourceSnapshot sslCertificates sslPolicy storagePool subnetwork target
	targetPools type urlMap workloadPolicy zone`)
