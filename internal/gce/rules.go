package gce

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// Rules are how Compute Engine's fields merge and compare.
var Rules = fields.Rules{
	ListKeys: alsoInTemplates(map[string]fields.KeyFunc{
		"tags.items":     func(entry any, _ int) string { return fields.Text(entry) },
		"metadata.items": fields.ByField("key"), "nats": fields.ByField("name"), "backends": groupKey, "disks": DiskKey,
		"networkInterfaces": fields.ByPosition, "networkInterfaces.accessConfigs": fields.ByPosition, "serviceAccounts": fields.ByPosition,
	}),
	MergedByPosition: []string{"disks", "properties.disks"},
	// In a firewall, a protocol with no ports means all of them.
	Exact:    []string{"allowed", "denied"},
	Defaults: alsoInTemplates(serverDefaults),
	Equal:    func(at fields.Path, a, b string) bool { return isReference(at) && SameResource(a, b) },
}

// alsoInTemplates adds the paths at which a template nests a VM's fields.
func alsoInTemplates[T any](byPath map[string]T) map[string]T {
	all := maps.Clone(byPath)
	for path, value := range byPath {
		all["properties."+path] = value
	}
	return all
}

// groupKey is LOCATION/NAME, which every spelling of a group's URL ends in.
func groupKey(backend any, _ int) string {
	place, _, name := gcp.Ref(fields.String(backend, "group")).Split()
	return place.Name() + "/" + name
}

// BootDisk is the key of a VM's boot disk.
const BootDisk = "boot"

// DiskKey is [BootDisk], or the device name that the disk has or will be given.
func DiskKey(disk any, position int) string {
	if boot := fields.Get(disk, "boot"); boot == true || boot == nil && position == 0 {
		return BootDisk
	}
	if name := fields.String(disk, "deviceName"); name != "" {
		return name
	}
	return "persistent-disk-" + strconv.Itoa(position)
}

// SameResource reports whether two references, each a URL or the tail of one, name one resource.
func SameResource(a, b string) bool {
	first, second := gcp.ParseRef(a), gcp.ParseRef(b)
	if first != "" && second != "" {
		return first == second
	}
	return strings.HasSuffix(string(first), "/"+b) || strings.HasSuffix(string(second), "/"+a)
}

func isReference(at fields.Path) bool {
	pattern := "." + at.Pattern()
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
