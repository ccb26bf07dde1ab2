// Package storage holds the node types of Cloud Storage.
package storage

import (
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

type object = lifecycle.Object

// Types returns them.
func Types() []*lifecycle.Type {
	return []*lifecycle.Type{bucket(), bucketObject()}
}

const buckets, objects, scheme = "storage/v1/buckets", "storage/v1/objects", "gs://"
