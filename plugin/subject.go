package plugin

import "slices"

// Subject is what a call is about: one node instance, or one relationship
// between two instances, with as much of its surroundings as a plugin needs.
type Subject struct {
	Environment Environment
	// Settings are the plugin's own properties, from the blueprint's import.
	Settings Values
	// Node is the instance, or the source of the relationship.
	Node Node
	// Operations are the instance's operations that map to this plugin. An
	// Invoke gets only those of the install phase. A relationship's are in Link.
	Operations []Operation
	// Link is set when the subject is a relationship; its Peer is the target.
	Link *Link
	// Links are all the instance's relationships to others, in declared order.
	// They are absent when the subject is a relationship.
	Links []Link
	// Incoming are others' relationships to the instance that map an install or
	// uninstall operation to this plugin; their Peer is the source. Only Plan gets
	// them, and the install operations of a new object.
	Incoming []Link
	// Host is the Compute instance that Node is, or is inside. It is set when
	// one of the operations runs on host_agent, or the host is another instance.
	Host *Node
	// Doomed maps claims to node names, for each direct or indirect dependency
	// whose object the plan deletes before it makes the replacement. Whatever
	// would block that deletion must be replaced too. An object that is kept is
	// asked again with [GoalDelete], and all that is deleted. Of operations, only a node's
	// uninstall operations get it, with the direct dependencies that are deleted after them.
	Doomed map[string]string
	// Generation counts the create-first replacements of the instance so far.
	Generation int
	// Retired are the claims of the instance's earlier objects that still
	// exist. A new object must not take their names.
	Retired []string
	// Installed says that the subject comes from the blueprint as it was last
	// installed. Defaults, from the proposals of that install, then take the
	// place of the plugin's environment.
	Installed bool
	Defaults  Values
	// Rolling, if not 0, is how many machines of the instance may be down at once.
	Rolling int
	// Strict asks a plan to list, as drift, what others have added. Such a plan is never applied.
	Strict bool
	// FollowsNew says that the deployment is a component, and that the run first creates something
	// that the component depends on. So an external object may not be there yet. Only Plan gets it.
	FollowsNew bool
	// NewNode says that nothing is installed of any instance of the node. A plan sets it for one of them.
	NewNode bool
	// Secrets are the strings in this subject that are, or contain, a secret.
	Secrets []string
	// Verbatim are texts that came from secrets or attributes and hold a brace.
	// A value that contains one must never be expanded as a template.
	Verbatim []string
}

// Environment is what all calls of a run have in common.
type Environment struct {
	Deployment string
	// BlueprintDir is where the blueprint's resources are. It may be gone by
	// the time of an uninstall.
	BlueprintDir string
	// WorkDir is a private folder that lasts as long as the deployment, on this
	// machine. A plugin creates it when it needs it.
	WorkDir string
	// Rehearsal is set under a sandbox, where nothing real may be touched.
	Rehearsal bool
	// SandboxURL is the emulator's root. Validate may get none in a rehearsal.
	SandboxURL string
	// Trace asks for a debug log line for each remote call.
	Trace bool
}

// Node is one instance of a node template.
type Node struct {
	ID   string
	Name string // the node template's
	// Types is the node's type followed by its ancestors.
	Types []string
	// Groups are the blueprint's groups that list the node.
	Groups     []string
	Properties Values
	// Attributes are the runtime properties. While planning, a neighbour's are
	// those that it will have, and the subject's those that it has.
	Attributes Values
	// Open says that an attribute which is not listed is unknown, not absent.
	Open bool
	// Memo is what this plugin has recorded about the instance for itself, such
	// as the values last applied. It is given for the subject and for both ends
	// of a relationship that is the subject.
	Memo Values
	// Action is what the run does to the instance, where that is decided.
	Action Action
}

// Is reports whether the node has one of the types, or derives from one.
func (n *Node) Is(types ...string) bool { return overlaps(n.Types, types) }

// Attribute returns a runtime property, which is [Unknown] if it may yet appear.
func (n *Node) Attribute(name string) any {
	value, found := n.Attributes[name]
	if !found && n.Open {
		return Unknown{}
	}
	return value
}

// Link is a relationship between two instances, seen from one of them.
type Link struct {
	// Types is the relationship's type followed by its ancestors.
	Types      []string
	Properties Values
	// Operations are those of either side that map to this plugin.
	Operations []Operation
	// Memo is what this plugin has recorded about the relationship. It is empty
	// while the relationship is not established.
	Memo Values
	Peer Node
}

// Is reports whether the relationship has one of the types, or derives from one.
func (l *Link) Is(types ...string) bool { return overlaps(l.Types, types) }

func overlaps(have, wanted []string) bool {
	return slices.ContainsFunc(wanted, func(name string) bool { return slices.Contains(have, name) })
}

// Operation is an interface operation with its inputs evaluated.
type Operation struct {
	// Name is the full name, such as cloudify.interfaces.lifecycle.create.
	Name string
	// Task is the implementation less the plugin's name and its dot.
	Task  string
	Phase Phase
	// OnTarget marks an operation from a relationship's target_interfaces.
	OnTarget bool
	// OnHost is set when the executor is host_agent.
	OnHost bool
	Inputs Values
}

// Key tells apart the operations of one subject, since both sides of a
// relationship use the same names.
func (o Operation) Key() string {
	if o.OnTarget {
		return "target:" + o.Name
	}
	return o.Name
}

// Phase says which workflow runs an operation.
type Phase int

// The phases.
const (
	PhaseOnDemand Phase = iota // only when asked for by name
	PhaseInstall
	PhaseUninstall
)

// OwnOperations returns the operations of the instance or of the relationship,
// whichever the subject is.
func (s *Subject) OwnOperations() []Operation {
	if s.Link != nil {
		return s.Link.Operations
	}
	return s.Operations
}

// OwnMemo returns the memo of the instance or of the relationship, whichever
// the subject is.
func (s *Subject) OwnMemo() Values {
	if s.Link != nil {
		return s.Link.Memo
	}
	return s.Node.Memo
}
