package gce

import (
	"cmp"
	"maps"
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
		"rules":             func(rule any, _ int) string { return cmp.Or(fields.String(rule, "priority"), "0") }, // GCP leaves a priority of 0 out
		"secondaryIpRanges": fields.ByField("rangeName"),                                                          // GKE adds its own
		"networkInterfaces": fields.ByPosition, "networkInterfaces.accessConfigs": fields.ByPosition, "serviceAccounts": fields.ByPosition,
	}),
	MergedByPosition: []string{"disks", "properties.disks"},
	// In a firewall, a protocol with no ports means all of them.
	Exact:    []string{"allowed", "denied"},
	Defaults: alsoInTemplates(serverDefaults),
	Maps:     []string{"labels"},
	// The Terraform provider treats these as sets, or their entries have names of their own.
	Sets: strings.Fields(`aliasIpRanges allowed bgpPeers dayOfWeeks denied guestAccelerators guestOsFeatures hostRules interfaces namedPorts
		nat64Subnetworks nodeAffinities pathMatchers rules secondaryIpRanges subnetworks zones`),
	// The discovery document says of each group that only one may be set.
	Alternatives: [][]string{
		{"defaultService", "defaultUrlRedirect"}, {"defaultRouteAction", "defaultUrlRedirect"}, {"fixed", "percent"},
		{"maxRate", "maxRatePerInstance", "maxRatePerEndpoint"}, {"maxConnections", "maxConnectionsPerInstance", "maxConnectionsPerEndpoint"},
		{"httpHealthCheck", "httpsHealthCheck", "http2HealthCheck", "grpcHealthCheck", "grpcTlsHealthCheck", "tcpHealthCheck", "sslHealthCheck"},
		{"hourlySchedule", "dailySchedule", "weeklySchedule"}, {"maxRunDuration", "terminationTime"},
	},
	// The last three only say what a disk first held, which is no reason to empty it.
	Chosen: strings.Fields(`address IPAddress internalIpv6Range internalIpv6Prefix externalIpv6Prefix distributionPolicy.zones
		provisionedIops provisionedThroughput storageLocations networkInterfaces.networkIP networkInterfaces.ipv6Address
		disks.initializeParams.provisionedIops disks.initializeParams.provisionedThroughput
		disks.initializeParams.diskName disks.initializeParams.diskType physicalBlockSizeBytes region zone
		sourceImage sourceSnapshot sourceInstantSnapshot`),
	WriteOnly: strings.Fields(`disks.initializeParams disks.forceAttach params privateKey selfManaged.privateKey md5AuthenticationKeys
		iap.oauth2ClientSecret securitySettings.awsV4Authentication.accessKey`),
	Equal: sameSpelt,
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

// serverDefaults come from the descriptions in the discovery document, and from recorded replies.
var serverDefaults = map[string][]string{
	"addressType":                            {"EXTERNAL"},
	"ipVersion":                              {"IPV4"},
	"networkTier":                            {"PREMIUM"},
	"IPProtocol":                             {"TCP"},
	"loadBalancingScheme":                    {"EXTERNAL"},
	"purpose":                                {"PRIVATE", "GCE_ENDPOINT"},
	"stackType":                              {"IPV4_ONLY"},
	"mtu":                                    {"1460"},
	"routingConfig.routingMode":              {"REGIONAL"},
	"proxyHeader":                            {"NONE"},
	"quicOverride":                           {"NONE"},
	"sessionAffinity":                        {"NONE"},
	"checkIntervalSec":                       {"5"},
	"healthyThreshold":                       {"2"},
	"unhealthyThreshold":                     {"2"},
	"requestPath":                            {"/"},
	"type":                                   {"SELF_MANAGED", "pd-standard"},
	"portName":                               {"http"},
	"compressionMode":                        {"DISABLED"},
	"tlsEarlyData":                           {"DISABLED"},
	"profile":                                {"COMPATIBLE"},
	"minTlsVersion":                          {"TLS_1_0"},
	"deprecated.state":                       {"ACTIVE"},
	"minCpuPlatform":                         {"Automatic", "automatic", "AUTOMATIC"},
	"privateIpv6GoogleAccess":                {"DISABLE_GOOGLE_ACCESS", "INHERIT_FROM_SUBNETWORK"},
	"networkFirewallPolicyEnforcementOrder":  {"AFTER_CLASSIC_FIREWALL"},
	"routingConfig.bgpBestPathSelectionMode": {"LEGACY"},
	"targetSizePolicy.mode":                  {"INDIVIDUAL"},
	"keyRevocationActionType":                {"NONE"},
	"reservationAffinity.consumeReservationType":            {"ANY_RESERVATION"},
	"networkPerformanceConfig.totalEgressBandwidthTier":     {"DEFAULT"},
	"exportSubnetRoutesWithPublicIp":                        {"true"},
	"scheduling.automaticRestart":                           {"true"},
	"scheduling.onHostMaintenance":                          {"MIGRATE"},
	"scheduling.provisioningModel":                          {"STANDARD"},
	"shieldedInstanceConfig.enableVtpm":                     {"true"},
	"shieldedInstanceConfig.enableIntegrityMonitoring":      {"true"},
	"shieldedInstanceIntegrityPolicy.updateAutoLearnPolicy": {"true"},
	"disks.deviceName":                                      {"persistent-disk-0"},
	"disks.type":                                            {"PERSISTENT"},
	"disks.mode":                                            {"READ_WRITE"},
	"disks.interface":                                       {"SCSI"},
	"networkInterfaces.stackType":                           {"IPV4_ONLY"},

	"networkInterfaces.accessConfigs.networkTier": {"PREMIUM"},
}
