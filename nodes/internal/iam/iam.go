// Package iam holds the node types of service accounts, roles and grants.
package iam

import (
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

type object = lifecycle.Object

// Types returns them.
func Types() []*lifecycle.Type {
	return []*lifecycle.Type{serviceAccount(), role(), member(), policyBinding()}
}
