// Package project holds the node types of projects and their APIs.
package project

import (
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

type object = lifecycle.Object

// Types returns them.
func Types() []*lifecycle.Type {
	return []*lifecycle.Type{projectType(), services()}
}
