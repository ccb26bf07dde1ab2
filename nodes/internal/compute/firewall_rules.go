package compute

import (
	"slices"
	"strconv"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

var protocolNames = []string{"tcp", "udp", "icmp", "esp", "ah", "ipip", "sctp", "all"}

// protocols reads a map of protocols to their ports, or a list of bare protocols.
func protocols(s *lifecycle.Spec, input string) []*compute.FirewallAllowed {
	ports := object{}
	if _, isMap := s.Value(input).(object); isMap || s.String(input) == fields.Unknown {
		ports = s.Map(input)
	} else if slices.Contains(fields.Texts(s.Value(input)), "") {
		s.Errorf(input, "%s must map protocols to ports, such as {tcp: [80, 443]}", input)
		ports["tcp"] = nil // so that the rule is not also called empty
	} else {
		for _, protocol := range words(s.Strings(input)) {
			ports[protocol] = nil
		}
	}
	var rules []*compute.FirewallAllowed
	for _, protocol := range fields.Keys(ports) {
		rule := &compute.FirewallAllowed{IPProtocol: strings.ToLower(protocol), Ports: words(s.Strings(input + "." + protocol))}
		if _, err := strconv.ParseUint(protocol, 10, 8); err != nil && !slices.Contains(protocolNames, rule.IPProtocol) {
			s.Errorf(input+"."+protocol, "%s names an unknown protocol; give its number, or one of %s", input, strings.Join(protocolNames, ", "))
		} else if len(rule.Ports) > 0 && fields.Known(rule.Ports[0]) && !slices.Contains([]string{"tcp", "udp", "sctp", "6", "17", "132"}, rule.IPProtocol) {
			s.Errorf(input+"."+protocol, "%s has no ports; write %s: []", protocol, protocol)
		}
		for _, port := range rule.Ports {
			if _, _, valid := portRange(port); !valid {
				s.Errorf(input+"."+protocol, "%q is not a port or a range of ports, such as 80 or 8000-8080", port)
			}
		}
		rules = append(rules, rule)
	}
	return rules
}

func portRange(text string) (first, last int, valid bool) {
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	first, firstErr := strconv.Atoi(from)
	last, lastErr := strconv.Atoi(to)
	return first, last, firstErr == nil && lastErr == nil && first <= last && last <= mostPort
}

// rangesAndTags sorts a list into addresses and network tags.
func rangesAndTags(s *lifecycle.Spec, input string) (ranges, tags []string) {
	for _, text := range words(s.Strings(input)) {
		_, isRange := gce.CIDR(text)
		switch {
		case isRange, !fields.Known(text):
			ranges = gce.Union(ranges, text)
		case strings.ContainsAny(text, ":/") || strings.Trim(text, "0123456789.") == "":
			s.Errorf(input, "%q is not a valid address or CIDR range", text)
			ranges = append(ranges, text)
		default:
			tags = gce.Union(tags, lifecycle.Sanitize(text))
		}
	}
	return ranges, tags
}

func mixesFamilies(ranges []string) bool {
	families := map[bool]bool{}
	for _, text := range ranges {
		if prefix, valid := gce.CIDR(text); valid {
			families[prefix.Addr().Is4()] = true
		}
	}
	return len(families) > 1
}

func warnOfOpenLogins(s *lifecycle.Spec, input string, body object) {
	everyone := slices.ContainsFunc(fields.Texts(body["sourceRanges"]), func(text string) bool {
		prefix, valid := gce.CIDR(text)
		return valid && prefix.Bits() <= 1 // the internet is also written as its two halves
	})
	if !everyone {
		return
	}
	for _, login := range []struct {
		name string
		port int
	}{{"SSH", 22}, {"RDP", 3389}} {
		if slices.ContainsFunc(fields.Objects(body, "allowed"), func(rule object) bool { return opens(rule, login.port) }) {
			s.Warnf(input, "%s (port %d) is open to the whole internet; narrow sources to your own range, or to IAP's 35.235.240.0/20",
				login.name, login.port)
		}
	}
}

func opens(rule object, port int) bool {
	ports := fields.Texts(rule["ports"])
	isTCP := slices.Contains([]string{"tcp", "6", "all"}, strings.ToLower(fields.String(rule, "IPProtocol")))
	return isTCP && (len(ports) == 0 || slices.ContainsFunc(ports, func(text string) bool {
		first, last, valid := portRange(text)
		return valid && first <= port && port <= last
	}))
}
