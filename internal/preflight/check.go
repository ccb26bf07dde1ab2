package preflight

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// checker checks what is asked of one account.
type checker struct {
	client *gcp.Client
	needs  []*needs
	// all are the needs of every account, since one node may provide for another.
	all    []*needs
	claims []string
	// member is the account as a policy names it.
	member string
	// skipped are the projects of which nothing more can be learned.
	skipped map[string]bool
	reads   map[gcp.Ref]read
	// silent has the failure of each API that gave no answer, which is not waited for again.
	silent   map[string]error
	findings []Finding
}

type read struct {
	object object
	err    error
}

func check(ctx context.Context, all []*needs, claims []string) (findings []Finding) {
	var accounts []string
	byAccount := map[string][]*needs{}
	for _, n := range all {
		if n.Home == "" { // it calls no API
			continue
		}
		access, _ := json.Marshal(n.Access) // it has just been decoded
		if byAccount[string(access)] == nil {
			accounts = append(accounts, string(access))
		}
		byAccount[string(access)] = append(byAccount[string(access)], n)
	}
	for _, account := range accounts {
		c := &checker{needs: byAccount[account], all: all, claims: claims, skipped: map[string]bool{}, reads: map[gcp.Ref]read{}, silent: map[string]error{}}
		if c.signIn(ctx) && c.reachesGCP() {
			c.checkProjects(ctx)
			c.checkAPIs(ctx)
			c.checkPermissions(ctx)
			c.checkQuotas(ctx)
			c.checkLookups(ctx)
		}
		findings = append(findings, c.findings...)
	}
	return findings
}

// report adds a finding, or adds its nodes to an equal one.
func (c *checker) report(f Finding) {
	for i, earlier := range c.findings {
		if earlier.Check == f.Check && earlier.Message == f.Message {
			c.findings[i].Nodes = distinct(append(earlier.Nodes, f.Nodes...))
			return
		}
	}
	c.findings = append(c.findings, f)
}

func (c *checker) say(check string, status Status, format string, args ...any) {
	c.report(Finding{Check: check, Status: status, Message: fmt.Sprintf(format, args...)})
}

func (c *checker) get(ctx context.Context, ref gcp.Ref) (object, error) {
	r, done := c.reads[ref]
	if !done {
		if r.err = c.silent[hostOf(ref)]; r.err == nil {
			r.object, r.err = c.client.Get(ctx, ref)
		}
		if r.err != nil && gcp.Answered(r.err) == nil {
			c.silent[hostOf(ref)] = r.err
		}
		c.reads[ref] = r
	}
	return r.object, r.err
}

const signInFix = "gcloud auth application-default login"

func (c *checker) signIn(ctx context.Context) bool {
	access, email := c.needs[0].Access, ""
	var err error
	if c.client, err = gcp.NewClient(ctx, access); err == nil {
		email, err = c.client.Principal(ctx)
	}
	// A bare token is only tried by a call.
	if home := c.needs[0].Home; err == nil && fields.Known(home) && c.noAnswer() == "" {
		if _, failure := c.get(ctx, projectRef(home)); isSignIn(failure) {
			err = failure
		}
	}
	switch c.member = "user:YOUR_ADDRESS"; {
	case err != nil:
		f := Finding{Check: "account", Status: Problem, Message: "nobody is signed in, so nothing else was checked: " + err.Error(), Restates: err.Error()}
		if access.Auth == nil {
			f.Fix = []string{signInFix}
		} else {
			f.Fix = []string{"gcloud iam service-accounts keys create key.json --iam-account ACCOUNT"}
		}
		c.report(f)
	case access.Rehearsal:
		c.say("account", OK, "this is a rehearsal, which signs in nowhere")
	case email == "":
		c.say("account", Unknown, "signed in with credentials that do not name their account")
	default:
		if c.member = "user:" + email; strings.HasSuffix(email, ".gserviceaccount.com") {
			c.member = "serviceAccount:" + email
		}
		c.say("account", OK, "signed in as %s", email)
	}
	return err == nil
}

func (c *checker) noAnswer() (failure string) {
	for _, n := range c.needs {
		failure = cmp.Or(failure, n.NoAnswer)
	}
	return failure
}

func (c *checker) reachesGCP() bool {
	if failure := c.noAnswer(); failure != "" {
		c.report(Finding{
			Check: "api", Status: Problem, Message: "GCP does not answer, so nothing else was checked: " + failure, Fix: []string{"gcloud info --run-diagnostics"},
		})
	}
	return c.noAnswer() == ""
}

// isSignIn knows a 401 by its cause, which package gcp does not export.
func isSignIn(err error) bool { return errors.Is(err, gcp.Cause("not signed in")) }

// why says in a few words why a read failed.
func why(err error) string {
	switch failure := gcp.Answered(err); {
	case errors.Is(err, gcp.ErrForbidden):
		return "the account may not read that"
	case errors.Is(err, gcp.ErrDisabled):
		return failure.Service + " is not enabled"
	}
	return err.Error()
}

var plainWord = lazy.Compile(`^[-\w@:=,./]+$`)

// command joins words for a shell, so that a blueprint's text stays text.
func command(fixed string, words ...string) string {
	for _, word := range words {
		if !plainWord.MatchString(word) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		fixed += " " + word
	}
	return fixed
}

func projectRef(in string) gcp.Ref { return gcp.Ref("//cloudresourcemanager.googleapis.com/v1/" + in) }

// projects returns those whose APIs are called.
func (c *checker) projects() (projects []string) {
	for _, n := range c.needs {
		projects = append(projects, n.Home)
		for _, a := range n.APIs {
			projects = append(projects, a.In)
		}
	}
	return distinct(projects)
}

func (c *checker) checkProjects(ctx context.Context) {
	for _, in := range c.projects() {
		id, _ := projectOf(in)
		c.skipped[in] = true
		switch {
		case !fields.Known(in):
			c.say("project", Unknown, "a project's id is not known yet, so nothing in it was checked")
		case slices.ContainsFunc(c.all, func(n *needs) bool { return n.Creates == in }):
			c.say("project", OK, "%s is made by the blueprint, so nothing in it was checked", id)
		default:
			f := c.checkProject(ctx, in, id)
			f.Check, c.skipped[in] = "project", f.Status == Problem
			c.report(f)
		}
	}
}

func (c *checker) checkProject(ctx context.Context, in, id string) Finding {
	exists := Finding{Status: OK, Message: id + " exists"}
	project, err := c.get(ctx, projectRef(in))
	if state := fields.String(project, "lifecycleState"); strings.HasPrefix(state, "DELETE") {
		return Finding{Status: Problem, Message: id + " has been deleted", Fix: []string{command("gcloud projects undelete", id)}}
	} else if project != nil {
		return exists
	}
	// Resource Manager answers 403 for a missing project too, and Compute Engine 404.
	if err != nil {
		if project, failure := c.get(ctx, gcp.Ref(in)); project != nil {
			return exists
		} else if failure == nil {
			err = nil
		} else if held, _ := c.held(ctx, in, c.permissionsIn(in)); slices.Contains(slices.Collect(maps.Values(held)), true) {
			return exists
		}
	}
	if err == nil {
		return Finding{Status: Problem, Message: id + " does not exist; check its id, or create it", Fix: []string{command("gcloud projects create", id)}}
	}
	return Finding{Status: Unknown, Message: "whether " + id + " exists: " + why(err)}
}

func (c *checker) checkAPIs(ctx context.Context) {
	for _, in := range c.projects() {
		var hosts []string
		for _, n := range c.needs {
			for _, a := range n.APIs {
				if a.In == in && !c.skipped[in] {
					hosts = append(hosts, a.Host)
				}
			}
		}
		for _, host := range distinct(hosts) {
			c.checkAPI(ctx, api{in, host})
		}
	}
}

func (c *checker) checkAPI(ctx context.Context, a api) {
	id, _ := projectOf(a.In)
	service, err := c.get(ctx, gcp.Ref("//serviceusage.googleapis.com/v1/"+a.In).Child("services", a.Host))
	refused := slices.ContainsFunc(c.needs, func(n *needs) bool { return slices.Contains(n.Disabled, a) })
	switch state := service["state"]; {
	case state == "ENABLED":
		c.say("api", OK, "%s is enabled in %s", a.Host, id)
	case slices.ContainsFunc(c.all, func(n *needs) bool { return slices.Contains(n.Enables, a) }):
		c.say("api", OK, "the blueprint enables %s in %s", a.Host, id)
	case !refused && state != nil && c.needs[0].Access.Rehearsal:
		c.say("api", OK, "the sandbox serves %s in %s", a.Host, id)
	case refused || state != nil:
		c.report(Finding{
			Check: "api", Status: Problem, Message: a.Host + " is not enabled in " + id,
			Fix: []string{command("gcloud services enable", a.Host, "--project", id)},
		})
	case err == nil:
		c.say("api", Unknown, "whether %s is enabled in %s: Service Usage does not know it", a.Host, id)
	default:
		c.say("api", Unknown, "whether %s is enabled in %s: %s", a.Host, id, why(err))
	}
}
