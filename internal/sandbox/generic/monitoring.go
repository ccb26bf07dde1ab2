package generic

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func init() {
	conducts["monitoring/v3.Group"] = conduct{
		prepare: func(c *call, key string, body, _ object) error {
			parent := keyPrefix + "monitoring/" + body.Str("parentName")
			return body.Check(!body.Has("parentName") || c.Lookup(parent) != nil && parent != key && !slices.Contains(c.subgroups(key), parent),
				"parentName", "It must be a group that exists, and not one below this one.")
		},
		beforeDelete: func(c *call, r *core.Resource) error {
			return need(c.flag("recursive") || c.subgroups(r.Path) == nil, "The group '%s' has subgroups.", nameOf(r.Path))
		},
		apply: func(s service, w *core.Work) error {
			if w.Verb == verbDelete {
				for _, key := range s.subgroups(w.Target) {
					s.remove(key)
				}
			}
			return s.apply(w, "")
		},
	}
	conducts["monitoring/v3.UptimeCheckConfig"] = conduct{
		defaults: object{"period": "60s", "checkerType": "STATIC_IP_CHECKERS"}, required: []string{"timeout"}, prepare: prepareUptimeCheck,
		fixed: []string{"monitoredResource", "resourceGroup", "checkerType", "httpCheck.requestMethod"},
		view: func(_ service, _ string, body object) {
			for name := range body.Obj("httpCheck.headers") {
				if body.Bool("httpCheck.maskHeaders") {
					body.Obj("httpCheck.headers")[name] = "******"
				}
			}
			body.Rewrite("httpCheck.authInfo.password", func(string) string { return "******" })
		},
		beforeDelete: func(c *call, r *core.Resource) error {
			for _, policy := range c.Paths(keyPrefix + "monitoring:projects/*/alertPolicies/*") {
				if strings.Contains(string(c.Lookup(policy).Body), idOf(r.Path)) {
					return invalid("The alert policy '%s' uses the check.", nameOf(policy))
				}
			}
			return nil
		},
	}
	methods["monitoring.timeSeries.create"] = writeTimeSeries
}

// subgroups lists the groups below one, at any depth.
func (s service) subgroups(key string) (keys []string) {
	for _, other := range s.Paths(keyPrefix + "monitoring:projects/*/groups/*") {
		if s.read(other)["parentName"] == nameOf(key) {
			keys = append(append(keys, other), s.subgroups(other)...)
		}
	}
	return keys
}

func prepareUptimeCheck(c *call, _ string, body, _ object) error {
	if check := body.Obj("httpCheck"); check != nil {
		port := 80
		if check.Bool("useSsl") {
			port = 443
		}
		check.Fill(object{"port": port, "requestMethod": "GET"})
		check["path"] = "/" + strings.TrimPrefix(check.Str("path"), "/")
	}
	if resource := body.Obj("monitoredResource"); resource != nil {
		resource.Ensure("labels").Fill(object{"project_id": c.Project()})
	}
	return cmp.Or(
		checkDuration(body, "timeout", time.Second, time.Minute),
		body.Check(slices.Contains([]string{"60s", "300s", "600s", "900s"}, body.Str("period")), "period", "Must be 60s, 300s, 600s or 900s."),
	)
}

// writeTimeSeries keeps only the last point of each series, which the next must follow.
func writeTimeSeries(c *call) (any, error) {
	all := c.Body.Objects("timeSeries")
	if len(all) == 0 || len(all) > 200 {
		return nil, invalid("A request must have 1 to 200 time series, not %d.", len(all))
	}
	written := map[string]bool{}
	for _, series := range all {
		if err := cmp.Or(series.Require("metric.type"), series.Check(len(series.List("points")) == 1, "points", "There must be exactly one.")); err != nil {
			return nil, err
		}
		key := keyPrefix + "monitoring/projects/" + c.Project() + "/timeSeries/" + string(core.Encode([]any{series["metric"], series["resource"]}))
		point, last := series.Objects("points")[0], c.read(key)
		end, err := time.Parse(time.RFC3339, point.Str("interval.endTime"))
		lastEnd, _ := time.Parse(time.RFC3339, last.Str("interval.endTime")) // A new series has none.
		switch {
		case err != nil || len(point.Obj("value")) != 1:
			return nil, invalid("A point needs an end time and one value.")
		case written[key]:
			return nil, invalid("A request can write only one point to each time series.")
		case !end.After(lastEnd):
			return nil, invalid("Points must be written in order. One had an end time no later than the most recent point's.")
		case last != nil && !slices.Equal(slices.Collect(maps.Keys(point.Obj("value"))), slices.Collect(maps.Keys(last.Obj("value")))):
			return nil, invalid("The type of the value differs from the metric's.")
		}
		written[key] = true
		c.Put(&core.Resource{Path: key, Body: core.Encode(point), Maker: core.BySandbox})
	}
	c.Synchronous = true
	return object{}, nil
}
