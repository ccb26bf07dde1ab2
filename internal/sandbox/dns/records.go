package dns

import (
	"fmt"
	"net/http"
	"net/netip"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/miekg/dns"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

const (
	maxChangeSets  = 1000
	maxChangeBytes = 100_000
	maxRecords     = 100
	keyRecordName  = "name:"
)

var recordTypes = strings.Fields("A AAAA CAA CNAME DNSKEY DS HTTPS IPSECKEY MX NAPTR NS PTR SOA SPF SRV SSHFP SVCB TLSA TXT")

func (z zoneCall) sets() string { return z.path + "/rrsets" }

func (z zoneCall) setPath(name, typ string) string {
	return z.sets() + "/" + strings.ToLower(name) + "/" + typ
}

func (z zoneCall) nameKey(name string) string { return keyRecordName + z.setPath(name, "") }

func (z zoneCall) changePath(id uint64) string { return fmt.Sprintf("%s/changes/%012d", z.path, id) }

// apply makes one change. Its caller's transaction makes it atomic.
func (z zoneCall) apply(deletions, additions []object, pending time.Duration) (*core.Resource, error) {
	if err := z.checkChange(deletions, additions); err != nil {
		return nil, err
	}
	for i, set := range deletions {
		field, path := fmt.Sprintf("entity.change.deletions[%d]", i), z.setPath(set.Str("name"), set.Str("type"))
		if z.Lookup(path) == nil {
			return nil, notFound(field, describeSet(set))
		}
		stored := z.Lookup(path).Object()
		setKinds("dns.ResourceRecordSet", stored) // An older journal has none within a routing policy.
		if stored.Int("ttl") != set.Int("ttl") || !core.Equal(stored["routingPolicy"], set["routingPolicy"]) ||
			!slices.Equal(slices.Sorted(slices.Values(stored.Strings("rrdatas"))), slices.Sorted(slices.Values(set.Strings("rrdatas")))) {
			return nil, core.ConditionNotMet("Precondition not met for '%s'", field)
		}
		z.Remove(path)
	}
	for i, set := range additions {
		if err := z.addSet(fmt.Sprintf("entity.change.additions[%d]", i), set); err != nil {
			return nil, err
		}
	}
	for _, typ := range []string{"NS", "SOA"} {
		if z.Lookup(z.setPath(z.zone.Str("dnsName"), typ)) == nil {
			return nil, core.BadRequest("invalidZoneApex", "A zone must contain exactly one resource record set of type '%s' at the apex.", typ)
		}
	}
	id, now := z.Next("changes:"+z.zone.Str("id"))-1, time.Now()
	change := &core.Resource{Path: z.changePath(id), Parent: z.path + "/changes", Maker: z.path, Time: now.Add(pending), Body: core.Encode(object{
		"kind": "dns#change", "id": strconv.FormatUint(id, 10), "startTime": core.UTCTime(now), "additions": core.AsList(additions), "deletions": core.AsList(deletions),
	})}
	z.Put(change)
	return change, nil
}

func describeSet(set object) string { return set.Str("name") + " (" + set.Str("type") + ")" }

func (z zoneCall) addSet(field string, set object) error {
	name, typ := set.Str("name"), set.Str("type")
	if err := checkRoutingPolicy(field+".routingPolicy", typ, set.Obj("routingPolicy")); err != nil {
		return err
	}
	r := &core.Resource{Path: z.setPath(name, typ), Parent: z.sets(), Body: core.Encode(set), Claims: []string{z.nameKey(name)}}
	apex := name == z.zone["dnsName"]
	switch {
	case z.Lookup(r.Path) != nil:
		return alreadyExists(field, describeSet(set))
	case z.Lookup(z.setPath(name, "CNAME")) != nil, typ == "CNAME" && z.First(z.nameKey(name)) != "":
		status := http.StatusBadRequest
		if z.Enabled(CNAMEConflict409) {
			status = http.StatusConflict
		}
		return core.Errorf(status, "cnameResourceRecordSetConflict", "The resource record set '%s' is invalid because the DNS name '%s' may have either one CNAME resource record set or resource record sets of other types, but not both.", field, name)
	case typ == "SOA" && !apex:
		return invalid(field+".name", name)
	case apex && (typ == "NS" || typ == "SOA"):
		r.Maker = z.path
	}
	z.Put(r)
	return nil
}

func (z zoneCall) checkChange(deletions, additions []object) error {
	size := 0
	for label, sets := range map[string][]object{"deletions": deletions, "additions": additions} {
		for i, set := range sets {
			if err := z.checkSet(fmt.Sprintf("entity.change.%s[%d]", label, i), set); err != nil {
				return err
			}
			size += len(strings.Join(set.Strings("rrdatas"), ""))
		}
	}
	switch {
	case len(deletions)+len(additions) == 0:
		return required("entity.change")
	case len(deletions) > maxChangeSets || len(additions) > maxChangeSets || size > maxChangeBytes:
		return core.Errorf(http.StatusForbidden, "quotaExceeded", "A change can hold %d additions, %[1]d deletions and %d bytes of data.", maxChangeSets, maxChangeBytes)
	}
	return nil
}

var recordNamePattern = lazy.Compile(`^(\*\.)?([\w/-]+\.)+$`)

// checkSet also normalizes the set, as Cloud DNS does.
func (z zoneCall) checkSet(field string, set object) error {
	set.Prune()
	name, typ, records := strings.ToLower(set.Str("name")), set.Str("type"), set.List("rrdatas")
	switch {
	case !isFullName(name) || !recordNamePattern.MatchString(name) || !dns.IsSubDomain(z.zone.Str("dnsName"), name):
		return invalid(field+".name", set.Str("name"))
	case !slices.Contains(recordTypes, typ):
		return invalid(field+".type", typ)
	case set.Int("ttl") < 0:
		return invalid(field+".ttl", set["ttl"])
	case len(records) == 0 && !set.Has("routingPolicy"):
		return required(field + ".rrdata")
	case len(records) > 0 && set.Has("routingPolicy"):
		return core.BadRequest("invalid", "The set '%s' can have rrdatas or a routingPolicy, but not both.", field)
	case len(records) > maxRecords:
		return core.Errorf(http.StatusForbidden, "quotaExceeded", "The set '%s' can hold at most %d records.", field, maxRecords)
	case len(records) > 1 && (typ == "CNAME" || typ == "SOA"):
		return core.BadRequest("invalidRecordCount", "The resource record set '%s' is only permitted to have one record because it is of type '%s'.", field, typ)
	}
	set["name"] = name
	set.Fill(object{"ttl": 0})
	setKinds("dns.ResourceRecordSet", set)
	return normalizeData(field, typ, set)
}

// normalizeData checks the records of a set, or of an item of its routing policy.
func normalizeData(field, typ string, holder object) error {
	records := holder.List("rrdatas")
	for i, data := range holder.Strings("rrdatas") {
		normal, ok := normalize(typ, data)
		if !ok || slices.Contains(records[:i], any(normal)) {
			return invalid(fmt.Sprintf("%s.rrdata[%d]", field, i), data)
		}
		records[i] = normal
	}
	return nil
}

func normalize(typ, data string) (string, bool) {
	switch typ {
	case "A", "AAAA":
		ip, err := netip.ParseAddr(data)
		return ip.String(), err == nil && ip.Is4() == (typ == "A")
	case "TXT", "SPF":
		return normalizeText(data)
	}
	if record, err := dns.NewRR(". 0 IN " + typ + " " + data); err != nil || record == nil || strings.TrimSpace(data) == "" || strings.Contains(data, "\n") {
		return "", false
	}
	if slices.Contains([]string{"CNAME", "MX", "NS", "PTR", "SRV"}, typ) {
		words := strings.Fields(strings.ToLower(data))
		return strings.Join(words, " "), isFullName(words[len(words)-1])
	}
	return data, true
}

var (
	textPiecePattern  = lazy.Compile(`^\s*(?:"((?:\\.|[^"\\])*)"|((?:\\.|[^\s"\\])+))`)
	textEscapePattern = lazy.Compile(`\\(\d{3}|.)`)
)

// normalizeText quotes each string of a TXT record. Text outside quotes splits at spaces.
func normalizeText(data string) (string, bool) {
	var pieces []string
	for rest := strings.TrimSpace(data); rest != ""; {
		match := textPiecePattern.FindStringSubmatch(rest)
		if match == nil || len(textEscapePattern.ReplaceAllString(match[1]+match[2], "x")) > 255 {
			return "", false
		}
		pieces, rest = append(pieces, `"`+match[1]+match[2]+`"`), rest[len(match[0]):]
	}
	return strings.Join(pieces, " "), len(pieces) > 0
}

func viewChange(r *core.Resource) object {
	change := r.Object()
	if change["status"] = "done"; time.Now().Before(r.Time) {
		change["status"] = "pending"
	}
	return change
}

func (z zoneCall) createChange() (any, error) {
	r, err := z.apply(z.Body.Objects("deletions"), z.Body.Objects("additions"), z.Latency)
	if err != nil {
		return nil, err
	}
	change := viewChange(r)
	if !z.Enabled(core.InstantOperations) {
		change["status"] = "pending"
	}
	return change, nil
}

func (z zoneCall) getChange() (any, error) {
	id, err := strconv.ParseUint(z.Params["changeId"], 10, 64)
	if r := z.Lookup(z.changePath(id)); r != nil && err == nil {
		return viewChange(r), nil
	}
	return nil, notFound("parameters.changeId", z.Params["changeId"])
}

func (z zoneCall) listChanges() (any, error) {
	if z.Query.Get("sortOrder") == "descending" {
		return nil, core.Unimplemented("sortOrder=descending")
	}
	return z.list(z.path+"/changes", "changes", "dns#changesListResponse", func(r *core.Resource) any { return viewChange(r) })
}

func (z zoneCall) listSets() (any, error) {
	key, name, typ := z.sets(), z.Query.Get("name"), z.Query.Get("type")
	switch {
	case z.Query.Get("filter") != "":
		return nil, core.Unimplemented("a filter on " + z.Method.ID)
	case name == "" && typ != "":
		return nil, required("parameters.name")
	case name != "" && !isFullName(name):
		return nil, invalid("parameters.name", name)
	case name != "":
		key = z.nameKey(name)
	}
	return z.list(key, "rrsets", "dns#resourceRecordSetsListResponse", func(r *core.Resource) any {
		if typ != "" && path.Base(r.Path) != typ {
			return nil
		}
		return r.Body
	})
}

func (z zoneCall) namedSet() (object, error) {
	if r := z.Lookup(z.setPath(z.Params["name"], z.Params["type"])); r != nil {
		return r.Object(), nil
	}
	return nil, notFound("parameters.name", z.Params["name"])
}

func (z zoneCall) getSet() (any, error) { return z.namedSet() }

func (z zoneCall) createSet() (any, error) {
	_, err := z.apply(nil, []object{z.Body}, 0)
	return z.Body, err
}

func (z zoneCall) patchSet() (any, error) {
	old, err := z.namedSet()
	if err != nil {
		return nil, err
	}
	set := old.Clone()
	set.Merge(z.Body)
	_, err = z.apply([]object{old}, []object{set}, 0)
	return set, err
}

func (z zoneCall) deleteSet() (any, error) {
	old, err := z.namedSet()
	if err == nil {
		_, err = z.apply([]object{old}, nil, 0)
	}
	return object{}, err
}
