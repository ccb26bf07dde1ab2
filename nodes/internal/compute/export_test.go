package compute

import (
	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

// OtherKinds are those that no type has as its own, with their models.
var OtherKinds = map[*lifecycle.Kind]any{autoscalerKind(): compute.Autoscaler{}, snapshotKind(""): compute.Snapshot{}}

// ContentField is listed as a field, though no API has it.
const ContentField = contentField
