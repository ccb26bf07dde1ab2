package sandbox

import (
	"fmt"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/miekg/dns"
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
func (z zoneCall) apply(deletions, additions []object, pending time.Duration) (*resource, error) {
	if err := z.checkChange(deletions, additions); err != nil {
		return nil, err
	}
	for i, set := range deletions {
		field, path := fmt.Sprintf("entity.change.deletions[%d]", i), z.setPath(set.str("name"), set.str("type"))
		if z.items[path] == nil {
			return nil, dnsNotFound(field, describeSet(set))
		}
		stored := z.items[path].object()
		if stored.num("ttl") != set.num("ttl") || !same(stored["routingPolicy"], set["routingPolicy"]) ||
			!slices.Equal(slices.Sorted(slices.Values(stored.strings("rrdatas"))), slices.Sorted(slices.Values(set.strings("rrdatas")))) {
			return nil, conditionNotMet("Precondition not met for '%s'", field)
		}
		z.remove(path)
	}
	for i, set := range additions {
		if err := z.addSet(fmt.Sprintf("entity.change.additions[%d]", i), set); err != nil {
			return nil, err
		}
	}
	for _, typ := range []string{"NS", "SOA"} {
		if z.items[z.setPath(z.zone.str("dnsName"), typ)] == nil {
			return nil, badRequest("invalidZoneApex", "A zone must contain exactly one resource record set of type '%s' at the apex.", typ)
		}
	}
	id, now := z.next("changes:"+z.zone.str("id"))-1, time.Now()
	change := &resource{Path: z.changePath(id), Parent: z.path + "/changes", Maker: z.path, Time: now.Add(pending), Body: encode(object{
		"kind": "dns#change", "id": strconv.FormatUint(id, 10), "startTime": utcTime(now), "additions": asList(additions), "deletions": asList(deletions),
	})}
	z.put(change)
	return change, nil
}

func describeSet(set object) string { return set.str("name") + " (" + set.str("type") + ")" }

func (z zoneCall) addSet(field string, set object) error {
	name, typ := set.str("name"), set.str("type")
	r := &resource{Path: z.setPath(name, typ), Parent: z.sets(), Body: encode(set), Claims: []string{z.nameKey(name)}}
	apex := name == z.zone["dnsName"]
	switch {
	case z.items[r.Path] != nil:
		return dnsExists(field, describeSet(set))
	case z.items[z.setPath(name, "CNAME")] != nil, typ == "CNAME" && z.first(z.nameKey(name)) != "":
		status := http.StatusBadRequest
		if z.behaviors[CNAMEConflict409] {
			status = http.StatusConflict
		}
		return refusal(status, "cnameResourceRecordSetConflict", "The resource record set '%s' is invalid because the DNS name '%s' may have either one CNAME resource record set or resource record sets of other types, but not both.", field, name)
	case typ == "SOA" && !apex:
		return dnsInvalid(field+".name", name)
	case apex && (typ == "NS" || typ == "SOA"):
		r.Maker = z.path
	}
	z.put(r)
	return nil
}

func (z zoneCall) checkChange(deletions, additions []object) error {
	size := 0
	for label, sets := range map[string][]object{"deletions": deletions, "additions": additions} {
		for i, set := range sets {
			if err := z.checkSet(fmt.Sprintf("entity.change.%s[%d]", label, i), set); err != nil {
				return err
			}
			size += len(strings.Join(set.strings("rrdatas"), ""))
		}
	}
	switch {
	case len(deletions)+len(additions) == 0:
		return badRequest("required", "The 'entity.change' parameter is required but was missing.")
	case len(deletions) > maxChangeSets || len(additions) > maxChangeSets || size > maxChangeBytes:
		return refusal(http.StatusForbidden, "quotaExceeded", "A change can hold %d additions, %[1]d deletions and %d bytes of data.", maxChangeSets, maxChangeBytes)
	}
	return nil
}

var recordNamePattern = regexp.MustCompile(`^(\*\.)?([\w/-]+\.)+$`)

// checkSet also respells the set as Cloud DNS returns it.
func (z zoneCall) checkSet(field string, set object) error {
	set.prune()
	name, typ, records := strings.ToLower(set.str("name")), set.str("type"), set.list("rrdatas")
	switch {
	case !isFullName(name) || !recordNamePattern.MatchString(name) || !dns.IsSubDomain(z.zone.str("dnsName"), name):
		return dnsInvalid(field+".name", set.str("name"))
	case !slices.Contains(recordTypes, typ):
		return dnsInvalid(field+".type", typ)
	case set.num("ttl") < 0:
		return dnsInvalid(field+".ttl", set["ttl"])
	case len(records) == 0 && !set.has("routingPolicy"):
		return badRequest("required", "The '%s.rrdata' parameter is required but was missing.", field)
	case len(records) > maxRecords:
		return refusal(http.StatusForbidden, "quotaExceeded", "The set '%s' can hold at most %d records.", field, maxRecords)
	case len(records) > 1 && (typ == "CNAME" || typ == "SOA"):
		return badRequest("invalidRecordCount", "The resource record set '%s' is only permitted to have one record because it is of type '%s'.", field, typ)
	}
	for i, data := range set.strings("rrdatas") {
		spelled, ok := respell(typ, data)
		if !ok || slices.Contains(records[:i], any(spelled)) {
			return dnsInvalid(fmt.Sprintf("%s.rrdata[%d]", field, i), data)
		}
		records[i] = spelled
	}
	set["name"], set["kind"] = name, "dns#resourceRecordSet"
	set.fill(object{"ttl": 0})
	return nil
}

func respell(typ, data string) (string, bool) {
	switch typ {
	case "A", "AAAA":
		ip, err := netip.ParseAddr(data)
		return ip.String(), err == nil && ip.Is4() == (typ == "A")
	case "TXT", "SPF":
		return respellText(data)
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
	textPiecePattern  = regexp.MustCompile(`^\s*(?:"((?:\\.|[^"\\])*)"|((?:\\.|[^\s"\\])+))`)
	textEscapePattern = regexp.MustCompile(`\\(\d{3}|.)`)
)

// respellText quotes each string of a TXT record. Text outside quotes splits at spaces.
func respellText(data string) (string, bool) {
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

func viewChange(r *resource) object {
	change := r.object()
	if change["status"] = "done"; time.Now().Before(r.Time) {
		change["status"] = "pending"
	}
	return change
}

func (z zoneCall) createChange() (any, error) {
	r, err := z.apply(z.body.objects("deletions"), z.body.objects("additions"), z.latency)
	if err != nil {
		return nil, err
	}
	change := viewChange(r)
	if !z.behaviors[InstantOperations] {
		change["status"] = "pending"
	}
	return change, nil
}

func (z zoneCall) getChange() (any, error) {
	id, err := strconv.ParseUint(z.params["changeId"], 10, 64)
	if r := z.items[z.changePath(id)]; r != nil && err == nil {
		return viewChange(r), nil
	}
	return nil, dnsNotFound("parameters.changeId", z.params["changeId"])
}

func (z zoneCall) listChanges() (any, error) {
	if z.query.Get("sortOrder") == "descending" {
		return nil, unimplemented("sortOrder=descending")
	}
	return z.dnsList(z.path+"/changes", "changes", "dns#changesListResponse", func(r *resource) any { return viewChange(r) })
}

func (z zoneCall) listSets() (any, error) {
	key, name, typ := z.sets(), z.query.Get("name"), z.query.Get("type")
	switch {
	case z.query.Get("filter") != "":
		return nil, unimplemented("a filter on " + z.method.ID)
	case name == "" && typ != "":
		return nil, badRequest("required", "The 'parameters.name' parameter is required but was missing.")
	case name != "" && !isFullName(name):
		return nil, dnsInvalid("parameters.name", name)
	case name != "":
		key = z.nameKey(name)
	}
	return z.dnsList(key, "rrsets", "dns#resourceRecordSetsListResponse", func(r *resource) any {
		if typ != "" && lastSegment(r.Path) != typ {
			return nil
		}
		return r.Body
	})
}

func (z zoneCall) namedSet() (object, error) {
	if r := z.items[z.setPath(z.params["name"], z.params["type"])]; r != nil {
		return r.object(), nil
	}
	return nil, dnsNotFound("parameters.name", z.params["name"])
}

func (z zoneCall) getSet() (any, error) { return z.namedSet() }

func (z zoneCall) createSet() (any, error) {
	_, err := z.apply(nil, []object{z.body}, 0)
	return z.body, err
}

func (z zoneCall) patchSet() (any, error) {
	old, err := z.namedSet()
	if err != nil {
		return nil, err
	}
	set := old.clone()
	set.merge(z.body)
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
