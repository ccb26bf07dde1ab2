package dns

import (
	"cmp"
	"path"
	"strings"

	"google.golang.org/api/dns/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/clouddns"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func dnsRecord() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "dns.record",
		Locate: recordRef,
		Body:   recordBody,
		Kind: lifecycle.Kind{
			Conventions: clouddns.RecordSets, Serves: true, Swap: clouddns.Swap, Swaps: sameName, Immutable: "name type",
			Updates: []lifecycle.Update{{Fields: "ttl rrdatas routingPolicy signatureRrdatas", Others: true, Send: func(e lifecycle.Edit) []gcp.Request {
				return []gcp.Request{clouddns.Swap(e.Ref, e.Live, e.Next)}
			}}},
		},
		Attributes: func(s *lifecycle.Spec, live object) object {
			attributes := object{"name": recordLabel(s), "created": true}
			if live != nil {
				attributes["resource_id"] = live["name"]
			}
			return attributes
		},
		Import: []importer.Kind{{NodeType: "DNSRecord", Children: importer.ReadRecords, Model: dns.ResourceRecordSet{}, Describe: importRecord}},
	}
}

// sameName reports whether two sets differ only in type. The name must not be missing between them.
func sameName(from, to gcp.Ref) bool {
	return path.Dir(string(from)) == path.Dir(string(to)) && fields.Known(string(to))
}

func recordLabel(s *lifecycle.Spec) string { return cmp.Or(s.GivenName("name"), s.Node.Name) }

func recordRef(s *lifecycle.Spec) gcp.Ref {
	zones := clouddns.RelatedZones(s)
	if len(zones) != 1 {
		s.Errorf("", "a record needs exactly one dns_record_contained_in_zone relationship, to its DNSZone")
		return gcp.Ref("projects/"+fields.Unknown).Child("managedZones", fields.Unknown).Child("rrsets", fields.Unknown+"/"+fields.Unknown)
	}
	label, domain := strings.ToLower(recordLabel(s)), zones[0].String("dnsName")
	name := label + "." + domain
	switch {
	case label == "@":
		name = domain
	case strings.HasSuffix(label, "."):
		if name = label; name != domain && !strings.HasSuffix(name, "."+domain) {
			s.Errorf("name", "%q is outside the zone %s; give only the part before the zone's name", label, domain)
		}
	case strings.HasSuffix("."+label+".", "."+domain):
		s.Warnf("name", "the zone's name is added, which makes the record %s; end name with a dot, or leave the zone's name out", name)
	}
	if !isDomain(name) {
		s.Errorf("name", "%q is not a domain name", name)
	}
	project := gcp.Ref("projects/" + zones[0].String("project"))
	if zones[0].Value("project") == nil { // Cloudify's plugin recorded none
		project = s.Config.Project()
	}
	zone := project.Child("managedZones", zones[0].String("name"))
	return zone.Child("rrsets", s.Public(name)+"/"+strings.ToUpper(cmp.Or(s.Text("type"), "A")))
}

func recordBody(s *lifecycle.Spec, ref gcp.Ref) any {
	name, recordType, _ := strings.Cut(ref.Name(), "/")
	body := &dns.ResourceRecordSet{Name: name, Type: recordType, Ttl: s.Int("ttl", 86400, mostSeconds), ForceSendFields: []string{"Ttl"}}
	for _, text := range append(s.Reader.Strings("resources"), linkedAddresses(s, recordType)...) {
		data, err := recordData(recordType, text)
		if err != nil && fields.Known(text) {
			s.Errorf("resources", "%v", err)
		}
		body.Rrdatas = gce.Union(body.Rrdatas, s.Derived(text, data))
	}
	if policy := s.Setting("routingPolicy"); len(body.Rrdatas) > 0 && !fields.IsZero(policy) && policy != fields.Unknown {
		s.Errorf("resources", "a record has either data or a routing policy; remove one of them")
	}
	if len(body.Rrdatas) == 0 && s.Setting("routingPolicy") == nil && s.Setting("rrdatas") == nil {
		s.Errorf("resources", "the record has no data; list it in resources, or connect the record to an Instance or an Address")
	}
	zones := clouddns.RelatedZones(s)
	atApex := len(zones) > 0 && name == zones[0].String("dnsName")
	if atApex && (recordType == "NS" || recordType == "SOA") && !zones[0].Enabled("use_external_resource") {
		s.Displace() // a zone comes with these two sets, and cannot be without them
	}
	if recordType == "CNAME" && (len(body.Rrdatas) > 1 || atApex) {
		s.Errorf("", "a CNAME has exactly one target, and cannot be at the zone's own name")
	}
	return body
}
