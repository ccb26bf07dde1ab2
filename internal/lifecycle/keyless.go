package lifecycle

import (
	"errors"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// checkEntry fails if a holder may have an entry that is too sealed to be found.
func (e *Effect) checkEntry(holder, entry Object) error {
	if mutation.HasSealedKey(entry) || mutation.IsSealed(entry) && !e.Holds(holder, entry) {
		return mutation.ErrSealed("the relationship's " + e.Field)
	}
	return nil
}

// checkPolicy fails if it cannot be told whether the node's object may be deleted.
func (s *Spec) checkPolicy() error {
	given := fields.FromContract(s.Node.Properties["deletion_policy"])
	if fields.IsZero(given) || slices.Contains([]string{policyDelete, policyKeep, policyProtect}, strings.ToLower(fields.Text(given))) {
		return nil
	}
	return errors.New("its deletion_policy is sealed, or is none of delete, keep and protect; " +
		"give its input or secret again, or set PROVISION_STATE_KEY to the state's key")
}
