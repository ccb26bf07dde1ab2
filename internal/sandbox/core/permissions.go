package core

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

const mostTestedPermissions = 100

// authorize refuses a call that takes a permission which the caller lacks.
func (c *Call) authorize() error {
	if c.Granted == nil || c.Method.Verb() == "testIamPermissions" || c.Method.HTTPMethod == http.MethodGet && c.cloud.IsPublicProject(c.Project()) {
		return nil
	}
	for _, permission := range c.demands() {
		if !slices.Contains(c.Granted, permission) {
			e := Errorf(http.StatusForbidden, "forbidden", "Required '%s' permission for 'projects/%s'", permission, cmp.Or(c.Project(), c.Query.Get("project"), "_"))
			e.About = Object{"permission": permission}
			return e.WithDetail("global", "IAM_PERMISSION_DENIED")
		}
	}
	return nil
}

// testPermissions answers for any resource, as the caller has the same permissions on all.
func (c *Call) testPermissions() (any, error) {
	asked := append(c.Body.Strings("permissions"), c.Query["permissions"]...)
	if len(asked) > mostTestedPermissions {
		return nil, BadRequest("invalid", "At most %d permissions can be tested at once.", mostTestedPermissions)
	}
	answer := Object{}
	for _, permission := range asked {
		onlyAbove := c.Method.ID == "cloudresourcemanager.projects.testIamPermissions" && (permission == "resourcemanager.projects.create" || permission == "resourcemanager.projects.list")
		if onlyAbove || strings.Count(permission, ".") < 2 || strings.Contains(permission, "*") {
			return nil, BadRequest("invalid", "Permission %s is not valid for this resource.", permission)
		}
		if c.Granted == nil || slices.Contains(c.Granted, permission) {
			answer["permissions"] = append(answer.List("permissions"), permission)
		}
	}
	return answer, nil
}
