package generic

import (
	"cmp"
	"maps"
	"net/http"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

const accountDomain = ".iam.gserviceaccount.com"

// flicker is what reads of a new account answer under SlowAccounts, from the last to the first.
var flicker = []int{http.StatusNotFound, http.StatusForbidden, http.StatusOK, http.StatusNotFound}

func init() {
	conducts["iam.ServiceAccount"] = conduct{
		ids: projectIDs, defaultMask: "displayName", prepare: prepareAccount, locate: locateAccount,
		key: func(c *call, _, id string, _ object) string { return id + "@" + c.Project() + accountDomain },
		missing: func(c *call, key string) error {
			if c.Project() == "-" {
				return denied("Permission denied on resource '%s', or it may not exist.", nameOf(key))
			}
			return notFound(key)
		},
		apply: func(s service, w *core.Work) error {
			if member := "serviceAccount:" + idOf(w.Target); w.Verb == verbDelete {
				s.renameMember(member, "deleted:"+member+"?uid="+s.read(w.Target).Str("uniqueId"))
			}
			return s.apply(w, "")
		},
	}
	methods["iam.serviceAccounts.get"] = getAccount
	methods["iam.serviceAccounts.patch"] = patchAccount
	for verb, disabled := range map[string]bool{"enable": false, "disable": true} {
		methods["iam.serviceAccounts."+verb] = setter(func(_ *call, _ string, body object) error {
			body["disabled"] = disabled
			return nil
		})
	}
}

func prepareAccount(c *call, key string, body, old object) error {
	if old == nil {
		body["uniqueId"] = "10" + core.NewID()
		body.Merge(object{"email": idOf(key), "oauth2ClientId": body["uniqueId"]})
		if c.Enabled(SlowAccounts) {
			c.Lag(idOf(key), len(flicker))
		}
	}
	body["etag"] = "MDEwMjE5MjA=" // It never changes.
	return cmp.Or(
		body.Check(len(body.Str("description")) <= 256, "description", "Must be at most 256 bytes."),
		body.Check(len(body.Str("displayName")) <= 100, "displayName", "Must be at most 100 bytes."),
	)
}

// locateAccount lets - stand for the project.
func locateAccount(c *call, key string) string {
	if c.Project() != "-" {
		return key
	}
	for _, path := range c.Paths(c.listKey()) {
		if idOf(path) == idOf(key) || c.read(path)["uniqueId"] == idOf(key) {
			return path
		}
	}
	return key
}

func getAccount(c *call) (any, error) {
	if r := c.find(c.target()); r != nil && c.Enabled(SlowAccounts) {
		switch left := c.Lagging(idOf(r.Path)); {
		case left > 0 && flicker[left-1] == http.StatusNotFound:
			return nil, c.missing(r.Path)
		case left > 0 && flicker[left-1] == http.StatusForbidden:
			return nil, denied("Permission 'iam.serviceAccounts.get' denied on the resource, or it may not exist.")
		}
	}
	return c.get()
}

// patchAccount answers with little more than what was sent.
func patchAccount(c *call) (any, error) {
	mask, _ := c.mask()
	if mask == "" {
		return nil, invalid("The update mask is required.")
	}
	whole, err := c.mutate()
	reply := c.sentObject(c.Body)
	maps.DeleteFunc(reply, func(name string, value any) bool {
		return name != "displayName" && name != "description" || value == ""
	})
	reply["name"] = core.AsObject(whole)["name"]
	return reply, err
}

// AccountLags counts a use of a service account, and tells whether it is too new for other services to know it.
func AccountLags(cloud *core.Cloud, email string) bool {
	return cloud.Enabled(SlowAccounts) && cloud.Lagging(email) > 0
}

var serviceAgent = lazy.Compile(`^service-([a-z]+-)?\d+@|@gcp-sa-`)

// accountExists takes Google's agents, the default accounts and the caller on trust.
func (s service) accountExists(email string) bool {
	_, domain, _ := strings.Cut(email, "@")
	project, made := strings.CutSuffix(domain, accountDomain)
	return !made || serviceAgent.MatchString(email) || email == core.User(project) ||
		s.Lookup(keyPrefix+"iam/projects/"+project+"/serviceAccounts/"+email) != nil
}

func defaultAccount(project string) string {
	return core.ProjectNumber(project) + "-compute@developer.gserviceaccount.com"
}
