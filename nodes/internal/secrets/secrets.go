// Package secrets holds the node types of Secret Manager.
package secrets

import (
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

type object = lifecycle.Object

// Types returns them.
func Types() []*lifecycle.Type {
	return []*lifecycle.Type{secret()}
}
