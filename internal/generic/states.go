package generic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// Exists implements [mutation.API].
func (API) Exists(live Object) bool {
	return live != nil && live["deleted"] != true && !inState(live, "DELETED", "DELETE_REQUESTED")
}

func inState(live Object, states ...string) bool {
	return slices.ContainsFunc([]string{"state", "status", "lifecycleState"}, func(field string) bool { return slices.Contains(states, fields.String(live, field)) })
}

func isBusy(live Object) bool {
	return live["reconciling"] == true || inState(live, "CREATING", "PENDING_CREATE", "PROVISIONING", "UPDATING", "RECONCILING", "DELETING", "PENDING_DELETE", "STOPPING")
}

// Failure says what is wrong with an object that reports having failed, or returns "".
func Failure(live Object) string {
	switch {
	case inState(live, "FAILED", "ERROR", "CREATE_FAILED", "CREATION_FAILED"):
		return strings.TrimSuffix("its state is "+cmp.Or(fields.String(live, "state"), fields.String(live, "status"))+": "+
			cmp.Or(fields.String(live, "statusMessage"), fields.String(live, "stateMessage")), ": ")
	case fields.Get(live, "terminalCondition.state") == "CONDITION_FAILED":
		return cmp.Or(fields.String(live, "terminalCondition.message"), "it is not ready")
	}
	return ""
}

// Check is a [lifecycle.Type.Check] that goes by the state that an object reports.
func Check(_ context.Context, _ *lifecycle.Run, live Object) error {
	if failure := Failure(live); failure != "" {
		return errors.New(failure)
	}
	return nil
}

// FailIfBroken ends a create or an update that has left the object in a failed state.
func FailIfBroken(r *lifecycle.Run) error {
	if failure := Failure(r.Attributes()); failure != "" {
		return fmt.Errorf("it exists, but %s; correct the blueprint and install again, or use --replace %s", failure, r.Node.Name)
	}
	return nil
}
