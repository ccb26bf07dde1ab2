package replay

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/conform"
)

type object = map[string]any

// A difference is a recorded field that the sandbox lacks or has otherwise.
type difference struct {
	field     string // dotted, with no list positions
	want, got any
}

var (
	// volatile fields hold ids, times and addresses, so only their presence counts.
	volatile    = regexp.MustCompile(`^(id|uid|etag|timeCreated|updated|projectNumber|user|selfLinkWithId|\w+Id|\w*[fF]ingerprint|\w+Time|\w+Timestamp|address|IPAddress|natIP|networkIP|externalIpv6|ipv6Address|gatewayAddress|host|nameServers)$`)
	placeholder = regexp.MustCompile(`\$\{\w+\}`)
	// wildcard finds, in quoted text, placeholders and the parts of names that GCP picks at random.
	wildcard = regexp.MustCompile(`\\\$\\\{\w+\\\}|ns-cloud-[a-e]|operation-[-0-9a-f]+|default-route-[0-9a-f]+|\w+-tp\b|\\\[20[-\d:T.\\]+\]`)
)

// A comparison gathers the differences between a recorded answer and the sandbox's.
type comparison struct {
	differences []difference
	fields      int
	aliases     map[string]string // recorded ids and addresses, and ours
}

func matches(want, got any) bool {
	pattern := wildcard.ReplaceAllString(regexp.QuoteMeta(fmt.Sprint(want)), `[^/]*`)
	return got != nil && regexp.MustCompile("^"+pattern+"$").MatchString(fmt.Sprint(got))
}

func (c *comparison) value(typ, path string, want, got any) {
	name := path[strings.LastIndex(path, ".")+1:]
	switch want := want.(type) {
	case object:
		members, ok := got.(object)
		if !ok && len(want) > 0 {
			c.differences = append(c.differences, difference{path, "an object", got})
			return
		}
		element, isMap := strings.CutPrefix(typ, "{}")
		for key, member := range want {
			if isMap {
				c.value(element, path+".*", member, members[key])
			} else if f, inV1 := apispec.Fields(typ)[key]; inV1 && key != "message" {
				c.value(f.Type, strings.TrimPrefix(path+"."+key, "."), member, members[key])
			}
		}
	case []any:
		items, _ := got.([]any)
		if volatile.MatchString(name) && len(items) > 0 {
			return
		}
		for _, item := range want {
			c.closest(strings.TrimPrefix(typ, "[]"), path, item, items)
		}
		if len(items) > len(want) {
			c.differences = append(c.differences, difference{path, fmt.Sprint(len(want), " items"), len(items)})
		}
	case nil:
	default:
		c.fields++
		if got != nil && (volatile.MatchString(name) || name == "name" && strings.HasPrefix(fmt.Sprint(want), "operation-")) {
			c.aliases[fmt.Sprint(want)] = fmt.Sprint(got)
		} else if !matches(want, got) {
			c.differences = append(c.differences, difference{path, want, got})
		}
	}
}

// closest compares a recorded item with the one most like it, since lists come in no promised order.
func (c *comparison) closest(typ, path string, want any, items []any) {
	if len(items) == 0 {
		c.differences = append(c.differences, difference{path, want, nil})
		return
	}
	var trials []*comparison
	for _, item := range items {
		trial := &comparison{aliases: map[string]string{}}
		trial.value(typ, path, want, item)
		if trials = append(trials, trial); len(trial.differences) == 0 {
			break
		}
	}
	best := slices.MinFunc(trials, func(a, b *comparison) int { return len(a.differences) - len(b.differences) })
	c.differences, c.fields = append(c.differences, best.differences...), c.fields+best.fields
	maps.Copy(c.aliases, best.aliases)
}

func reason(body object, proto bool) any {
	failure, _ := body["error"].(object)
	if status, ok := failure["status"]; ok && proto {
		return status
	}
	if list, _ := failure["errors"].([]any); len(list) > 0 {
		return list[0].(object)["reason"]
	}
	return nil
}

func compare(m *apispec.Method, wantStatus, gotStatus int, want, got object) *comparison {
	c, proto := &comparison{aliases: map[string]string{}}, conform.IsProto(m.API())
	switch {
	case wantStatus != gotStatus && (wantStatus != 204 || gotStatus != 200):
		c.differences = []difference{{fmt.Sprint("status ", wantStatus), reason(want, proto), fmt.Sprint(gotStatus, " ", got["error"])}}
	case wantStatus >= 400:
		if reason(want, proto) != nil && reason(want, proto) != reason(got, proto) {
			c.differences = []difference{{"reason", reason(want, proto), reason(got, proto)}}
		}
	default:
		if status := want["status"]; status == "RUNNING" && m.Response == "compute.Operation" || status == "PENDING" || status == "pending" {
			delete(want, "status") // How far the work has come is a matter of time.
			delete(want, "progress")
		}
		c.value(m.Response, "", want, got)
	}
	return c
}
