package imports

import (
	"fmt"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

var (
	// incidental are the fields that differ between any two objects, however they were made.
	incidental = regexp.MustCompile(`^(id|kind|source\w+Id|\w*[fF]ingerprint|\w+Timestamp|creationTime|expireTime|stateDetails|selfLinkWithId|nameServers|pscConnectionId)$`)
	ownMark    = regexp.MustCompile(`^Cloudify generated.*| \[provision [^\]]*\]$`)
	account    = regexp.MustCompile(`^\d+-compute@`)
	// unordered are the lists whose order means nothing.
	unordered = strings.Fields("allowed denied backends endpoints members metadata.items tags.items peerings subnetworks users usedBy")
)

// objects returns the project's objects by URL, without what tells one project from another.
func (p *project) objects() object {
	all, addresses := object{}, map[string]string{}
	resources := p.Cloud.Resources()
	for _, each := range resources {
		if each["kind"] == "compute#address" {
			addresses[fmt.Sprint(each["address"])] = fmt.Sprint(each["name"])
		}
		for _, source := range e2e.Column(each["disks"], "source") { // the disks that a VM made are not listed
			if strings.HasPrefix(source, computeRoot) {
				resources = append(resources, p.API("GET", source, nil))
			}
		}
	}
	for _, zone := range p.Resources("dns#managedZone") { // nor are a zone's first two records
		for _, set := range p.API("GET", p.url(fmt.Sprint("managedZones/", zone["name"], "/rrsets")), nil)["rrsets"].([]any) {
			resources = append(resources, set.(object))
		}
	}
	for _, each := range resources {
		link, _ := each["selfLink"].(string)
		switch each["kind"] {
		case "compute#instanceGroup":
			each["members"] = p.API("POST", link+"/listInstances", "{}")["items"]
		case "compute#networkEndpointGroup":
			if each["networkEndpointType"] != "SERVERLESS" {
				each["endpoints"] = p.API("POST", link+"/listNetworkEndpoints", nil)["items"]
			}
		}
		key := p.within(link)
		if key == "" {
			key = e2e.Text(each["name"])
			if each["type"] != nil {
				key += "/" + e2e.Text(each["type"])
			}
		}
		all[key] = p.portable("", each, addresses)
	}
	return all
}

func (p *project) portable(path string, value any, addresses map[string]string) any {
	switch value := value.(type) {
	case object:
		kept := object{}
		for name, item := range value {
			if !incidental.MatchString(name) || strings.HasSuffix(path, "labels") {
				kept[name] = p.portable(path+"."+name, item, addresses)
			}
		}
		return kept
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = p.portable(path, item, addresses)
		}
		if slices.ContainsFunc(unordered, func(name string) bool { return strings.HasSuffix(path, "."+name) }) {
			slices.SortFunc(items, func(a, b any) int { return strings.Compare(identity(a), identity(b)) })
		}
		return items
	case string:
		if path == ".description" {
			value = ownMark.ReplaceAllString(value, "")
		}
		if ip, err := netip.ParseAddr(strings.Split(value, "/")[0]); err == nil && chosenByGoogle(path, ip) {
			return "the address " + addresses[ip.String()]
		}
		return account.ReplaceAllString(p.within(value), "default@")
	}
	return value
}

const computeRoot = "https://www.googleapis.com/compute/v1/"

// within shortens a URL to its path within the project. Some fields keep whichever they were sent.
func (p *project) within(link string) string {
	if link == p.id {
		return "the project"
	}
	return strings.TrimPrefix(strings.TrimPrefix(link, computeRoot), "projects/"+p.id+"/")
}

// chosenByGoogle reports whether no other project could have the address.
// The tests' own public addresses are in 192.0.2.0/24.
func chosenByGoogle(path string, ip netip.Addr) bool {
	own := netip.MustParsePrefix("192.0.2.0/24").Contains(ip)
	return !own && !ip.IsUnspecified() && (ip.Is6() || !ip.IsPrivate()) && !strings.Contains(path, "metadata")
}

func identity(item any) string {
	for _, field := range []string{"key", "group", "name", "IPProtocol"} {
		if name := e2e.At(item, field); name != nil {
			return e2e.Text(name)
		}
	}
	return e2e.Text(item)
}

// differences lists where two values differ. A false flag or an empty text is as good as none.
func differences(path string, source, copied any) (found []string) {
	first, isObject := source.(object)
	second, bothObjects := copied.(object)
	if (isObject || source == nil) && (bothObjects || copied == nil) && (isObject == bothObjects || strings.Contains(path, " ")) {
		names := slices.AppendSeq(slices.Collect(maps.Keys(first)), maps.Keys(second))
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			found = append(found, differences(strings.TrimSpace(path+" "+name), first[name], second[name])...)
		}
		return found
	}
	firsts, _ := source.([]any)
	if seconds, _ := copied.([]any); len(firsts) > 0 && len(firsts) == len(seconds) {
		for i := range firsts {
			found = append(found, differences(fmt.Sprint(path, " ", i), firsts[i], seconds[i])...)
		}
		return found
	}
	shown := func(value any) string {
		text := e2e.Text(value)
		if value == nil || value == false || text == "[]" {
			return ""
		}
		return text
	}
	if shown(source) != shown(copied) {
		return []string{fmt.Sprintf("%s: %.300q became %.300q", path, e2e.Text(source), e2e.Text(copied))}
	}
	return nil
}
