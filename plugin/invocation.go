package plugin

// Invocation asks for one operation. An operation may be asked for again after
// any crash, so it must be safe to repeat.
type Invocation struct {
	Subject
	Operation Operation
	// Following are the tasks that the run will ask of this plugin for the same
	// subject right after this one, with no other plugin's in between.
	Following []string
	// Planned is what was confirmed. The operation must do no more than that.
	// It is nil when a workflow calls the operation by name.
	Planned *Planned
	// Settle asks only to finish what the memo shows to be in flight, and then
	// to clear [Changes.Pending]. Operation is the one that was interrupted.
	Settle bool
	// ReadOnly, with Settle, forbids any change: no plan has been confirmed yet.
	// What reading cannot settle stays pending, and the plugin's plan covers it.
	ReadOnly bool
	// Attempt is 0 the first time, and counts the retries.
	Attempt int
}

// Planned is the part of a confirmed proposal that binds an operation.
type Planned struct {
	// Action is the subject's. ActionReplace is given to the uninstall
	// operations of the old object and the install operations of the new.
	Action Action
	// Fields are the paths that an update may change.
	Fields     []string
	Disruptive bool
	// Shared is given to the unlink of a relationship whose ends both stay, and
	// holds entries that it must leave.
	Shared Values
	// MayDefer lets a deletion answer with [Result.Deferred].
	MayDefer bool
}

// Changes are edits to the engine's record of a subject. Each map is applied
// by top-level key, and a nil value removes its key.
type Changes struct {
	// Attributes edit the instance, or the source of a relationship.
	Attributes Values
	// TargetAttributes edit the target of a relationship.
	TargetAttributes Values
	// Memo edits the plugin's own notes on the subject.
	Memo Values
	// NamedSecrets edit what get_secret reads. Values are strings.
	NamedSecrets Values
	// Claim, if set, records the identity of the object that the instance owns.
	Claim *string
	// Pending, if set, says whether a remote change may be in flight. Every
	// later run first has a pending subject settled.
	Pending *bool
	// Secrets are strings in these changes that must stay hidden.
	Secrets []string
	// Public are strings that name places; see [Proposal.Public].
	Public []string
}

// Result ends an operation.
type Result struct {
	Changes
	// Skipped says why the operation did not run, in a rehearsal.
	Skipped string
	// Deferred, from an unlink, leaves the work to the deletion or the update of the
	// source. Until that is done the relationship stays on record, to be unlinked again.
	// From a deletion, it keeps the instance on record for a later run to delete.
	Deferred bool
}
