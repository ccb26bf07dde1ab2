package generic

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func roleKey(name string) string { return keyPrefix + "iam/" + name }

func init() {
	conducts["iam.Role"] = conduct{
		ids: lazy.Compile(`^[\w.]{3,64}$`), prepare: prepareRole, apply: applyRole,
		beforeDelete: func(_ *call, r *core.Resource) error {
			return need(!r.Object().Bool("deleted"), "The role '%s' is already deleted.", nameOf(r.Path))
		},
		taken: func(r *core.Resource) error {
			return need(!r.Object().Bool("deleted"), "You can't create a role with the id '%s', which is marked for deletion.", idOf(r.Path))
		},
		listed: func(c *call, body object) bool { return !body.Bool("deleted") || c.flag("showDeleted") },
	}
	methods["iam.roles.list"] = listRoles
	methods["iam.roles.get"] = func(c *call) (any, error) {
		if c.create == nil {
			return nil, core.Unimplemented("predefined roles")
		}
		return c.get()
	}
	methods["iam.roles.undelete"] = setter(func(_ *call, key string, body object) error {
		return need(body.Bool("deleted"), "The role '%s' is not deleted.", nameOf(key))
	})
}

func prepareRole(c *call, key string, body, old object) error {
	delete(body, "deleted")
	permissions := body.Strings("includedPermissions")
	for _, permission := range permissions {
		if strings.Count(permission, ".") < 2 || strings.ContainsAny(permission, "* ") {
			return invalid("Permission %s is not valid.", permission)
		}
	}
	if slices.Sort(permissions); permissions != nil {
		body["includedPermissions"] = core.AsList(slices.Compact(permissions))
	}
	return need(!old.Bool("deleted") || c.Method.Verb() == "undelete", "The role '%s' is deleted, and cannot be changed.", nameOf(key))
}

func applyRole(s service, w *core.Work) error {
	if s.setListed(w.Target, w.Verb != verbDelete); w.Verb != verbDelete {
		return s.apply(w, "")
	}
	s.rewrite(w.Target, func(body object) { body["deleted"], body["etag"] = true, newEtag() })
	return nil
}

// listRoles leaves the permissions out, unless asked for the full view.
func listRoles(c *call) (any, error) {
	if c.create == nil {
		return nil, core.Unimplemented("predefined roles")
	}
	answer, err := c.list()
	for _, role := range core.AsObject(answer).Objects("roles") {
		if c.Query.Get("view") != "FULL" {
			delete(role, "includedPermissions")
		}
	}
	return answer, err
}
