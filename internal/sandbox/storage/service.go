// Package storage emulates the buckets and objects of Cloud Storage v1.
package storage

import "github.com/gcp-provision/gcp-provision/internal/sandbox/core"

// API describes Cloud Storage.
func API() core.API {
	return core.API{
		Name: "storage", Title: "Cloud Storage", Prefixes: []string{bucketPath("")}, NoRateLimit: true,
		New: func(c *core.Cloud) core.Service { return &service{Cloud: c, sessions: map[string]*session{}} },
	}
}

// The behaviors of this API. docs/sandbox.md describes each.
const (
	ObjectWriteLimit core.Behavior = "object-write-limit"
)

type object = core.Object

type service struct {
	core.Defaults
	*core.Cloud
	sessions map[string]*session // by upload id
}

type call struct {
	*service
	*core.Call
}

func (s *service) Serve(c *core.Call) (any, error) { return (&call{s, c}).serve() }

// InitProject gives a new project a bucket of the same name.
func (s *service) InitProject(project string) error {
	if s.Lookup(bucketPath(project)) == nil {
		s.putBucket(project, object{"name": project}, core.BySandbox)
	}
	return nil
}

// FindObject gives a stored object, with its content in Data, or nil.
func FindObject(c *core.Cloud, bucket, name string) *core.Resource {
	return c.Lookup(objectPath(bucket, name))
}
