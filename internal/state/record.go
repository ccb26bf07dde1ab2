// Package state keeps what a deployment has made: a versioned snapshot plus a
// checksummed journal, under a lock, with secrets sealed. It knows no cloud
// but the bucket that it may live in.
package state

import "maps"

// Values is a tree of nil, bool, int64, float64, string, []any and
// map[string]any. Stored trees are shared, so nothing may change one in place.
type Values = map[string]any

// State is all that is known of one deployment.
type State struct {
	Deployment Deployment
	// Revisions are the models that the deployment or some record refers to.
	Revisions map[string]*Revision
	// Instances and Links are keyed by their Key.
	Instances map[string]*Instance
	Links     map[string]*Link
	// Sealed says that the state was read without its key, so some of its
	// strings hold markers in place of secrets.
	Sealed bool
}

// Deployment is what holds for the deployment as a whole.
type Deployment struct {
	// Revision names the model that the last install converged on.
	Revision     string `json:"revision,omitempty"`
	BlueprintDir string `json:"blueprint_dir,omitempty"`
	// Secrets are the named secrets that the model uses, as last given.
	Secrets Values `json:"secrets,omitempty"`
	// Generated are the named secrets that operations have set.
	Generated Values `json:"generated,omitempty"`
	// Scaled holds the counts that scale has set, by node or group.
	Scaled map[string]Scaled `json:"scaled,omitempty"`
	// Forgotten are the nodes of the model that were released since it was installed.
	Forgotten []string `json:"forgotten,omitempty"`
	// Defaults are what the last install took from its environment, by
	// "PLUGIN" and by "PLUGIN NODE".
	Defaults map[string]Values `json:"defaults,omitempty"`
	// Labels are those that were given beside the blueprint's, each with a list of values.
	Labels Values `json:"labels,omitempty"`
	// Owner is the ID of the instance, in another deployment, whose component this is.
	Owner string `json:"owner,omitempty"`
	// Reads lists the capabilities that the deployment reads, by the deployment that has them.
	Reads map[string][]string `json:"reads,omitempty"`
	// Transfer is set in both deployments while nodes move between them.
	Transfer *Transfer `json:"transfer,omitempty"`
}

// Transfer is a move of nodes between two deployments.
type Transfer struct {
	From  string   `json:"from"`
	To    string   `json:"to"`
	Nodes []string `json:"nodes"`
}

// Scaled is a count that overrides the blueprint's for as long as that is Base.
type Scaled struct {
	Count int `json:"count"`
	Base  int `json:"base"`
	// The rest lasts until a run has reached Count. By is the step of a relative
	// scale, and Shed and Spare are the instances to remove first and last.
	By    int      `json:"by,omitempty"`
	Shed  []string `json:"shed,omitempty"`
	Spare []string `json:"spare,omitempty"`
}

// Revision is a frozen model with the inputs that it was given.
type Revision struct {
	Model  Model  `json:"model"`
	Inputs Values `json:"inputs,omitempty"`
}

// Model is a frozen blueprint: Values in which the names and indexes stay unsealed.
type Model map[string]any

// Instance is the record of a node instance, or of a retired object of one.
type Instance struct {
	// Key is the ID, but for a retired object.
	Key  string `json:"key"`
	ID   string `json:"id"`
	Node string `json:"node"`
	Type string `json:"type"`
	// Slot says which copy this is of each node or group around it; the first
	// copy, 0, is left out.
	Slot map[string]int `json:"slot,omitempty"`
	// Index numbers the node's instances from 1, and stays when others go.
	Index int `json:"index,omitempty"`
	// State is Cloudify's word for how far the instance has come.
	State      string `json:"state"`
	Generation int    `json:"generation,omitempty"`
	Retired    bool   `json:"retired,omitempty"`
	// Unchecked says that a rolling change has yet to find the instance healthy.
	Unchecked bool `json:"unchecked,omitempty"`
	// Moved says that it came from another deployment, so the stored model may lack its node.
	Moved bool `json:"moved,omitempty"`
	// DependsOn are the IDs of the instances that must outlive this one.
	DependsOn []string `json:"depends_on,omitempty"`
	// Host is the ID of the Compute instance that this one is, or is inside.
	Host string `json:"host,omitempty"`
	// Claim identifies the object that the instance owns.
	Claim      string `json:"claim,omitempty"`
	Attributes Values `json:"attributes,omitempty"`
	Progress
}

// Link is the record of a relationship between two instances.
type Link struct {
	Key string `json:"key"`
	// Source is an instance's key, and Target an instance's ID.
	Source string `json:"source"`
	Target string `json:"target"`
	Type   string `json:"type"`
	// Node and Position find the relationship in its revision: the source's
	// node, and the place in that node's list.
	Node     string `json:"node"`
	Position int    `json:"position,omitempty"`
	Progress
}

// Progress is how far the operations of an instance or relationship have come.
type Progress struct {
	// Revision names the model that defines the operations.
	Revision string `json:"revision"`
	// Done are the install operations that need not run again, and Undone the
	// uninstall operations.
	Done   []string `json:"done,omitempty"`
	Undone []string `json:"undone,omitempty"`
	// Skipped are those of Done that a rehearsal left out.
	Skipped []string `json:"skipped,omitempty"`
	// Pending is the operation that may have a remote change in flight.
	Pending string `json:"pending,omitempty"`
	// Memos are the plugins' own notes, by plugin.
	Memos map[string]Values `json:"memos,omitempty"`
}

// Batch is a set of changes that is stored whole or not at all. A nil record
// removes its key. A record may not be changed once it is in a batch.
type Batch struct {
	Deployment *Deployment          `json:"deployment,omitempty"`
	Revisions  map[string]*Revision `json:"revisions,omitempty"`
	Instances  map[string]*Instance `json:"instances,omitempty"`
	Links      map[string]*Link     `json:"links,omitempty"`
}

// New returns the state of a deployment that has made nothing.
func New() *State {
	return &State{Revisions: map[string]*Revision{}, Instances: map[string]*Instance{}, Links: map[string]*Link{}}
}

// Apply makes the batch's changes in memory.
func (s *State) Apply(batch Batch) {
	if batch.Deployment != nil {
		s.Deployment = *batch.Deployment
	}
	applyRecords(s.Revisions, batch.Revisions)
	applyRecords(s.Instances, batch.Instances)
	applyRecords(s.Links, batch.Links)
}

// Clone returns a state that shares this one's records but not its maps.
func (s *State) Clone() *State {
	return &State{s.Deployment, maps.Clone(s.Revisions), maps.Clone(s.Instances), maps.Clone(s.Links), s.Sealed}
}

func applyRecords[R any](records, changes map[string]*R) {
	for key, record := range changes {
		if record == nil {
			delete(records, key)
		} else {
			records[key] = record
		}
	}
}
