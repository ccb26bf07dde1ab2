package preflight

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/policy"
)

// mostTested is how many permissions testIamPermissions takes at once.
const mostTested = 100

// grantedInside matches what even a project's owner holds only by the policy that a new bucket or dataset is given.
var grantedInside = lazy.Compile(`^storage\.(objects\.|buckets\.(get|update|set))|^bigquery\.(tables|routines|models)\.`)

func (c *checker) permissionsIn(in string) (names []string) {
	for _, n := range c.needs {
		for _, p := range n.Permissions {
			if p.In == in {
				names = append(names, p.Name)
			}
		}
	}
	return distinct(names)
}

// held asks a project, folder or organization which permissions the caller has. One that it does not know is left out.
func (c *checker) held(ctx context.Context, in string, names []string) (map[string]bool, error) {
	root := "//cloudresourcemanager.googleapis.com/v3/"
	if _, isProject := projectOf(in); isProject {
		root = "//cloudresourcemanager.googleapis.com/v1/"
	} else if strings.HasPrefix(in, "billingAccounts/") {
		root = "//cloudbilling.googleapis.com/v1/"
	} else if containerOf(gcp.Ref(in)) == "" {
		return nil, errors.New("the blueprint does not say which that is")
	}
	return c.test(ctx, root+in+":testIamPermissions", names)
}

// test halves a list that is too long, or is refused for a name in it.
func (c *checker) test(ctx context.Context, path string, names []string) (map[string]bool, error) {
	held := map[string]bool{}
	if len(names) <= mostTested {
		reply, err := c.client.Send(ctx, gcp.Request{Method: http.MethodPost, Path: path, Body: object{"permissions": fields.FromTexts(names)}})
		if err == nil {
			for _, name := range names {
				held[name] = slices.Contains(fields.Texts(reply["permissions"]), name)
			}
			return held, nil
		}
		if !errors.Is(err, gcp.ErrRejected) || !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(err.Error(), name) }) {
			return nil, err
		} else if len(names) == 1 {
			return held, nil
		}
	}
	for half := range slices.Chunk(names, (len(names)+1)/2) {
		some, err := c.test(ctx, path, half)
		if err != nil {
			return nil, err
		}
		maps.Copy(held, some)
	}
	return held, nil
}

// heldOn asks the object itself, for a permission that was not granted on its whole project.
func (c *checker) heldOn(ctx context.Context, p permission) bool {
	on := string(p.On)
	if on == defaultAccount {
		project, _ := c.get(ctx, projectRef(p.In))
		if project == nil {
			project, _ = c.get(ctx, gcp.Ref(p.In))
		}
		email := fields.String(project, "defaultServiceAccount")
		if number := fields.String(project, "projectNumber"); number != "" {
			email = number + "-compute@developer.gserviceaccount.com"
		} else if email == "" {
			return false
		}
		on = strings.TrimSuffix(on, "default") + email
	}
	methods := policy.MethodsOf(on)
	if methods == nil || !strings.HasSuffix(methods.GetPath, "getIamPolicy") {
		return false
	}
	held, _ := c.test(ctx, strings.TrimSuffix(methods.GetPath, "getIamPolicy")+"testIamPermissions", []string{p.Name}) // the object may be yet to come
	return held[p.Name]
}

func (c *checker) checkPermissions(ctx context.Context) {
	byPlace := map[string]map[permission]bool{}
	for _, n := range c.needs {
		for _, p := range n.Permissions {
			if byPlace[p.In] == nil {
				byPlace[p.In] = map[permission]bool{}
			}
			byPlace[p.In][p] = true
		}
	}
	for _, in := range slices.Sorted(maps.Keys(byPlace)) {
		wanted := slices.Collect(maps.Keys(byPlace[in]))
		if !c.skipped[in] && slices.ContainsFunc(wanted, func(p permission) bool { return p.Now }) {
			c.checkPermissionsIn(ctx, in, wanted)
		}
	}
}

func (c *checker) checkPermissionsIn(ctx context.Context, in string, wanted []permission) {
	place, _ := projectOf(in)
	held, err := c.held(ctx, in, c.permissionsIn(in))
	if err != nil {
		f := Finding{Check: "permissions", Status: Unknown, Message: fmt.Sprintf("which permissions the account has in %s: %s", place, why(err))}
		if errors.Is(err, gcp.ErrDisabled) && place != in {
			f.Fix = []string{command("gcloud services enable cloudresourcemanager.googleapis.com --project", place)}
		}
		c.report(f)
		return
	}
	var needed, missing, later, unsure []string
	for _, p := range wanted {
		if p.Now {
			needed = append(needed, p.Name)
		}
		switch has, known := held[p.Name]; {
		case has, p.On != "" && c.heldOn(ctx, p):
		case !known || grantedInside.MatchString(p.Name):
			unsure = append(unsure, p.Name)
		case p.Now:
			missing = append(missing, p.Name)
		default:
			later = append(later, p.Name)
		}
	}
	missing, unsure = distinct(missing), distinct(unsure)
	later = slices.DeleteFunc(distinct(later), func(name string) bool { return slices.Contains(missing, name) })
	needed = slices.DeleteFunc(distinct(needed), func(name string) bool { return slices.Contains(unsure, name) })
	fix := c.grant(in, distinct(slices.Concat(missing, later)))
	if len(missing) > 0 {
		c.report(Finding{Check: "permissions", Status: Problem, Message: fmt.Sprintf("the plan needs these in %s: %s", place, strings.Join(missing, ", ")), Fix: fix})
		fix = nil // one role grants both
	} else {
		c.say("permissions", OK, "the account has the %d that the plan needs in %s", len(needed), place)
	}
	if len(later) > 0 {
		c.report(Finding{Check: "permissions", Status: Warning, Message: fmt.Sprintf("a later change may need these in %s: %s", place, strings.Join(later, ", ")), Fix: fix})
	}
	if len(unsure) > 0 {
		c.say("permissions", Unknown, "%s does not grant these, but a resource's own policy may, or they may go by other names: %s", place, strings.Join(unsure, ", "))
	}
}

// grant returns the commands that give the caller some permissions. The role is named after them, so that no earlier one is in its way.
func (c *checker) grant(in string, names []string) []string {
	list := strings.Join(names, ",")
	digest := sha256.Sum256([]byte(list))
	role := fmt.Sprintf("provision_%x", digest[:4])
	kind, id, _ := strings.Cut(in, "/")
	flag, owner, bind := "--organization", "ORGANIZATION", "gcloud resource-manager folders"
	switch kind {
	case "projects":
		flag, owner, bind = "--project", id, "gcloud projects"
	case "organizations":
		owner, bind = id, "gcloud organizations"
	case "billingAccounts":
		bind = "gcloud billing accounts"
	}
	return []string{
		command("gcloud iam roles create", role, flag, owner, "--permissions", list),
		command(bind+" add-iam-policy-binding", id, "--member", c.member, "--role", flag[2:]+"s/"+owner+"/roles/"+role),
	}
}
