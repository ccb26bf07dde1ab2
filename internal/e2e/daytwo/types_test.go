package daytwo

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

// life is a row of the table in testdata/daytwo/types: all that can happen to
// the node "it".
type life struct {
	// Object is the kind and name of its API object, or the method and URL that read it, and perhaps a path inside that.
	Object  string
	Stack   object
	Created map[string]string
	Updates []edit
	// Drift are calls by hand, each of which an install must undo.
	Drift []string
	// Delete is the call that deletes it by hand, if not the plain one, or "none".
	Delete string
	// Users join the stack before the replacements, and must follow them.
	Users        object
	Replacements []edit
	// Leaves are the kinds that an uninstall cannot delete.
	Leaves []string
}

// edit is a change to the blueprint.
type edit struct {
	// Set is merged into the node, and Stack into all of them.
	Set, Stack object
	Expect     map[string]string
	// Object says where the object is from now on.
	Object string
	// Stops says that the VM is stopped for it, and Final that it cannot be undone in place.
	Stops, Final bool
	// Shrinks says that VMs are deleted for it.
	Shrinks bool
	// Outage says that something other than a VM stops serving for it.
	Outage bool
	// Asked says that the replacement is refused without --replace.
	Asked bool
	// Twice says that the old certificate serves on until a second install.
	Twice bool
	// Sends, if set, are the very mutations of an update.
	Sends []string
}

func (e edit) applyTo(nodes object) object {
	return merged(merged(nodes, e.Stack), object{"it": e.Set})
}

func readLives(t *testing.T) map[string]life {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(e2e.Root(), "testdata", "daytwo", "types", "*.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	lives := map[string]life{}
	for _, file := range files {
		decoder := yaml.NewDecoder(strings.NewReader(e2e.Read(t, file)))
		decoder.KnownFields(true)
		if err := decoder.Decode(&lives); err != nil {
			t.Fatalf("%s: %v", file, err)
		}
	}
	return lives
}

func TestTheTableHasEveryType(t *testing.T) {
	var schema struct {
		Types map[string]object `yaml:"node_types"`
	}
	if err := yaml.Unmarshal([]byte(e2e.Read(t, e2e.Root(), "plugin.yaml")), &schema); err != nil || len(schema.Types) == 0 {
		t.Fatalf("plugin.yaml has no types: %v", err)
	}
	covered := map[any]bool{}
	for _, row := range readLives(t) {
		covered[template(row.Stack["it"].(object))["type"]] = true
	}
	for name, declared := range schema.Types {
		// One with no operations of its own shares the row of its parent.
		if shares := declared["interfaces"] == nil && schema.Types[e2e.Text(declared["derived_from"])] != nil; !covered[name] && !shares {
			t.Errorf("testdata/daytwo/types has no row for %s", name)
		}
	}
}

// shortSuite has a few types that change in different ways; the long suite runs all.
var shortSuite = []string{"Instance", "SubNetwork", "SslCertificate", "DNSRecord"}

// TestEveryType lives through each row. The short suite leaves out the variants
// of a type, whose names have spaces, and all but a row's first replacement.
func TestEveryType(t *testing.T) {
	t.Parallel()
	for name, row := range readLives(t) {
		t.Run(name, func(t *testing.T) {
			if !slices.Contains(shortSuite, name) {
				e2e.NeedLong(t)
			}
			t.Parallel()
			l := &living{newDeployment(t), row}
			for _, name := range []string{"first", "second"} {
				l.writeCertificate(name)
				l.writeImage(name + ".tar.gz")
			}
			l.set(row.Stack).install()
			l.expectAll(row.Created)
			l.update()
			l.drift()
			l.deleteByHand()
			l.replace()
			l.uninstall()
		})
	}
}

type living struct {
	*deployment
	life
}

// locate returns the API object, and the part of it that is the node's. A node
// with no object stands for its runtime properties.
func (l *living) locate() (holder, own object) {
	l.T.Helper()
	if l.Object == "" {
		return nil, l.Status("it")[0].Attributes
	}
	words := append(strings.Fields(l.Object), "")
	if strings.HasPrefix(words[1], "/") {
		holder = l.API(words[0], words[1], nil)
	} else {
		holder = l.get(words[0], words[1])
	}
	own, _ = e2e.At(holder, words[2]).(object)
	return holder, own
}

func (l *living) current() object {
	l.T.Helper()
	_, own := l.locate()
	return own
}

func (l *living) expectAll(fields map[string]string) {
	l.T.Helper()
	own := l.current()
	for path, want := range fields {
		l.expect(own, path, want)
	}
}

// planned returns what the plan does to the node, which must be that action.
func (l *living) planned(action string, cause any, flags ...string) e2e.Change {
	l.T.Helper()
	changes := l.Plan(append(flags, blueprintFile)...)
	at := slices.IndexFunc(changes, func(c e2e.Change) bool { return c.Node == "it" })
	if at < 0 || changes[at].Action != action {
		l.T.Fatalf("after %v the plan is not to %s it: %+v", cause, action, changes)
	}
	return changes[at]
}

// update makes each change in place, and then undoes all that can be undone.
func (l *living) update() {
	first, base, undone := l.current(), l.nodes, map[string]string{}
	for _, change := range l.steps() {
		l.set(change.applyTo(l.nodes))
		if planned := l.planned("update", change); planned.Disruptive != (change.Stops || change.Shrinks || change.Outage) || planned.Drift || planned.LosesData != change.Shrinks {
			l.T.Errorf("after %v the plan has the wrong flags: %+v", change, planned)
		}
		sent := l.Mutations(func() { l.carryOut(change) })
		if slices.Contains(sent, "instances.stop") != change.Stops || change.Sends != nil && !slices.Equal(sent, change.Sends) {
			l.T.Errorf("after %v the install sent %q", change, sent)
		}
		l.expectAll(change.Expect)
	}
	for _, change := range l.Updates {
		if change.Final {
			base = change.applyTo(base)
			continue
		}
		for path := range change.Expect {
			undone[path] = orNothing(e2e.At(first, path))
		}
	}
	if len(undone) > 0 {
		l.set(base)
		l.repair()
	}
	last := l.current()
	for path, want := range undone {
		if got := orNothing(e2e.At(last, path)); got != want {
			l.T.Errorf("with its edit undone, %s is %s, want %s", path, got, want)
		}
	}
	l.expectSame(last, first)
}

func (l *living) carryOut(change edit) {
	l.T.Helper()
	if change.Twice {
		if l.Run("install", blueprintFile); len(l.Plan(blueprintFile)) == 0 {
			l.T.Errorf("after %v nothing is left for a second install", change)
		}
	}
	l.install(change.flags()...)
}

func (e edit) flags() []string {
	if e.Asked {
		return []string{"--replace", "it"}
	}
	return nil
}

func (l *living) uninstall() {
	if l.Leaves == nil {
		l.Uninstall()
		return
	}
	l.Run("uninstall")
	l.expectSet("the kinds that are left", e2e.Column(l.Cloud.Resources(), "kind"), l.Leaves)
}

// steps returns the updates one by one in the long suite, and otherwise as two
// batches: those that leave a VM running, and those that stop it.
func (l *living) steps() []edit {
	if e2e.Long() {
		return l.Updates
	}
	var batches []edit
	for _, change := range l.Updates {
		if len(batches) == 0 || batches[len(batches)-1].Stops != change.Stops {
			batches = append(batches, edit{Stops: change.Stops, Expect: map[string]string{}})
		}
		batch := &batches[len(batches)-1]
		batch.Stack, batch.Shrinks = change.applyTo(batch.Stack), batch.Shrinks || change.Shrinks
		// What a later edit says of a field goes for all that is inside it.
		for path := range change.Expect {
			maps.DeleteFunc(batch.Expect, func(earlier, _ string) bool { return strings.HasPrefix(earlier, path+".") })
		}
		maps.Copy(batch.Expect, change.Expect)
	}
	return batches
}

// orNothing is the text of a value, in which all that the API may omit is alike.
func orNothing(value any) string {
	if text := e2e.Text(value); !slices.Contains([]string{"null", "false", "0", "", "[]", "{}"}, text) {
		return text
	}
	return "nothing"
}

// repair installs. The short suite leaves the check for an empty plan to a later step.
func (l *living) repair() {
	l.T.Helper()
	if l.Run("install", blueprintFile); e2e.Long() || len(l.Replacements) == 0 {
		l.settled()
	}
}

func (l *living) drift() {
	for i, call := range l.Drift {
		holder, before := l.locate()
		if l.byHand(holder, call); !e2e.Long() && i < len(l.Drift)-1 {
			continue
		}
		if planned := l.planned("update", call); !planned.Drift {
			l.T.Errorf("%s is not shown as drift: %+v", call, planned)
		}
		l.repair()
		l.expectAll(l.Created)
		l.expectSame(l.current(), before)
	}
}

// expectSame checks that an object was not recreated, as far as its kind shows that.
func (l *living) expectSame(now, before object) {
	l.T.Helper()
	for _, field := range []string{"id", "uid", "uniqueId", "createTime"} {
		if now["kind"] != "storage#object" { // each upload has a new id
			l.expect(now, field, e2e.Text(before[field]))
		}
	}
}

func (l *living) deleteByHand() {
	if l.Delete == "none" {
		return
	}
	holder, _ := l.locate()
	l.byHand(holder, cmp.Or(l.Delete, "DELETE @"))
	changes := l.Plan(blueprintFile)
	if !slices.ContainsFunc(changes, func(c e2e.Change) bool { return c.Node == "it" && c.Drift && !c.LosesData }) {
		l.T.Errorf("the deletion is not shown as drift: %+v", changes)
	}
	l.repair()
	l.expectAll(l.Created)
}

func (l *living) replace() {
	if len(l.Users) > 0 {
		l.set(merged(l.nodes, l.Users)).Run("install", blueprintFile)
	}
	for i, change := range l.Replacements {
		if i > 0 && !e2e.Long() {
			break
		}
		before := l.current()
		l.set(change.applyTo(l.nodes))
		if change.Asked {
			l.refuses("install "+blueprintFile, "--replace it")
		}
		planned := l.planned("replace", change, change.flags()...)
		explained := len(planned.Reasons) > 0
		for _, field := range planned.Fields {
			explained = explained || field.Replaces
		}
		if !explained {
			l.T.Errorf("the plan does not say why %v replaces it: %+v", change, planned)
		}
		l.carryOut(change)
		l.Object = cmp.Or(change.Object, l.Object)
		l.expectAll(change.Expect)
		if id := before["id"]; id != nil && id == l.current()["id"] {
			l.T.Errorf("after %v it is still the same object", change)
		}
	}
}
