//go:build linux

package reliability

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

// refusals are the reasons for which a random command may fail, if it has sent nothing.
var refusals = regexp.MustCompile(`already exists and is not this deployment's|no terminal to ask on|leave out --rolling|has nothing installed|min_instances|` +
	`has no run|installed no blueprint|since the plan was saved|the saved plan does not have it|add --only|applied already|install with --replace key`)

var trouble = regexp.MustCompile(`(?m)^([^{].*|.*"event":"(failed|error|diagnostic|log)".*)$`)

// play runs a command, checks what must hold for every run, and reports whether it succeeded.
func (h *history) play(c command) bool {
	h.T.Helper()
	former, disks := h.claims(), e2e.Column(h.Resources("compute#disk"), "id")
	diskNames := e2e.Column(h.Resources("compute#disk"), "name")
	process, sent := h.execute(c)
	output, code := process.Printed(), process.Wait()
	plan := shownPlan(h.T, output)
	h.T.Logf("%+v: exit %d\n  plan: %s\n  sent: %s", c, code, describePlan(plan), describeMutations(sent))

	switch {
	case code > 0 && !refusals.MatchString(output), strings.Contains(output, `"event":"failed"`):
		h.T.Errorf("the command failed")
	case (code > 0 || c.declined) && len(sent) > 0:
		h.T.Errorf("a run that was declined or refused sent mutations")
	}
	for _, m := range sent {
		for _, touched := range m.touches() {
			if touched.collection == "disks" && (touched.verb == "delete" || touched.verb == "insert") {
				h.doomed[touched.names[0]] = h.doomed[touched.names[0]] && slices.Contains(diskNames, touched.names[0]) || touched.verb == "delete"
			}
		}
		if part := h.uncovered(m, plan, former); part != "" {
			h.T.Errorf("no change of the plan, with the right marks, covers %s", part)
		}
	}
	for n, id := range disks { // a disk can also go with a VM, by no request of its own
		lost := !slices.Contains(e2e.Column(h.Resources("compute#disk"), "id"), id)
		if lost && !h.doomed[diskNames[n]] {
			h.T.Errorf("the disk %s is gone, and no request asked for that", diskNames[n])
		}
	}
	h.checkCloud(c.args[0] == "uninstall" && code == 0)
	if h.T.Failed() {
		h.T.Fatal(strings.Join(trouble.FindAllString(output, -1), "\n"))
	}
	return code == 0
}

func (h *history) checkCloud(uninstalled bool) {
	h.T.Helper()
	texts := h.texts()
	for key, text := range h.theirs {
		if texts[key] != text {
			h.T.Errorf("%s is not ours, and has changed from\n%s\nto\n%s", key, text, texts[key])
		}
	}
	for key := range texts {
		if uninstalled && h.theirs[key] == "" {
			h.T.Errorf("left behind: %s", key)
		}
	}
	for _, name := range h.names() {
		h.seen[name] = true
	}
}

// claims returns the resource of each instance, as recorded.
func (h *history) claims() map[string]string {
	var status struct {
		Instances []struct{ ID, Resource string }
	}
	h.JSON(&status, "status")
	claims := map[string]string{}
	for _, instance := range status.Instances {
		claims[instance.ID] = instance.Resource
	}
	for _, instance := range status.Instances { // a retired one counts until its successor is made
		id, _, _ := strings.Cut(instance.ID, "~")
		claims[id] = cmp.Or(claims[id], instance.Resource)
	}
	return claims
}

func shownPlan(t testing.TB, output string) (changes []e2e.Change) {
	for line := range strings.Lines(output) {
		if strings.Contains(line, `"event":"plan"`) && strings.HasSuffix(line, "\n") {
			var event struct{ Changes []e2e.Change }
			e2e.Must(t, json.Unmarshal([]byte(line), &event))
			changes = append(changes, event.Changes...)
		}
	}
	return changes
}

func describePlan(plan []e2e.Change) (text string) {
	for _, change := range plan {
		text += change.Verb + " " + change.Instance + "; "
	}
	return text
}

func describeMutations(sent []*mutation) (text string) {
	for _, m := range sent {
		text += strings.Join(m.subjects(), "; ") + "; "
	}
	return text
}

func uncoveredInCompute(m *mutation, plan []e2e.Change, former map[string]string) string {
	for _, touched := range m.touches() {
		if !slices.ContainsFunc(plan, func(change e2e.Change) bool { return touched.belongsTo(change, former[change.Instance]) }) {
			return fmt.Sprintf("%+v", touched)
		}
	}
	return ""
}

// A touch is what a mutation does to one object.
type touch struct {
	// verb is insert, delete or the name of another method.
	verb, collection string
	// names are the object's, and those of the objects that it joins or leaves.
	names []string
}

func (m *mutation) touches() (touches []touch) {
	var body e2e.Object
	_ = json.Unmarshal(m.body, &body) // a delete has no body
	_, rest, _ := strings.Cut(m.request.URL.Path, "/crash-test/")
	steps := strings.Split(regexp.MustCompile(`^(global|(zones|regions)/[^/]+)/`).ReplaceAllString(rest, ""), "/")
	t := touch{verb: strings.ToLower(m.request.Method), collection: steps[0], names: steps[1:min(2, len(steps))]}
	switch {
	case len(steps) == 1 && body["name"] != nil:
		t.verb, t.names = "insert", []string{e2e.Text(body["name"])}
	case len(steps) == 3 && steps[2] == "changes":
		for _, side := range []string{"additions", "deletions"} {
			for _, name := range e2e.Column(body[side], "name") {
				touches = append(touches, touch{verb: side, collection: "rrsets", names: []string{name}})
			}
		}
		return touches
	case len(steps) == 3:
		t.verb = steps[2]
		for _, other := range []any{e2e.At(body, "instances.0.instance"), body["source"], e2e.At(body, "networkPeering.name"), body["name"]} {
			if other != nil {
				t.names = append(t.names, path.Base(e2e.Text(other)))
			}
		}
		t.names = append(t.names, m.request.URL.Query()["deviceName"]...)
	}
	return []touch{t}
}

// belongsTo reports whether a change covers the touch. former is the resource that its instance had.
func (t touch) belongsTo(change e2e.Change, former string) bool {
	own, part := false, false
	for _, resource := range []string{change.Resource, former} {
		for _, name := range t.names {
			own = own || slices.Contains(strings.Split(resource, "/")[1:], name) && (t.collection == "rrsets") == strings.Contains(resource, "/rrsets/")
			part = part || resource != "" && strings.HasPrefix(name, path.Base(resource)+"-r")
		}
	}
	removes := change.Verb == "delete" || change.Verb == "replace"
	switch {
	case part:
		return true
	case t.verb == "insert": // one in doubt is finished before it is deleted
		return own && (change.Verb == "create" || change.Verb == "replace" || strings.Contains(fmt.Sprint(change.Reasons), "may still arrive"))
	case t.verb == "delete" && t.collection == "disks":
		return own && removes && change.LosesData
	case t.verb == "delete" && (t.collection == "instances" || t.collection == "instanceGroupManagers"):
		return own && removes && change.LosesData && change.Disruptive
	case t.verb == "delete":
		return own && removes
	case t.verb == "stop":
		return own && change.Disruptive
	}
	return own
}
