package engine

import (
	"context"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/secret"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// ledger is the current state during a run. Every change goes through
// edit, which also journals it.
type ledger struct {
	store  *state.Store
	hidden *secret.Set
	given  func(name string) (string, bool)
	comes  func(name string) bool

	mu    sync.RWMutex
	state *state.State
	// used holds the given secrets that were read, which are the ones to keep.
	used sync.Map
	// short holds the sources of the secrets that are too short to hide in a text.
	short sync.Map
}

func newLedger(config Config) *ledger {
	return &ledger{store: config.Store, hidden: config.Hidden, given: config.Secret, comes: config.SecretComes, state: config.State}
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

// progress returns a subject's progress, which is empty without a record.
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
	if l.comes != nil && l.comes(name) {
		return "", false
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
func (l *ledger) edit(change func(*stateTx)) durable {
	l.mu.Lock()
	defer l.mu.Unlock()
	tx := &stateTx{base: l.state, Batch: state.Batch{Instances: map[string]*state.Instance{}, Links: map[string]*state.Link{}}}
	change(tx)
	switch l.state.Apply(tx.Batch); {
	case l.store == nil: // a plan alone keeps what it learns to itself
		return func(context.Context) error { return nil }
	case tx.Deployment == nil && len(tx.Revisions)+len(tx.Instances)+len(tx.Links) == 0:
		return l.store.Written()
	}
	return l.store.Write(tx.Batch)
}

// keepSecrets stores the given secrets that were used, so that later commands
// need none typed again.
func (l *ledger) keepSecrets(tx *stateTx) {
	used := plugin.Values{}
	l.used.Range(func(name, value any) bool {
		used[name.(string)] = value
		return true
	})
	if changed := changedAttributes(tx.base.Deployment.Secrets, used); len(changed) > 0 {
		tx.deployment().Secrets = patched(tx.base.Deployment.Secrets, changed)
	}
}

// record applies a plugin's changes, and whatever else belongs in the same batch.
func (l *ledger) record(b binding, changes plugin.Changes, also func(*stateTx)) durable {
	l.learn(changes.Secrets, changes.Public)
	for _, value := range changes.NamedSecrets {
		l.hidden.Add(value)
	}
	return l.edit(func(tx *stateTx) {
		tx.setAttributes(b.instance.key, changes.Attributes)
		if b.link != nil {
			tx.setAttributes(b.link.target.key, changes.TargetAttributes)
		} else if changes.Claim != nil {
			tx.instance(b.instance.key).Claim = *changes.Claim
		}
		if len(changes.Memo) > 0 {
			tx.setMemo(b.subject, b.pluginID(), changes.Memo)
		}
		if changes.Pending != nil {
			progress := tx.progress(b.subject)
			if progress.Pending = ""; *changes.Pending {
				progress.Pending = b.key()
			}
		}
		if len(changes.NamedSecrets) > 0 {
			tx.deployment().Generated = patched(tx.base.Deployment.Generated, changes.NamedSecrets)
		}
		if also != nil {
			also(tx)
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

// begun reports whether anything may have been done for an instance.
func begun(record *state.Instance) bool {
	return record != nil && (record.State != uninitialized || hasProgress(record.Progress))
}

func hasProgress(progress state.Progress) bool {
	return len(progress.Done)+len(progress.Memos) > 0 || progress.Pending != ""
}
