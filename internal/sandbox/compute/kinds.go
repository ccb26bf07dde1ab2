package compute

import (
	"maps"
	"regexp"
	"strings"
)

// A kind says what is peculiar to one Compute collection. Its scopes and paths come from the discovery documents.
type kind struct {
	name           string   // as in compute#NAME
	quota          string   // the metric that counts it
	refs           []ref    // fields that name other resources
	defaults       object   // what the server fills in
	required       []string // fields without which it cannot be made
	immutable      []string // fields that patch and update cannot change
	patchable      []string // if set, patch can change no other field that the discovery document has
	outputOnly     []string // fields that every body is ignored in, though the document does not flag them
	ownMethod      []string // fields that insert sets, and that patch and update ignore
	creatingStatus string   // its status while it is being created
	labels         labelling
	locking        locking
	concurrent     bool // it takes a change while another is in progress
	lateInUse      bool // deleting it while it is in use fails inside the operation

	// prepare checks and completes a new or changed resource, after defaults and references.
	prepare func(*pendingResource) error
	// index derives index keys, usage and inner fingerprints from the body.
	index func(*pendingResource)
	// saved runs once a new or changed resource is stored.
	saved func(*pendingResource) error
	// view adds the fields that are not stored.
	view func(*cloud, *resource, object)
	// onDelete checks that it may be deleted, and deletes what goes with it.
	onDelete func(*pendingResource) error

	actions map[string]action // methods that change it; they replace patch and update if so named
	reads   map[string]func(*call, *pendingResource) (any, error)
}

// An action applies a request to a pending resource, which is then prepared and stored.
type action func(p *pendingResource, request input) error

// A ref is a field that holds URLs, and the collections that they may name.
type ref struct {
	field  string
	to     string // collections, separated by spaces
	weak   bool   // it does not keep the other resource from being deleted
	local  bool   // the other resource must be in the same scope
	nearby bool   // the other resource must be in the same region
	// foreign matches values that name nothing in Compute. They are kept as sent.
	foreign *regexp.Regexp
	asSent  bool // it is echoed as it was sent, not as a full URL
}

type labelling int

const (
	noLabels       labelling = iota
	labelsOnInsert           // insert sets labels
	labelsLater              // insert silently drops them
)

// locking is the use that a kind makes of its fingerprint.
type locking int

const (
	noFingerprint locking = iota
	fingerprintOptional
	fingerprintRequired
)

// kinds is filled by init, since its functions refer back to it.
var kinds map[string]*kind

func init() {
	kinds = map[string]*kind{
		"addresses":             addressKind(),
		"autoscalers":           autoscalerKind(),
		"backendBuckets":        backendBucketKind(),
		"backendServices":       backendServiceKind(),
		"disks":                 diskKind(),
		"externalVpnGateways":   externalGatewayKind(),
		"firewalls":             firewallKind(),
		"forwardingRules":       forwardingRuleKind(),
		"healthChecks":          healthCheckKind(),
		"httpHealthChecks":      legacyHealthCheckKind("httpHealthCheck", 80),
		"httpsHealthChecks":     legacyHealthCheckKind("httpsHealthCheck", 443),
		"images":                imageKind(),
		"instanceGroupManagers": managedGroupKind(),
		"instanceGroups":        instanceGroupKind(),
		"instanceTemplates":     templateKind(),
		"instances":             instanceKind(),
		"networks":              networkKind(),
		"networkEndpointGroups": endpointGroupKind(),
		"projects":              projectKind(),
		"resourcePolicies":      resourcePolicyKind(),
		"routers":               routerKind(),
		"routes":                routeKind(),
		"securityPolicies":      securityPolicyKind(),
		"serviceAttachments":    serviceAttachmentKind(),
		"snapshots":             snapshotKind(),
		"sslCertificates":       certificateKind(),
		"sslPolicies":           sslPolicyKind(),
		"subnetworks":           subnetworkKind(),
		"targetGrpcProxies":     grpcProxyKind(),
		"targetHttpProxies":     httpProxyKind(),
		"targetHttpsProxies":    httpsProxyKind(),
		"targetInstances":       targetInstanceKind(),
		"targetPools":           targetPoolKind(),
		"targetSslProxies":      sslProxyKind(),
		"targetTcpProxies":      tcpProxyKind(),
		"urlMaps":               urlMapKind(),
		"vpnGateways":           vpnGatewayKind(),
		"vpnTunnels":            withClassicVPN(vpnTunnelKind()),
	}
	maps.Copy(kinds, shapeKinds())
}

// unsupportedResources share a collection's name with a kind, but not its rules.
var unsupportedResources = []string{"regionInstances"}

func (k *kind) schema() string { return "compute." + strings.ToUpper(k.name[:1]) + k.name[1:] }

// kindOf is nil for what is not a Compute resource.
func kindOf(r *resource) *kind {
	if t := parseTarget(r.Path); t.parent() == r.Parent && (t.global() || t.region() != "") {
		return kinds[t.collection]
	}
	return nil
}

// sets is the action that copies fields from the request.
func sets(fields ...string) action {
	return func(p *pendingResource, request input) error {
		p.body.CopyFrom(request.Body, fields...)
		return nil
	}
}

// merges is the action that patches one field with the request.
func merges(field string) action {
	return func(p *pendingResource, request input) error {
		p.body.Ensure(field).Merge(request.Body)
		return nil
	}
}

// Compute's prefixes for index keys. Journals hold them, so they cannot change.
const (
	keyIP          = "ip:"
	keyReserved    = "reserved:"
	keyAlias       = "alias:"
	keyULA         = "ula:"
	keySubnet      = "subnet:"
	keyFamily      = "family:"
	keyBusy        = "busy:"
	keyDeleting    = "deleting:"
	keyAffected    = "affected:"
	keyRouting     = "routing:"
	keyInFlight    = "flight:"
	keyReconciling = "settling:"
)
