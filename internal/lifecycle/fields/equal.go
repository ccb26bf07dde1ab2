package fields

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/secret"
)

// Same reports whether two values mean the same to the API: a zero is as good
// as nothing, a number as its digits, a reference as its tail, and the order of
// a list of scalars does not count.
func Same(a, b any) bool { return same("", a, b) }

// same is [Same] for the values of a named field.
func same(field string, a, b any) bool {
	return satisfies(field, a, b) && satisfies(field, b, a) && sameOrder(a, b)
}

func sameOrder(a, b any) bool {
	first, _ := a.([]any)
	second, _ := b.([]any)
	if len(first) == 0 {
		return true
	}
	_, ordered := first[0].(Object)
	return !ordered || slices.EqualFunc(first, second, Same)
}

// Satisfies reports whether have holds all that want asks for. It may hold
// more fields, but its lists no more entries.
func Satisfies(have, want any) bool { return satisfies("", have, want) }

func satisfies(field string, have, want any) bool {
	switch want := want.(type) {
	case Object:
		object, _ := have.(Object)
		for name, value := range want {
			if !satisfies(within(field, name), object[name], value) && !secret.IsSealed(name) {
				return false
			}
		}
		return object != nil || IsZero(have)
	case []any:
		list, _ := have.([]any)
		return len(list) == len(want) && covers(slices.Clone(list), want, func(have, want any) bool { return satisfies(field, have, want) })
	}
	if have == nil || want == nil {
		return IsZero(have) && IsZero(want)
	}
	return sameScalar(field, have, want)
}

// covers pairs each wanted entry with one of the spare ones, which it uses up.
func covers(spare, want []any, match func(have, want any) bool) bool {
	for _, entry := range want {
		at := slices.IndexFunc(spare, func(have any) bool { return match(have, entry) })
		if at < 0 {
			return false
		}
		spare = slices.Delete(spare, at, at+1)
	}
	return true
}

func sameScalar(field string, a, b any) bool {
	first, second := Text(a), Text(b)
	if first == second {
		return Known(first) && (first != "" || IsZero(a) && IsZero(b))
	}
	// Without the state's key, a record has markers in place of its secrets.
	if secret.IsSealed(first) && secret.Fits(first, second) || secret.IsSealed(second) && secret.Fits(second, first) {
		return true
	}
	if !slices.Contains(references, field) {
		return false
	}
	firstRef, secondRef := gcp.ParseRef(first), gcp.ParseRef(second)
	if firstRef != "" && secondRef != "" {
		return firstRef == secondRef
	}
	return strings.HasSuffix(string(firstRef), "/"+second) || strings.HasSuffix(string(secondRef), "/"+first)
}

// references are the fields that name another resource, in any of its spellings.
// They come from the descriptions in the discovery documents.
var references = strings.Fields(`
	IPAddress IPAddresses acceleratorType authenticationConfig authorizationPolicy backendGroup backendService
	certificateMap clientTlsPolicy defaultService disk diskType drainNatIps edgeSecurityPolicy errorService group
	healthCheck healthChecks instance instanceTemplate ipCollection licenses linkedInterconnectAttachment linkedVpnTunnel
	machineType natIps nccGateway network networkAttachment networkProfile networkUrl nextHopGateway nextHopIlb
	nextHopInstance nextHopNetwork nextHopVpnTunnel region replacement replicaZones reservedInternalRange resourcePolicies
	routerApplianceInstance securityPolicy serverTlsPolicy service serviceBindings serviceLbPolicy source sourceDisk
	sourceImage sourceInstance sourceInstantSnapshot sourceMachineImage sourceNatActiveIps sourceNatActiveRanges
	sourceNatDrainIps sourceNatDrainRanges sourceSnapshot sslCertificates sslPolicy storagePool subnetwork target
	targetPools type urlMap workloadPolicy zone`)

// within names a field of another. Only a NAT's subnetworks have a name that is a reference.
func within(parent, name string) string {
	if parent == "subnetworks" && name == "name" {
		return "subnetwork"
	}
	return name
}

// IsDefault reports whether the server gives a field this value when a request
// leaves it out.
func IsDefault(pattern string, value any) bool {
	return slices.Contains(serverDefaults[strings.TrimPrefix(pattern, "properties.")], Text(value))
}

var serverDefaults = map[string][]string{
	"addressType":                 {"EXTERNAL"},
	"ipVersion":                   {"IPV4"},
	"networkTier":                 {"PREMIUM"},
	"IPProtocol":                  {"TCP"},
	"loadBalancingScheme":         {"EXTERNAL"},
	"purpose":                     {"PRIVATE", "GCE_ENDPOINT"},
	"stackType":                   {"IPV4_ONLY"},
	"mtu":                         {"1460"},
	"routingConfig.routingMode":   {"REGIONAL"},
	"proxyHeader":                 {"NONE"},
	"quicOverride":                {"NONE"},
	"sessionAffinity":             {"NONE"},
	"checkIntervalSec":            {"5"},
	"healthyThreshold":            {"2"},
	"unhealthyThreshold":          {"2"},
	"requestPath":                 {"/"},
	"type":                        {"SELF_MANAGED"},
	"disks.type":                  {"PERSISTENT"},
	"disks.mode":                  {"READ_WRITE"},
	"disks.interface":             {"SCSI"},
	"networkInterfaces.stackType": {"IPV4_ONLY"},

	"networkInterfaces.accessConfigs.networkTier": {"PREMIUM"},
}
