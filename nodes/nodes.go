// Package nodes holds the GCP node types, in a package for each API.
package nodes

import (
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/nodes/internal/compute"
	"github.com/gcp-provision/gcp-provision/nodes/internal/dns"
	"github.com/gcp-provision/gcp-provision/nodes/internal/gke"
	"github.com/gcp-provision/gcp-provision/nodes/internal/iam"
	"github.com/gcp-provision/gcp-provision/nodes/internal/keypair"
	"github.com/gcp-provision/gcp-provision/nodes/internal/kms"
	"github.com/gcp-provision/gcp-provision/nodes/internal/logging"
	"github.com/gcp-provision/gcp-provision/nodes/internal/monitoring"
	"github.com/gcp-provision/gcp-provision/nodes/internal/project"
	"github.com/gcp-provision/gcp-provision/nodes/internal/pubsub"
	"github.com/gcp-provision/gcp-provision/nodes/internal/resource"
	"github.com/gcp-provision/gcp-provision/nodes/internal/run"
	"github.com/gcp-provision/gcp-provision/nodes/internal/secrets"
	"github.com/gcp-provision/gcp-provision/nodes/internal/sql"
	"github.com/gcp-provision/gcp-provision/nodes/internal/storage"
)

// Types returns every node type, for the root package to serve. To others the
// values are opaque.
func Types() []*lifecycle.Type {
	return slices.Concat(
		compute.Types(), dns.Types(), iam.Types(), project.Types(), gke.Types(), pubsub.Types(), logging.Types(), monitoring.Types(),
		storage.Types(), sql.Types(), secrets.Types(), run.Types(), kms.Types(), []*lifecycle.Type{keypair.Type(), resource.Type()},
	)
}
