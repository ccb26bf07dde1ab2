// Package mutation makes every change to an object of a Google API, so that none
// is lost: it keeps the records, writes each intent ahead of its request, and
// finds out what became of those that a crash left open. It knows no API's fields.
package mutation

import (
	"context"
	"fmt"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/inputs"
)

// Object is an API object, or part of one, as plain JSON.
type Object = fields.Object

// Getter reads an object, or returns nil if there is none.
type Getter func(context.Context, gcp.Ref) (Object, error)

// Conventions are what the objects of a family of collections have in common.
type Conventions struct {
	// Name is stored in records, since recovery has no type at hand.
	Name      string
	API       API
	Ownership Ownership
	Rules     fields.Rules

	// StoresAsSent says that a new object need not be read back.
	StoresAsSent bool
	// ServerNamed says that the name in a wanted ref may be only a stand-in for the one that the server chooses.
	ServerNamed bool
	// NoURL says that an object is known by its parent and a name in its body, and
	// is not copied into runtime properties.
	NoURL bool
	// Vanishing are the fields that an update can remove from an object outright.
	Vanishing []string
	// Guard is the path of the field that, while true, has the API refuse a deletion.
	Guard string
	// Origins are the fields that only say what an object was made from.
	Origins []string
	// Properties give the fields that a node property may stand for in ignore_changes.
	Properties map[string][]string
	// Children, if set, returns [Record.Children] for an object that was just inserted.
	Children func(live Object) Object
	// Hidden says that a missing object may read as forbidden, so a name that reads so may be free.
	Hidden bool
	// Lock, if set, names what takes only one change at a time among an object and its relatives, or returns "".
	Lock func(ref gcp.Ref) string
	// Named, if set, returns the object that the reply to an insert at a ref names, or "".
	Named func(ref gcp.Ref, reply Object) gcp.Ref
	// Busy, if set, reports whether an object shows that a change to it is under way.
	Busy func(live Object) bool
	// Identity, if set, returns the runtime properties that follow from a ref.
	Identity func(ref gcp.Ref) Object
}

// API is how the objects of a family are reached, and what can be told from one.
type API interface {
	Get(ctx context.Context, get Getter, ref gcp.Ref) (Object, error)
	Insert(ref gcp.Ref, body Object) gcp.Request
	Delete(ref gcp.Ref, live Object) gcp.Request
	// Complete returns the fields that an insert accepted and dropped, with the requests that set them.
	Complete(ref gcp.Ref, body, live Object) (dropped []string, requests []gcp.Request)

	// Check reports what the API would refuse in a body, and takes out what the ref says.
	Check(report inputs.Reader, body Object)
	// Suffixed returns the ref with more on its name.
	Suffixed(ref gcp.Ref, suffix string) gcp.Ref
	// Predict returns what is sure about an object before it is made. Dependents
	// are planned from that, so it holds nothing that the server might respell.
	Predict(ref gcp.Ref, body Object) Object
	// Uses returns the objects that cannot be deleted while this one exists. live may be nil.
	Uses(body, live Object) []gcp.Ref

	// Exists is false for nil, and for an object that is soft-deleted.
	Exists(live Object) bool
	// Name is an object's, as its ref has it.
	Name(live Object) string
	// Ref returns that of an object or of a node's runtime properties, or "".
	Ref(live Object) gcp.Ref
	// Contrast says how another's object differs from the wanted one, or "".
	Contrast(live, want Object) string
}

// Catalog finds conventions by their name or, for "", by a ref: that of a record
// of the first release, a parent or the holder of an entry.
type Catalog func(name string, ref gcp.Ref) *Conventions

// Read returns an object, or nil if there is none.
func (c *Conventions) Read(ctx context.Context, get Getter, ref gcp.Ref) (Object, error) {
	live, err := c.API.Get(ctx, get, ref)
	if err != nil || !c.API.Exists(live) {
		return nil, err
	}
	return live, nil
}

// Clash is the message about an object that has a wanted name, and is not ours.
func (c *Conventions) Clash(ref gcp.Ref, live, want Object) string {
	return fmt.Sprintf("%s already exists and is not this deployment's%s; choose another name, "+
		"set use_external_resource: true to use it as it is, or %s (`provision import` writes a node for it)",
		ref, strings.TrimSuffix(": "+c.API.Contrast(live, want), ": "), HowToAdopt(ref))
}

// HowToAdopt is the advice about an object that is not ours. The command fills in the blueprint and the node.
func HowToAdopt(ref gcp.Ref) string {
	argument := string(ref)
	if strings.ContainsAny(argument, "*?[$&;() ") {
		argument = "'" + argument + "'"
	}
	return "take it over with `provision adopt BLUEPRINT NODE=" + argument + "`"
}
