// Package blueprint turns Cloudify blueprints into a checked model with source
// positions, and evaluates the functions in it. It knows no cloud.
package blueprint

import (
	"slices"
	"time"
)

// Model is a blueprint with its imports merged and its types applied. Values
// in it are trees of nil, bool, int64, float64, string, []any and
// map[string]any in which functions are left for an [Evaluator]. Trees may
// be shared, so nothing may change them.
type Model struct {
	// Dir is the absolute folder of the main file.
	Dir    string
	Inputs map[string]*Input
	// Nodes are ordered so that each follows its relationships' targets and
	// its Needs, and otherwise as written.
	Nodes  []*Node
	Groups map[string]*Group
	// Outputs include the blueprint's capabilities.
	Outputs   map[string]*Output
	Plugins   map[string]*Plugin
	Workflows map[string]*Workflow
	// Scripts holds the text of each local file that is an operation's
	// implementation or script_path, by its path below Dir, so that an uninstall
	// does not need the blueprint.
	Scripts map[string]string
	// Thawed says that the model was stored, so the files in Dir may have changed or gone.
	Thawed bool
	// Labels maps each deployment label, in lower case, to its list of values.
	Labels map[string]any

	byName map[string]*Node
}

// Node returns the node template of that name, or nil.
func (m *Model) Node(name string) *Node { return m.byName[name] }

// Input is a declared input.
type Input struct {
	Pos    Position
	Type   string
	Hidden bool
	// Required is set when the input has no default and must be given.
	Required bool
	Default  any

	schema *property
}

// Node is a node template.
type Node struct {
	Name string
	Pos  Position
	// Types is the node's type followed by its ancestors.
	Types      []string
	Properties map[string]any
	// Operations are the mapped ones, by full name, such as
	// cloudify.interfaces.lifecycle.create.
	Operations    map[string]*Operation
	Relationships []*Relationship
	// Container is the node that this one is contained in, if any.
	Container string
	// Host is the Compute node that this one is, or is inside, if any.
	Host string
	// Needs are the other nodes whose attributes this one reads, and those
	// that it Follows, less those that would make a cycle.
	Needs []string
	// Follows are the nodes that install_before or install_after puts first, and of which it reads nothing.
	Follows []string
	// Groups are the groups that list the node directly.
	Groups []string
	// ScalingGroup is the innermost scaling group that replicates the node,
	// directly or through its container, if any.
	ScalingGroup string
	Scale        Scale

	kind   kind
	source *element
	// precedes holds the patterns of [installBefore], and namings those of [installAfter].
	precedes []string
	namings  []naming
	// refused says that the type is unknown or unsupported, so that nothing can be known of the node.
	refused bool
}

// kind is what the nodes of one type have in common.
type kind struct {
	// names are the declared properties, sorted.
	names    []string
	defaults map[string]any
}

func (k kind) declares(property string) bool {
	_, found := slices.BinarySearch(k.names, property)
	return found
}

// Is reports whether the node has the type, or derives from it.
func (n *Node) Is(typeName string) bool { return slices.Contains(n.Types, typeName) }

// Scale bounds the copies of a node or group. Its values may be functions;
// [Evaluator.Count] resolves them.
type Scale struct {
	Pos               Position
	Default, Min, Max any

	node string // what SELF means in them
}

// Relationship is a relationship of a node template.
type Relationship struct {
	Pos Position
	// Types is the relationship's type followed by its ancestors.
	Types      []string
	Target     string
	Properties map[string]any
	// AllToOne links every source instance to one target instance.
	AllToOne bool
	// WaitsFor is the full name of the target's operation that suffices, for
	// depends_on_lifecycle_operation. Empty waits for the whole install.
	WaitsFor string
	// The mapped operations of each side, by full name.
	SourceOperations, TargetOperations map[string]*Operation

	source *element
}

// Is reports whether the relationship has the type, or derives from it.
func (r *Relationship) Is(typeName string) bool { return slices.Contains(r.Types, typeName) }

// Operation is an interface operation that something implements.
type Operation struct {
	Pos Position
	// Plugin is a key of Model.Plugins, and Task the rest of the implementation.
	Plugin, Task string
	Inputs       map[string]any
	// OnHost is set when the executor resolves to host_agent.
	OnHost bool
	// MaxRetries and RetryInterval are nil where the blueprint is silent.
	MaxRetries         *int
	RetryInterval      *time.Duration
	Timeout            time.Duration
	TimeoutRecoverable bool
}

// Group is a set of nodes and groups.
type Group struct {
	Name    string
	Pos     Position
	Members []string
	// Scale is set for a scaling group.
	Scale *Scale
	// Parent is the scaling group that this scaling group is a member of.
	Parent string
	// Container is the node outside the group that its members are contained in.
	Container string
}

// Output is an output or a capability.
type Output struct {
	Pos   Position
	Value any
	// Section is [SectionOutputs] or [SectionCapabilities]. It is "" for one that is in both, or that an early release stored.
	Section string
}

// The sections that an [Output] is declared in.
const (
	SectionOutputs      = "outputs"
	SectionCapabilities = "capabilities"
)

// Plugin is an entry of the plugins section.
type Plugin struct {
	Name string
	Pos  Position
	// Builtin says that this program serves the plugin.
	Builtin          bool
	OnHost           bool
	Install          bool
	Source           string
	Checksum         string
	InstallArguments string

	PackageName, PackageVersion string
	SupportedPlatform           string
	Distribution                string
	DistributionVersion         string
	DistributionRelease         string

	// Properties are the plugin's own values, set by its import.
	Properties map[string]any
}

// Workflow is a plugin's workflow: one operation, run on the instances of some
// node types. Operation is empty for a workflow that is Python code.
type Workflow struct {
	Pos       Position
	Operation string
	NodeTypes []string
	// Parameters maps each declared parameter to its default.
	Parameters map[string]any

	// types holds the name of each parameter's type, where it has one.
	types map[string]any
}
