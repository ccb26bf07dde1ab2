package generic

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// ProducerPeering names the peering of a network's private service connection.
const ProducerPeering = "servicenetworking-googleapis-com"

const (
	connectionSchema = "servicenetworking.Connection"
	keyConnection    = keyPrefix + "servicenetworking/"
	reservedRanges   = "reservedPeeringRanges"
)

func connectionKey(network string) string { return keyConnection + network }

func init() {
	conducts[connectionSchema] = conduct{apply: applyConnection}
	for _, verb := range []string{"create", "patch", "deleteConnection", "list"} {
		methods["servicenetworking.connections."+verb] = serveConnection
	}
}

// connection gives a network's connection, or nil if it has none or has lost its peering.
func (s service) connection(network string) object {
	if r := s.Lookup(connectionKey(network)); r != nil && r.Maker == "" {
		return r.Object()
	}
	return nil
}

// HideConnection follows the removal of a ProducerPeering. The connection is no longer listed, but still holds its ranges.
func HideConnection(cloud *core.Cloud, network string) {
	if s := (service{Cloud: cloud}); s.connection(network) != nil {
		s.setListed(connectionKey(network), false)
	}
}

var numberedNetwork = lazy.Compile(`^projects/\d+/global/networks/[^/]+$`)

func serveConnection(c *call) (any, error) {
	name := cmp.Or(c.Query.Get("network"), c.Body.Str("network"), c.Body.Str("consumerNetwork"))
	if producer := c.Params["servicesId"]; producer != "-" && producer != "servicenetworking"+hostSuffix {
		return nil, core.Unimplemented("connections to " + producer)
	} else if !numberedNetwork.MatchString(name) {
		return nil, invalid("The network '%s' must have the form projects/PROJECT_NUMBER/global/networks/NAME.", name)
	}
	network, ready := c.findNetwork("", name)
	c.collection = &collection{api: c.api, plural: c.plural, schema: connectionSchema}
	key := connectionKey(network)
	if err := cmp.Or(c.checkEnabled(projectOf(key), c.Method), need(ready, "The network '%s' was not found.", name)); err != nil {
		return nil, err
	}
	w := &core.Work{Verb: verbUpdate, Target: key, Input: core.Input{Body: object{
		"network": name, reservedRanges: c.Body[reservedRanges], "peering": ProducerPeering, "service": "services/servicenetworking" + hostSuffix,
	}, Query: c.Query}}
	switch c.Method.Verb() {
	case "list":
		if c.connection(network) == nil {
			return object{}, nil
		}
		return object{"connections": []any{c.show(c.Lookup(key), c.schema)}}, nil
	case "deleteConnection":
		w.Verb = verbDelete
	case "create":
		w.Verb = verbCreate
	}
	if err := cmp.Or(c.checkIdle(key), c.Body.Check(w.Verb == verbDelete || len(c.Body.List(reservedRanges)) > 0, reservedRanges, "It cannot be empty.")); err != nil {
		return nil, err
	}
	return c.submit(w)
}

// applyConnection makes its checks inside the operation, as GCP does.
func applyConnection(s service, w *core.Work) error {
	network, old := nameOf(w.Target), s.read(w.Target)
	if w.Verb == verbDelete {
		return s.disconnect(network)
	}
	ranges, held := w.Body.Strings(reservedRanges), old.Strings(reservedRanges)
	for _, name := range ranges {
		address := s.read("projects/" + projectOf(w.Target) + "/global/addresses/" + name)
		if address["purpose"] != "VPC_PEERING" || !strings.HasSuffix(address.Str("network"), "/"+network) {
			return failedPrecondition("Allocated IP range '%s' not found in network.", name)
		}
	}
	removes := slices.ContainsFunc(held, func(name string) bool { return !slices.Contains(ranges, name) })
	if err := cmp.Or(
		need(old == nil || w.Verb != verbCreate || !removes && len(ranges) == len(held), "Cannot modify allocated ranges in CreateConnection. Please use UpdateConnection. Existing allocated IP ranges: %v.", held),
		need(!removes || strings.EqualFold(w.Query.Get("force"), "true"), "Cannot remove allocated ranges without force. Existing allocated IP ranges: %v.", held),
	); err != nil {
		return err
	}
	if err := s.compute().SetProducerPeering(network, true); err != nil {
		return err
	}
	body := w.Body.Clone()
	body.CopyFrom(old, private)
	s.Put(&core.Resource{
		Path: w.Target, Body: core.Encode(body), Claims: []string{core.KeyWith + network},
		Data: core.Encode(object{"schema": connectionSchema, "kind": "servicenetworking#connection"}),
	})
	return nil
}

func (s service) disconnect(network string) error {
	old := s.read(connectionKey(network))
	if old == nil {
		return core.NotFound(network + "/connection")
	}
	used := slices.ContainsFunc(s.Paths(keySQLInstances), func(key string) bool { return s.read(key).Str(private+".network") == network })
	if used || s.Enabled(LingeringProducers) && old.Bool(private+".used") {
		return failedPrecondition("Failed to delete connection; Producer services (e.g. CloudSQL, Cloud Memstore, etc.) are still using this connection.")
	}
	s.Remove(connectionKey(network))
	return s.compute().SetProducerPeering(network, false)
}
