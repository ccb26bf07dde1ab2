package plugin

// Goal is what the engine wants for a subject.
type Goal int

// The goals.
const (
	// GoalConverge asks for the least that makes the subject as described.
	GoalConverge Goal = iota
	// GoalReplace asks about a new object in place of the present one, which the
	// engine has decided on. For a relationship: one of its ends is new.
	GoalReplace
	// GoalDelete asks whether the subject may be deleted. It must be answered even with no network.
	GoalDelete
	// GoalOperate asks what the subject's only operation, which a workflow calls
	// by name, would stop or lose. The answer needs no network.
	GoalOperate
)

// Action is what a run does to a subject.
type Action int

// The actions, mildest first.
const (
	ActionNone Action = iota
	// ActionUpdate runs the proposal's operations again on the present object.
	ActionUpdate
	// ActionCreate runs the install operations that have not yet run.
	ActionCreate
	// ActionReplace runs the uninstall operations on the present object, and
	// the install operations with empty attributes and memos.
	ActionReplace
	ActionDelete
)

func (a Action) String() string {
	switch a {
	case ActionUpdate:
		return "update"
	case ActionCreate:
		return "create"
	case ActionReplace:
		return "replace"
	case ActionDelete:
		return "delete"
	default:
		return "none"
	}
}

// Proposal is a plugin's plan for one subject.
type Proposal struct {
	Diagnostics []Diagnostic
	Action      Action
	// Reason explains an action that the fields do not.
	Reason string
	Fields []FieldChange
	// Operations are the keys of the install operations that an update runs.
	Operations []string

	// Attributes are changes to the runtime properties of the instance, or of a
	// relationship's source, as they will be after the action; values may be
	// [Unknown]. With ActionNone they are values read from the live object, which the
	// engine stores.
	Attributes Values
	// TargetAttributes are the same for a relationship's target.
	TargetAttributes Values
	// Open says that the action may set further attributes.
	Open bool

	// Claim identifies the object that the instance will own, such as its URL.
	// No two instances may have the same claim. It is empty if that is not yet
	// known, or if nothing is owned.
	Claim string
	// Clash is the error to give because an object already has that identity.
	// The engine drops it if the same run deletes that object, and waits.
	Clash string
	// Refused says why the change may not be made.
	Refused string
	// Requires lists what else the run must do first.
	Requires []Requirement

	// Gone, with ActionCreate, says that the recorded object no longer exists.
	// The engine forgets it, and creates the instance again.
	Gone bool
	// CreateFirst, with ActionReplace, keeps the present object until whatever
	// depends on it has moved to the new one.
	CreateFirst bool
	// Disruptive says that the action stops a machine, or something else that serves.
	Disruptive bool
	LosesData  bool
	// LosesProtection says that the action removes a protection against deletion.
	LosesProtection bool
	// Keeps, with ActionDelete, says that the object is released and stays.
	Keeps bool
	// External says that the instance only uses an object that exists already.
	External bool

	// Defaults are settings that the plugin took from its environment, such as a
	// zone. The engine keeps them, by key, for [Subject.Defaults]. NodeDefaults
	// hold for this node only, and win.
	Defaults, NodeDefaults Values
	// Shared is what the instance's object should hold in the lists that its
	// relationships write too. The engine passes it on as [Planned.Shared].
	Shared Values

	// Provides names the secrets that the action will set.
	Provides []string
	// Secrets are strings of the subject or the proposal that must stay hidden.
	Secrets []string
	// Public are strings that name places (a project, zone, network, image or
	// resource), and so need no hiding even if they came from a secret.
	Public []string
}

// Requirement is an object that the same run must create before the subject is
// installed or, with Deleted, delete before the subject is uninstalled.
type Requirement struct {
	Claim   string
	Deleted bool
	// Refusal is the error to give if the run does not. Without one, the requirement only orders the run.
	Refusal string
}

// FieldChange is one difference between what is and what is wanted.
type FieldChange struct {
	Path     string
	Old, New any
	// Drift says that the object was changed outside the deployment.
	Drift bool
	// Replaces says that this field cannot change in place.
	Replaces bool
	Reason   string
}

// Diagnostic is a problem in the blueprint.
type Diagnostic struct {
	Level   Level // LevelWarning or LevelError
	Message string
	// Path leads to the value at fault: the name of a property or an operation
	// input, then keys and list indexes. It is empty for the subject as a whole.
	Path []string
}
