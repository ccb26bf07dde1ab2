package compute

import (
	"cmp"
	"path"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// describeMachine reads what a VM and a template have in common. Types are
// bare names, as a template wants them. settings are those that will be merged
// over the result.
func describeMachine(s *lifecycle.Spec, settings any) *compute.InstanceProperties {
	machine := &compute.InstanceProperties{
		MachineType:       path.Base(s.Public(cmp.Or(s.Text("instance_type"), "n1-standard-1"))),
		CanIpForward:      s.Bool("can_ip_forward", false),
		Labels:            s.StringMap("labels"),
		Tags:              &compute.Tags{Items: gce.Tags(s.Strings("tags"))},
		Metadata:          describeMetadata(s),
		ServiceAccounts:   []*compute.ServiceAccount{serviceAccount(s)},
		NetworkInterfaces: []*compute.NetworkInterface{firstInterface(s, settings)},
		ForceSendFields:   []string{"CanIpForward"},
	}
	if s.Bool("spot", false) {
		machine.Scheduling = &compute.Scheduling{
			ProvisioningModel: "SPOT", Preemptible: true, AutomaticRestart: new(false), OnHostMaintenance: "TERMINATE", InstanceTerminationAction: "STOP",
		}
	}
	boot := &compute.AttachedDiskInitializeParams{
		SourceImage: imageURL(s, "image_id"), DiskSizeGb: s.Int("boot_disk_size", 0, mostDiskSize), DiskType: s.Text("boot_disk_type"),
	}
	if boot.SourceImage != "" {
		machine.Disks = []*compute.AttachedDisk{{Boot: true, AutoDelete: true, InitializeParams: boot}}
	}
	return machine
}

func firstInterface(s *lifecycle.Spec, settings any) *compute.NetworkInterface {
	nic := &compute.NetworkInterface{}
	// A network from the settings must not end up paired with another's subnetwork.
	given := fields.List(lifecycle.Field(settings, "networkInterfaces"))
	if len(given) == 0 || lifecycle.Field(given[0], "network") == nil && lifecycle.Field(given[0], "subnetwork") == nil {
		nic.Network, nic.Subnetwork = gce.Network(s)
		for _, network := range gce.Related(s, "networks") {
			if nic.Subnetwork == "" && network.Value("autoCreateSubnetworks") == false {
				s.Errorf("", "the network %s has auto_subnets: false; lead the relationship to one of its SubNetworks", network.Name)
			}
		}
	}
	if s.Bool("ipv6", false) {
		nic.StackType = "IPV4_IPV6"
		if subnetworks := gce.Related(s, "subnetworks"); len(subnetworks) > 0 && subnetworks[0].String("ipv6AccessType") == "EXTERNAL" {
			nic.Ipv6AccessConfigs = []*compute.AccessConfig{{Name: "external-ipv6", Type: "DIRECT_IPV6", NetworkTier: premiumTier}}
		}
	}
	if s.Bool("external_ip", false) {
		config := gce.AccessConfig("")
		nic.AccessConfigs = []*compute.AccessConfig{{Name: fields.String(config, "name"), Type: fields.String(config, "type")}}
	}
	return nic
}

func serviceAccount(s *lifecycle.Spec) *compute.ServiceAccount {
	account := &compute.ServiceAccount{Email: cmp.Or(gce.Account(s), "default"), Scopes: words(s.Strings("scopes"))}
	switch {
	case len(account.Scopes) > 0:
	case account.Email == "default":
		account.Scopes = []string{"devstorage.read_write", "logging.write"}
	default: // an account of its own is limited by its roles
		account.Scopes = []string{"cloud-platform"}
	}
	for i, scope := range account.Scopes {
		if !strings.Contains(scope, "/") {
			account.Scopes[i] = "https://www.googleapis.com/auth/" + scope
		}
	}
	return account
}
