package workspace

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/secret"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// SavedPlan is a plan that was written to a file, to be applied once it is reviewed.
type SavedPlan struct {
	ID         string `json:"id"`
	Deployment string `json:"deployment"`
	// Bucket is the state's location, if that is no folder.
	Bucket    string   `json:"bucket,omitempty"`
	Rehearsal bool     `json:"rehearsal,omitempty"`
	Destroy   bool     `json:"destroy,omitempty"`
	Replace   []string `json:"replace,omitempty"`
	Only      []string `json:"only,omitempty"`
	Rolling   int      `json:"rolling,omitempty"`
	// Folders are the state's, whole and as given. They are kept for a first install, whose changes would fit any empty state.
	Folders []string `json:"folders,omitempty"`
	// Forced has the identity of each instance that Replace names.
	Forced map[string]string `json:"forced,omitempty"`
	storedPlan

	revisions map[string]*state.Revision
}

// maxPlanSize bounds a file that is held in memory. docs/team.md states it.
const maxPlanSize = 512 << 20

// Save writes the plan, which was made with those options, with its secrets sealed.
func (p *Plan) Save(path string, options engine.Options) error {
	w := p.of.workspace
	sealed := false
	p.each(func(each *Plan) { sealed = sealed || each.of.Sealed() })
	if sealed && !p.removes {
		return engine.ErrSealed
	}
	if _, err := readPlanFile(path); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errEmpty) {
		return fmt.Errorf("%s exists and is no saved plan, so it is left as it is; give --out another file", path)
	}
	saved := SavedPlan{
		ID: strings.ToLower(rand.Text()), Deployment: p.of.Name(), Rehearsal: w.rehearsal(), Destroy: p.removes,
		Replace: options.Replace, Only: options.Only, Rolling: options.Rolling,
	}
	if saved.storedPlan, saved.revisions = p.store(); inBucket(w.config.State) {
		saved.Bucket = w.config.State
	} else if !p.of.installed() {
		saved.Folders = w.stateFolders()
	}
	saved.Forced = p.of.identities(options.Replace)
	var content bytes.Buffer
	err := state.Document{Revisions: saved.revisions, Body: &saved}.Write(&content, w.stateOptions())
	if err == nil {
		err = os.WriteFile(path, content.Bytes(), 0o600)
	}
	if err != nil {
		return fmt.Errorf("save the plan: %w", err)
	}
	return nil
}

func (w *Workspace) stateFolders() []string {
	whole, _ := filepath.Abs(w.config.State) // without it, the other serves
	return []string{whole, filepath.Clean(w.config.State)}
}

// identities returns, for the named nodes and instances, a text that changes when one is replaced.
func (d *Deployment) identities(names []string) map[string]string {
	found := map[string]string{}
	for _, r := range d.Records() {
		if !r.Retired && (slices.Contains(names, r.Node) || slices.Contains(names, r.ID)) {
			found[r.ID] = fmt.Sprint(r.Generation, fields.Pick(r.Attributes, "id", "uid", "uniqueId", "createTime", "creationTimestamp"))
		}
	}
	return found
}

var errEmpty = errors.New("it is empty")

func readPlanFile(path string) ([]byte, error) {
	file, err := userfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxPlanSize {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxPlanSize>>20)
	}
	data, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	// A checkout or an editor may have changed its line ends, which JSON has nowhere else.
	text := bytes.TrimSpace(bytes.ReplaceAll(userfile.Decode(data), []byte("\r\n"), []byte("\n")))
	switch {
	case len(text) == 0:
		return nil, errEmpty
	case !state.IsDocument(text):
		return nil, errors.New("it is no saved plan")
	}
	return append(text, '\n'), nil
}

// ReadPlan reads a saved plan, and adds its secrets to those that are hidden.
func ReadPlan(path string, hidden *secret.Set) (*SavedPlan, error) {
	var saved SavedPlan
	var document state.Document
	data, err := readPlanFile(path)
	if err == nil {
		document, err = state.ReadDocument(filepath.Base(path), data, &saved, state.Options{Secrets: hidden})
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read the plan %s: %w; write one with `provision plan --out FILE`", path, err)
	case saved.ID == "":
		return nil, fmt.Errorf("%s is no saved plan; write one with `provision plan --out FILE`", path)
	case document.Sealed:
		return nil, fmt.Errorf("%s is sealed with a key that is not here; set PROVISION_STATE_KEY to the key of whoever made the plan", path)
	}
	saved.revisions = document.Revisions
	return &saved, nil
}

// OutdatedError is a saved plan whose changes are not those that are needed now.
type OutdatedError struct {
	// Saved and Now hold the changes in which the two differ.
	Saved, Now []engine.Change
}

func (*OutdatedError) Error() string {
	return "the state, the cloud or the environment has changed since the plan was saved, so nothing was changed; plan again, and review that"
}

// Reviewed returns the workflow that makes just a saved plan's changes. It comes before the deployment is opened.
func (w *Workspace) Reviewed(saved *SavedPlan) (Workflow, error) {
	if err := cmp.Or(w.original, w).checkPlace(saved); err != nil {
		return Workflow{}, err
	}
	b, err := w.use(saved.Deployment, saved.storedPlan, saved.revisions)
	if err != nil || b == nil && !saved.Destroy {
		return Workflow{}, fmt.Errorf("the plan is damaged: %w; plan again", cmp.Or(err, errEmpty))
	}
	workflow := Uninstall(false)
	if !saved.Destroy {
		workflow = Install(b, engine.Options{})
		workflow.plan = func(ctx context.Context, d *Deployment) (*engine.Plan, error) {
			options := engine.Options{Replace: saved.Replace, Only: saved.Only, Rolling: saved.Rolling}
			if len(saved.Forced) > 0 { // a run that was cut short may have replaced some
				now := d.identities(saved.Replace)
				options.Replace = slices.DeleteFunc(slices.Sorted(maps.Keys(now)), func(id string) bool { return now[id] != saved.Forced[id] })
			}
			return Install(b, options).plan(ctx, d)
		}
	}
	reviewed := saved.changes()
	workflow.unreviewed = func(recovery *engine.Plan) (refusals blueprint.Diagnostics) {
		if _, extra := contrast(reviewed, recovery.Changes, true); len(extra) > 0 {
			refusals = append(refusals, refusal("an interrupted operation must be finished first, and the saved plan does not have it; plan again"))
		}
		return refusals
	}
	workflow.review = func(ctx context.Context, plan *Plan) error {
		last, err := w.lastRun(ctx, saved.Deployment)
		if err != nil {
			return err
		}
		plan.savedID = saved.ID
		begun := last != nil && last.SavedID == saved.ID && last.Result != Succeeded
		missing, extra := contrast(slices.DeleteFunc(slices.Clone(reviewed), func(c engine.Change) bool { return c.Operation != "" }), plan.Changes, begun)
		if len(missing) > 0 && len(extra) == 0 && last != nil && last.SavedID == saved.ID {
			return fmt.Errorf("the plan was applied already, in run %d, so nothing was changed", last.Number)
		} else if len(missing)+len(extra) > 0 {
			return &OutdatedError{Saved: missing, Now: extra}
		}
		return nil
	}
	return workflow, nil
}

// checkPlace refuses a plan that was made for another cloud or state.
func (w *Workspace) checkPlace(saved *SavedPlan) error {
	switch {
	case saved.Rehearsal && !w.rehearsal():
		return errors.New("the plan was made in a rehearsal; add --sandbox or --sandbox-url, or plan again without")
	case !saved.Rehearsal && w.rehearsal():
		return errors.New("the plan was made for the real cloud; leave out --sandbox, or plan again with it")
	case (saved.Bucket != "" || inBucket(w.config.State)) && strings.TrimRight(saved.Bucket, "/") != strings.TrimRight(w.config.State, "/"):
		return fmt.Errorf("the plan was made for the state in %s, not %s; give that --state, or plan again", cmp.Or(saved.Bucket, "a folder"), w.config.State)
	case len(saved.Folders) > 0 && !slices.ContainsFunc(w.stateFolders(), func(own string) bool { return slices.Contains(saved.Folders, own) }):
		return fmt.Errorf("the plan was made for the state in %s, not %s; give that --state, or plan again", saved.Folders[0], w.config.State)
	}
	return nil
}

// contrast returns the changes of each side that the other lacks. Once a saved plan is begun, what is left of it may be less.
func contrast(saved, now []engine.Change, begun bool) (missing, extra []engine.Change) {
	key := func(c engine.Change) [3]string {
		id, _, _ := strings.Cut(c.Instance, "~") // a replacement may have retired the old object
		return [3]string{c.Deployment, id, c.Operation}
	}
	reviewed, matched := map[[3]string][]engine.Change{}, map[string]bool{}
	for _, c := range saved {
		reviewed[key(c)] = append(reviewed[key(c)], c)
	}
	for _, c := range now {
		at := slices.IndexFunc(reviewed[key(c)], func(before engine.Change) bool {
			return jsontree.Equal(encodeChange(before), encodeChange(c)) || begun && isRestOf(before, c)
		})
		if matched[c.Deployment+" "+c.Instance] = at >= 0; at < 0 {
			extra = append(extra, c)
		}
	}
	for _, c := range saved {
		if same, present := matched[c.Deployment+" "+c.Instance]; !same && (present || !begun) {
			missing = append(missing, c)
		}
	}
	return missing, extra
}

// isRestOf reports whether a change does no more than finish one that was reviewed.
func isRestOf(reviewed, c engine.Change) bool {
	switch {
	case c.LosesData && !reviewed.LosesData, c.LosesProtection && !reviewed.LosesProtection, c.Disruptive && !reviewed.Disruptive && reviewed.Action == plugin.ActionUpdate:
		return false
	case c.Action == plugin.ActionDelete:
		return reviewed.Action >= plugin.ActionReplace
	case reviewed.Action == plugin.ActionCreate || reviewed.Action == plugin.ActionReplace:
		return c.Action <= reviewed.Action && !slices.ContainsFunc(c.Fields, func(f plugin.FieldChange) bool { return f.Drift && f.Old != nil })
	}
	return c.Action == reviewed.Action && !slices.ContainsFunc(c.Fields, func(f plugin.FieldChange) bool {
		return !slices.ContainsFunc(reviewed.Fields, func(before plugin.FieldChange) bool {
			if !plugin.Known(before.New) && before.Path != f.Path { // a value that has become known may be shown part by part
				return !f.Drift && (strings.HasPrefix(f.Path, before.Path) || strings.HasPrefix(before.Path, f.Path))
			}
			return before.Path == f.Path && (!plugin.Known(before.New) || jsontree.Equal(before.New, f.New)) &&
				(jsontree.Equal(before.Old, f.Old) || f.Old == nil || !f.Drift && !before.Drift && jsontree.Equal(f.Old, f.New))
		})
	})
}
