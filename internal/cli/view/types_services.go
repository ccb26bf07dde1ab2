package view

import (
	"regexp"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
)

// service is a page of the type reference.
type service struct {
	page, title string
	// tasks matches the task of one of its node types.
	tasks string
}

// services are in the order of the reference. A type is on the first page that fits.
var services = []service{
	{"machines", "Compute Engine: VMs and disks", `compute.(instance|managed_instance|disk|snapshot|existing_snapshot|resource_policy|image|keypair)`},
	{"networks", "Compute Engine: networks", `compute.(network\.|network_peering|subnetwork|route|firewall|security_group|address|external_ip|access)`},
	{"load-balancing", "Compute Engine: load balancing", `compute\.`},
	{"dns", "Cloud DNS", `dns\.`},
	{"iam", "Projects and IAM", `(iam|admin|serviceusage)\.`},
	{"storage", "Cloud Storage", `storage\.`},
	{"sql", "Cloud SQL", `sql\.`},
	{"secrets", "Secret Manager and KMS", `(secretmanager|kms)\.`},
	{"containers", "Cloud Run and GKE", `(run|container_engine|workflows)\.`},
	{"pubsub", "Pub/Sub", `pubsub\.`},
	{"operations", "Logging and Monitoring", `(logging|monitoring)\.`},
	{"resource", "Any resource", `resource\.`},
	{"relationships", "GCP relationships", ""},
	{"plugins", "Other plugins", ""},
	{"base", "Base types", ""},
}

func (t *catalogType) service() service { return services[t.serviceNumber()] }

func (t *catalogType) serviceNumber() int {
	page := "resource"
	switch {
	case t.Package == "":
		page = "base"
	case t.Package != gcpPackage:
		page = "plugins"
	case t.Relationship:
		page = "relationships"
	}
	return slices.IndexFunc(services, func(s service) bool {
		return s.page == page || page == "resource" && slices.ContainsFunc(t.Operations, func(o blueprint.OperationInfo) bool {
			matched, _ := regexp.MatchString(`cloudify_gcp\.`+s.tasks, o.Implementation) // the patterns are sound
			return matched
		})
	})
}
