package engine

import (
	"maps"

	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// stateTx collects the edits of one state batch. Its methods return copies to change; a record
// that no longer exists gives a copy that is not stored.
type stateTx struct {
	state.Batch
	base *state.State
}

func (tx *stateTx) deployment() *state.Deployment {
	if tx.Deployment == nil {
		tx.Deployment = new(tx.base.Deployment)
	}
	return tx.Deployment
}

func (tx *stateTx) instance(key string) *state.Instance {
	return copyForEdit(tx.Instances, tx.base.Instances, key)
}

func (tx *stateTx) link(key string) *state.Link { return copyForEdit(tx.Links, tx.base.Links, key) }

func copyForEdit[R any](batch, base map[string]*R, key string) *R {
	if _, touched := batch[key]; !touched && base[key] != nil {
		batch[key] = new(*base[key])
	}
	if batch[key] == nil {
		return new(R)
	}
	return batch[key]
}

func (tx *stateTx) progress(of subject) *state.Progress {
	if of.link != nil {
		return &tx.link(of.link.key).Progress
	}
	return &tx.instance(of.instance.key).Progress
}

func (tx *stateTx) setAttributes(key string, edits plugin.Values) {
	if len(edits) > 0 {
		record := tx.instance(key)
		record.Attributes = patched(record.Attributes, edits)
	}
}

func (tx *stateTx) setMemo(of subject, pluginID string, edits plugin.Values) {
	progress := tx.progress(of)
	memos := map[string]state.Values{}
	maps.Copy(memos, progress.Memos)
	if memos[pluginID] = patched(memos[pluginID], edits); len(memos[pluginID]) == 0 {
		delete(memos, pluginID)
	}
	progress.Memos = memos
}

// setState writes only if the state differs.
func (tx *stateTx) setState(key, name string) {
	record, touched := tx.Instances[key]
	if !touched {
		record = tx.base.Instances[key]
	}
	if name != "" && record != nil && record.State != name {
		tx.instance(key).State = name
	}
}
