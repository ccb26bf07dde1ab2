package sandbox

import (
	"github.com/gcp-provision/gcp-provision/internal/sandbox/compute"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/dns"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/generic"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/storage"
)

// A Copy fills a sandbox from the answers that another cloud gave to reads. Objects keep their ids, times and marks.
// It never undoes what a client of the sandbox has done.
type Copy struct {
	server  *Server
	planter *core.Planter
}

// NewCopy starts a copy.
func (s *Server) NewCopy() *Copy { return &Copy{s, core.NewPlanter(s.cloud)} }

// AddProject adds an empty project, without even the default network. The number may be unknown.
func (c *Copy) AddProject(id, number string) error {
	return c.server.cloud.Transact(func() error {
		c.planter.AddProject(id, number)
		return c.server.cloud.Service(core.OtherAPIs).InitProject(id)
	})
}

// Plant stores what a read of a path gave: an object, an IAM policy, or one item of a list.
func (c *Copy) Plant(httpMethod, path string, item map[string]any) error {
	return c.server.within(httpMethod, path, func(read *core.Call) error {
		item := core.Decode(core.Encode(item))
		switch read.Method.API() {
		case "compute":
			return compute.Plant(c.planter, read, item)
		case "dns":
			return dns.Plant(c.planter, read, item)
		case "storage":
			return storage.Plant(c.planter, read, item)
		}
		return generic.Plant(c.planter, read, item)
	})
}

// LacksBucket keeps the sandbox from making a bucket on its first use.
func (c *Copy) LacksBucket(name string) error {
	return c.server.cloud.Transact(func() error {
		storage.PlantAbsence(c.server.cloud, name)
		return nil
	})
}

// Count tells how many objects and policies have been copied.
func (c *Copy) Count() (count int) {
	_ = c.server.cloud.Transact(func() error { // It fails only once the cloud is closed.
		count = c.planter.Count()
		return nil
	})
	return count
}
