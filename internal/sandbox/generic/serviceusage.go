package generic

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// A project's enabled services are one stored object: a state for each host that has been enabled or disabled.

const (
	hostSuffix = ".googleapis.com"
	enabled    = "ENABLED"
	disabled   = "DISABLED"
)

var (
	enabledAtFirst = []string{"cloudresourcemanager" + hostSuffix, "serviceusage" + hostSuffix, "storage" + hostSuffix}
	serviceHosts   = lazy.Compile(`^[-a-z0-9.]+\.(googleapis\.com|goog)$`)
)

func servicesKey(project string) string { return keyPrefix + "serviceusage/projects/" + project }

func init() {
	conducts["serviceusage.GoogleApiServiceusageV1Service"] = conduct{
		admit: func(c *call) error {
			if c.Params["v1Id"] != "projects" {
				return core.Unimplemented("the services of folders and organizations")
			}
			return nil
		},
		apply: applyServices, response: func(w *core.Work) object { return w.Body.Obj("response") },
	}
	maps.Copy(methods, map[string]method{
		"serviceusage.services.list": listServices,
		"serviceusage.services.get": func(c *call) (any, error) {
			project, host := c.Params["v1Id1"], c.Params["servicesId"]
			return serviceBody(project, host, c.serviceState(project, host)), checkHost(host)
		},
		"serviceusage.services.enable":  func(c *call) (any, error) { return c.switchServices(enabled, c.Params["servicesId"]) },
		"serviceusage.services.disable": func(c *call) (any, error) { return c.switchServices(disabled, c.Params["servicesId"]) },
		"serviceusage.services.batchEnable": func(c *call) (any, error) {
			hosts := c.Body.Strings("serviceIds")
			if len(hosts) == 0 || len(hosts) > 20 {
				return nil, invalid("A batch must have 1 to 20 services, not %d.", len(hosts))
			}
			return c.switchServices(enabled, hosts...)
		},
	})
}

func checkHost(host string) error {
	if !serviceHosts.MatchString(host) {
		return denied("Not found or permission denied for service(s): %s.", host)
	}
	return nil
}

func (s service) serviceState(project, host string) string {
	if state, ok := s.read(servicesKey(project))[host].(string); ok {
		return state
	} else if slices.Contains(enabledAtFirst, host) || !s.Enabled(DisabledAPIs) && (host == "compute"+hostSuffix || host == "dns"+hostSuffix) {
		return enabled
	}
	return disabled
}

func serviceBody(project, host, state string) object {
	parent := "projects/" + core.ProjectNumber(project)
	return object{"name": parent + "/services/" + host, "parent": parent, "state": state, "config": object{"name": host}}
}

func (c *call) switchServices(state string, hosts ...string) (any, error) {
	project, changes := c.Params["v1Id1"], object{}
	var services []any
	for _, host := range hosts {
		busy := slices.ContainsFunc(c.Paths(keyChanging+servicesKey(project)), func(op string) bool { return c.Lookup(op).Work.Body.Obj("changes")[host] != nil })
		if err := cmp.Or(checkHost(host), need(!busy, "Another activation or deactivation of %s is in progress.", host)); err != nil {
			return nil, err
		}
		if services = append(services, serviceBody(project, host, state)); c.serviceState(project, host) != state {
			changes[host] = state
		}
	}
	verb := c.Method.Verb()
	typ := "type.googleapis.com/google.api.serviceusage.v1." + strings.ToUpper(verb[:1]) + verb[1:]
	response := object{"@type": typ + "ServiceResponse", "service": services[0]}
	if verb == "batchEnable" {
		response = object{"@type": typ + "ServicesResponse", "services": services}
	}
	switch {
	case len(changes) > 0:
		return c.submit(&core.Work{Verb: verbUpdate, Target: servicesKey(project), Input: core.Input{Body: object{"changes": changes, "response": response}}})
	case state == disabled:
		return nil, failedPrecondition("The service %s is not currently enabled.", hosts[0])
	}
	return object{"name": "operations/noop.DONE_OPERATION", "done": true, "response": response}, nil
}

func applyServices(s service, w *core.Work) error {
	states := w.Body.Obj("changes").Clone()
	for host := range states {
		s.Lag(w.Target+"/"+host, 2)
	}
	states.Fill(s.read(w.Target))
	s.Put(&core.Resource{Path: w.Target, Body: core.Encode(states), Maker: core.BySandbox})
	return nil
}

func listServices(c *call) (any, error) {
	project, filter := c.Params["v1Id1"], c.Query.Get("filter")
	if !slices.Contains([]string{"", "state:" + enabled, "state:" + disabled}, filter) {
		return nil, invalid("The filter must be state:ENABLED or state:DISABLED.")
	}
	p, err := c.Pager(200, true)
	if err != nil {
		return nil, err
	}
	hosts := slices.Collect(maps.Keys(c.read(servicesKey(project))))
	for _, api := range apispec.APIs() {
		hosts = append(hosts, api+hostSuffix)
	}
	slices.Sort(hosts)
	answer := object{}
	for _, host := range slices.Compact(hosts) {
		state := c.serviceState(project, host)
		if host <= p.After || filter != "" && filter != "state:"+state {
			continue
		}
		if !p.Add(host) {
			break
		}
		answer["services"] = append(answer.List("services"), serviceBody(project, host, state))
	}
	return p.Finish(answer), nil
}

// checkEnabled refuses, under DisabledAPIs, a call to an API that is not enabled or only just was.
func (s service) checkEnabled(project string, m *apispec.Method) error {
	host := m.API() + hostSuffix
	if !s.Enabled(DisabledAPIs) || m.API() == "serviceusage" || s.serviceState(project, host) == enabled && s.Lagging(servicesKey(project)+"/"+host) == 0 {
		return nil
	}
	e := core.Errorf(http.StatusForbidden, "accessNotConfigured",
		"%s has not been used in project %s before or it is disabled. If you enabled it recently, wait a few minutes and retry.", host, project)
	e.About = object{"service": host, "consumer": "projects/" + core.ProjectNumber(project)}
	return e.WithDetail("usageLimits", "SERVICE_DISABLED")
}
