package generic

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// A project is stored as v3 shows it, under its id.

const (
	projectV1       = "cloudresourcemanager.Project"
	projectV3       = "cloudresourcemanager/v3.Project"
	deleteRequested = "DELETE_REQUESTED"
)

var (
	projectIDs   = lazy.Compile(`^[a-z][-a-z0-9]{4,28}[a-z0-9]$`)
	displayNames = lazy.Compile(`^([-a-zA-Z0-9'" !]{4,30})?$`)
)

func projectKey(id string) string { return keyPrefix + "cloudresourcemanager/projects/" + id }

func init() {
	k := conduct{
		prepare: prepareProject, apply: applyProject,
		missing: func(_ *call, key string) error {
			return denied("The caller does not have permission on '%s', or it may not exist.", nameOf(key))
		},
		beforeDelete: func(_ *call, r *core.Resource) error {
			return need(r.Object()["state"] != deleteRequested, "The project '%s' is not active.", idOf(r.Path))
		},
		listed: func(c *call, body object) bool {
			below := !c.Query.Has("parent") || body["parent"] == c.Query.Get("parent")
			return c.schema == projectV1 || below && (body["state"] != deleteRequested || c.flag("showDeleted"))
		},
	}
	conducts[projectV3] = k
	k.view = viewProjectV1
	conducts[projectV1] = k
	maps.Copy(methods, map[string]method{
		"cloudresourcemanager.projects.create": createProject,
		"cloudresourcemanager.projects.update": setter(func(c *call, _ string, body object) error {
			sent := projectFromV1(c.Body)
			sent.Fill(object{"parent": body["parent"]})
			body.CopyFrom(sent, "displayName", "labels", "parent")
			return nil
		}),
		"cloudresourcemanager.projects.move": setter(func(c *call, _ string, body object) error {
			body["parent"] = c.Body["destinationParent"]
			return c.Body.Require("destinationParent")
		}),
		"cloudresourcemanager.projects.undelete": setter(func(_ *call, key string, body object) error {
			deleted := body["state"] == deleteRequested
			body.Merge(object{"state": "ACTIVE", "deleteTime": nil})
			return need(deleted, "The project '%s' is not deleted.", idOf(key))
		}),
		"cloudbilling.projects.getBillingInfo":    billingInfo,
		"cloudbilling.projects.updateBillingInfo": billingInfo,
	})
}

// admit takes a project's number for its id, notes its first use, and refuses what the project cannot call.
func admit(cloud *core.Cloud, c *core.Call) error {
	s, api, project := service{Cloud: cloud}, c.Method.API(), c.Query.Get("project")
	params := []string{"project", "projectsId", "projectId"}
	switch {
	case api == "serviceusage" && c.Params["v1Id"] == "projects":
		params = []string{"v1Id1"}
	case api == "cloudresourcemanager" && c.Method.Resource() == "projects":
		params = append(params, "resource")
	}
	for _, param := range params {
		if c.Params[param] != "" {
			project = s.projectID(c.Params[param])
			c.Params[param] = project
		}
	}
	switch {
	case api == "cloudresourcemanager" && s.Lookup("projects/"+project) == nil:
		return nil
	case api != "cloudresourcemanager" && s.First(core.KeyGone+project) != "":
		return denied("Project %s has been deleted.", project).WithDetail("global", "CONSUMER_INVALID")
	case !core.NamePattern.MatchString(project) || s.IsPublicProject(project):
		return nil
	}
	s.ensureProject(project)
	return s.checkEnabled(project, c.Method)
}

// projectID gives the id for a known project's number, and anything else as it is.
func (s service) projectID(idOrNumber string) string {
	if r := s.Lookup(s.First(core.KeyID + projectKey(idOrNumber))); r != nil {
		return r.Object().Str("projectId")
	}
	return idOrNumber
}

func (s service) InitProject(project string) error {
	s.ensureProject(project)
	return nil
}

func (s service) ensureProject(id string) {
	if s.find(projectKey(id)) == nil {
		s.putProject(object{"projectId": id, "displayName": id}, core.BySandbox)
	}
}

func (s service) putProject(body object, maker string) {
	id, now := body.Str("projectId"), timestamp(time.Now())
	body.Merge(object{"name": "projects/" + core.ProjectNumber(id), "state": "ACTIVE", "createTime": now, "updateTime": now, "etag": newEtag()})
	s.Put(&core.Resource{
		Path: projectKey(id), Parent: keyPrefix + "cloudresourcemanager:projects/*", Body: core.Encode(body), Maker: maker,
		Claims: []string{core.KeyID + projectKey(core.ProjectNumber(id))},
		Data:   core.Encode(object{"schema": projectV3, "kind": "cloudresourcemanager#project"}),
	})
}

func createProject(c *call) (any, error) {
	body := c.Body.Clone()
	if c.normalize(body); c.schema == projectV1 {
		body = projectFromV1(body)
	}
	key := projectKey(body.Str("projectId"))
	if err := cmp.Or(
		body.Check(projectIDs.MatchString(body.Str("projectId")), "projectId", "Must be 6 to 30 lower-case letters, digits or hyphens."),
		prepareProject(c, key, body, nil),
	); err != nil {
		return nil, err
	}
	if c.find(key) != nil {
		return nil, core.AlreadyExists(nameOf(key))
	}
	c.putProject(body, "")
	return c.submit(&core.Work{Verb: verbCreate, Target: key, Applied: true})
}

func prepareProject(c *call, key string, body, old object) error {
	return cmp.Or(
		need(body["state"] != deleteRequested, "The project '%s' is not active.", idOf(key)),
		body.Check(displayNames.MatchString(body.Str("displayName")) || body["displayName"] == old["displayName"], "displayName", "Must be 4 to 30 letters, digits, hyphens, quotes, spaces or exclamation points."),
		body.Check(c.Method.Verb() != "patch" || body["parent"] == old["parent"], "parent", "Only a move can change it."),
		core.CheckLabels(body.Obj("labels")),
	)
}

func applyProject(s service, w *core.Work) error {
	gone := core.KeyGone + idOf(w.Target)
	s.Update(w.Target, func(r *core.Resource) {
		r.Claims = slices.DeleteFunc(slices.Clone(r.Claims), func(key string) bool { return key == gone })
		if w.Verb == verbDelete {
			r.Claims = append(r.Claims, gone)
		}
	})
	if w.Verb != verbDelete {
		return s.apply(w, "")
	}
	s.rewrite(w.Target, func(body object) { body["state"], body["deleteTime"] = deleteRequested, timestamp(time.Now()) })
	return nil
}

func projectFromV1(sent object) object {
	body := object{"projectId": sent["projectId"], "displayName": sent["name"], "labels": sent["labels"]}
	if sent.Str("parent.id") != "" {
		body["parent"] = sent.Str("parent.type") + "s/" + sent.Str("parent.id")
	}
	body.Prune()
	return body
}

func viewProjectV1(_ service, _ string, body object) {
	if body.Has("projectNumber") { // An earlier sandbox stored it so.
		return
	}
	if kind, id, ok := strings.Cut(body.Str("parent"), "s/"); ok {
		body["parent"] = object{"type": kind, "id": id}
	}
	body.Merge(object{"projectNumber": idOf(body.Str("name")), "lifecycleState": body["state"], "name": body["displayName"]})
}

func projectBindings(id string) []any {
	return []any{
		object{"role": "roles/editor", "members": []any{
			"serviceAccount:" + defaultAccount(id), "serviceAccount:" + core.ProjectNumber(id) + "@cloudservices.gserviceaccount.com",
		}},
		object{"role": "roles/owner", "members": []any{"serviceAccount:" + core.User(id)}},
	}
}

// billingInfo takes any billing account on trust.
func billingInfo(c *call) (any, error) {
	key := projectKey(c.Project())
	if c.Lookup(key) == nil {
		return nil, conducts[projectV3].missing(c, key)
	}
	if c.Mutation {
		c.rewrite(key, func(body object) { body.Ensure(private).CopyFrom(c.Body, "billingAccountName") })
	}
	account := c.read(key).Str(private + ".billingAccountName")
	return object{"name": nameOf(key) + "/billingInfo", "projectId": c.Project(), "billingAccountName": account, "billingEnabled": account != ""}, nil
}
