// Package kms holds the node types of Cloud KMS.
package kms

import (
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

type object = lifecycle.Object

// Types returns them.
func Types() []*lifecycle.Type {
	return []*lifecycle.Type{key()}
}
