package sql

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

const (
	networking  = "//servicenetworking.googleapis.com/"
	connections = networking + "v1/services/servicenetworking.googleapis.com/connections"
	peering     = "servicenetworking-googleapis-com"
	rangesField = "reservedPeeringRanges"
)

// ranges are the entries of a connection, which others share. It comes with the first, and goes with the last.
var ranges = &lifecycle.Effect{
	Field: "connection", Holders: &mutation.Conventions{Name: "sql.connection", API: connectionAPI{}, Ownership: mutation.ByAbsence{}},
	Holds: func(connection, entry object) bool {
		return slices.Contains(fields.List(connection[rangesField]), entry["range"])
	},
	Add: func(b lifecycle.Binding) []gcp.Request {
		return setRanges(b.Live, gce.Union(fields.Texts(b.Live[rangesField]), fields.String(b.Entry, "range")))
	},
	Remove: func(b lifecycle.Binding) []gcp.Request {
		return setRanges(b.Live, gce.Without(fields.Texts(b.Live[rangesField]), fields.String(b.Entry, "range")))
	},
	// GCP holds a connection for days after its last user has gone. Removing the peering leaks it, which matters only if the network stays.
	Fallback: func(s *lifecycle.Spec, b lifecycle.Binding) ([]gcp.Request, string) {
		if network := networkOf(b.Ref); s.IsGoing(network) && len(fields.List(b.Live[rangesField])) == 1 {
			return []gcp.Request{gce.Post(network, "removePeering", object{"name": peering})}, ""
		}
		return nil, "GCP holds it for up to four days after its last instance is deleted; `provision forget " + s.Node.Name + "` leaves it there"
	},
}

func setRanges(connection object, wanted []string) []gcp.Request {
	request := gcp.Request{Method: http.MethodPost, Path: connections, Poll: networking + "v1/"}
	request.Body = object{"network": connection["network"], rangesField: fields.FromTexts(wanted)}
	switch present := fields.List(connection[rangesField]); {
	case len(wanted) == 0:
		request.Path, request.Body = connections+"/"+peering, object{"consumerNetwork": connection["network"]}
	case len(present) > 0: // without force, GCP refuses to drop a range that was added since the read
		request.Method, request.Path = http.MethodPatch, connections+"/-"
		request.Query = map[string]string{"updateMask": rangesField, "force": strconv.FormatBool(len(wanted) < len(present))}
	}
	return []gcp.Request{request}
}

func networkOf(connection gcp.Ref) gcp.Ref {
	network, _, _ := connection.Split()
	return gcp.Ref(network.Relative())
}

type connectionAPI struct{ gce.API }

// Get returns a connection with no ranges for a network that has none.
func (connectionAPI) Get(ctx context.Context, get mutation.Getter, ref gcp.Ref) (object, error) {
	network := networkOf(ref)
	if live, err := get(ctx, network); live == nil {
		return nil, err
	}
	project, err := get(ctx, gcp.Ref("//cloudresourcemanager.googleapis.com/v1/projects/"+network.Project()))
	if err != nil {
		return nil, err
	}
	numbered := "projects/" + fields.String(project, "projectNumber") + "/global/networks/" + network.Name()
	page, err := get(ctx, gcp.Ref(connections+"?network="+url.QueryEscape(numbered)))
	return fields.Merge(fields.Find(page, "connections", "peering", peering), object{"network": numbered}), err
}
