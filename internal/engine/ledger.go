package engine

import (
	"context"
	"maps"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/secret"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// ledger is the state as it stands during a run. Every change goes through
// edit, which also journals it.
type ledger struct {
	store  *state.Store
	hidden *secret.Set
	given  func(name string) (string, bool)

	mu    sync.RWMutex
	state *state.State
	// used holds the given secrets that were read, which are the ones to keep.
	used sync.Map
	// short holds the sources of the secrets that are too short to hide in a text.
	short sync.Map
}

func newLedger(config Config) *ledger {
	return &ledger{store: config.Store, hidden: config.Hidden, given: config.Secret, state: config.State}
}

func (l *ledger) deployment() state.Deployment {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.state.Deployment
}

func (l *ledger) revision(id string) *state.Revision {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.state.Revisions[id]
}

func (l *ledger) instance(key string) *state.Instance {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.state.Instances[key]
}

func (l *ledger) link(key string) *state.Link {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.state.Links[key]
}

func (l *ledger) snapshot() *state.State {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.state.Clone()
}

// progress returns how far a subject has come, which is nowhere without a record.
func (l *ledger) progress(of subject) state.Progress {
	if of.link != nil {
		if record := l.link(of.link.key); record != nil {
			return record.Progress
		}
	} else if record := l.instance(of.instance.key); record != nil {
		return record.Progress
	}
	return state.Progress{}
}

// secret finds a named secret: one that an operation set, one given to this
// command, or one given to an earlier command.
func (l *ledger) secret(name string) (string, bool) {
	deployment := l.deployment()
	if value, found := deployment.Generated[name].(string); found {
		return value, true
	}
	if l.given != nil {
		if value, found := l.given(name); found {
			l.used.Store(name, value)
			return value, true
		}
	}
	value, found := deployment.Secrets[name].(string)
	return value, found
}

// durable waits until an edit and all before it are safely stored.
type durable func(context.Context) error

// edit makes the changes as one batch.
func (l *ledger) edit(change func(*draft)) durable {
	l.mu.Lock()
	defer l.mu.Unlock()
	d := &draft{base: l.state, Batch: state.Batch{Instances: map[string]*state.Instance{}, Links: map[string]*state.Link{}}}
	change(d)
	if d.Deployment == nil && len(d.Revisions)+len(d.Instances)+len(d.Links) == 0 {
		return func(context.Context) error { return nil }
	}
	if l.state.Apply(d.Batch); l.store == nil { // a plan alone keeps what it learns to itself
		return func(context.Context) error { return nil }
	}
	return l.store.Write(d.Batch)
}

// keepSecrets stores the given secrets that were used, so that later commands
// need none typed again.
func (l *ledger) keepSecrets(d *draft) {
	used := plugin.Values{}
	l.used.Range(func(name, value any) bool {
		used[name.(string)] = value
		return true
	})
	if changed := changedAttributes(d.base.Deployment.Secrets, used); len(changed) > 0 {
		d.deployment().Secrets = patched(d.base.Deployment.Secrets, changed)
	}
}

// record applies a plugin's changes, and whatever else belongs in the same batch.
func (l *ledger) record(b binding, changes plugin.Changes, also func(*draft)) durable {
	l.learn(changes.Secrets, changes.Public)
	for _, value := range changes.NamedSecrets {
		l.hidden.Add(value)
	}
	return l.edit(func(d *draft) {
		d.setAttributes(b.instance.key, changes.Attributes)
		if b.link != nil {
			d.setAttributes(b.link.target.key, changes.TargetAttributes)
		} else if changes.Claim != nil {
			d.instance(b.instance.key).Claim = *changes.Claim
		}
		if len(changes.Memo) > 0 {
			d.setMemo(b.subject, b.pluginID(), changes.Memo)
		}
		if changes.Pending != nil {
			progress := d.progress(b.subject)
			if progress.Pending = ""; *changes.Pending {
				progress.Pending = b.key()
			}
		}
		if len(changes.NamedSecrets) > 0 {
			d.deployment().Generated = patched(d.base.Deployment.Generated, changes.NamedSecrets)
		}
		if also != nil {
			also(d)
		}
	})
}

// learn takes note of what a plugin says is secret, and what is not.
func (l *ledger) learn(secrets, public []string) {
	for _, text := range secrets {
		l.hidden.Add(text)
	}
	for _, text := range public {
		l.hidden.Publish(text)
	}
}

// draft is a batch in the making. Its methods return copies to change; a record
// that no longer exists gives a copy that goes nowhere.
type draft struct {
	state.Batch
	base *state.State
}

func (d *draft) deployment() *state.Deployment {
	if d.Deployment == nil {
		d.Deployment = new(d.base.Deployment)
	}
	return d.Deployment
}

func (d *draft) instance(key string) *state.Instance {
	return drafted(d.Instances, d.base.Instances, key)
}

func (d *draft) link(key string) *state.Link { return drafted(d.Links, d.base.Links, key) }

func drafted[R any](batch, base map[string]*R, key string) *R {
	if _, touched := batch[key]; !touched && base[key] != nil {
		batch[key] = new(*base[key])
	}
	if batch[key] == nil {
		return new(R)
	}
	return batch[key]
}

func (d *draft) progress(of subject) *state.Progress {
	if of.link != nil {
		return &d.link(of.link.key).Progress
	}
	return &d.instance(of.instance.key).Progress
}

func (d *draft) setAttributes(key string, edits plugin.Values) {
	if len(edits) > 0 {
		record := d.instance(key)
		record.Attributes = patched(record.Attributes, edits)
	}
}

func (d *draft) setMemo(of subject, pluginID string, edits plugin.Values) {
	progress := d.progress(of)
	memos := map[string]state.Values{}
	maps.Copy(memos, progress.Memos)
	if memos[pluginID] = patched(memos[pluginID], edits); len(memos[pluginID]) == 0 {
		delete(memos, pluginID)
	}
	progress.Memos = memos
}

// setState writes only if the state differs.
func (d *draft) setState(key, name string) {
	record, touched := d.Instances[key]
	if !touched {
		record = d.base.Instances[key]
	}
	if name != "" && record != nil && record.State != name {
		d.instance(key).State = name
	}
}

// begun reports whether anything may have been done for an instance.
func begun(record *state.Instance) bool {
	return record != nil && (record.State != uninitialized || advanced(record.Progress))
}

func advanced(progress state.Progress) bool {
	return len(progress.Done)+len(progress.Memos) > 0 || progress.Pending != ""
}
