package generic

import (
	"fmt"
	"hash/crc32"
	"strings"
)

// Compute is what these services ask of Compute Engine, whose package imports this one.
type Compute interface {
	// Zones is empty for what is no region.
	Zones(region string) []string
	// SetProducerPeering gives the network at a path its ProducerPeering, or takes it away.
	SetProducerPeering(network string, on bool) error
}

func (s service) compute() Compute { return s.Service("compute").(Compute) }

// findInCompute gives the path of a resource that is named in full, or by its name within a collection, and whether it is ready.
func (s service) findInCompute(collection, reference string) (path string, ready bool) {
	path = collection + "/" + idOf(reference)
	if _, rest, ok := strings.Cut(reference, "projects/"); ok {
		path = "projects/" + rest
	}
	segments := strings.Split(path, "/")
	segments[1] = s.projectID(segments[1])
	path = strings.Join(segments, "/")
	return path, s.EnsureProject(segments[1]) == nil && len(segments) > 4 && segments[len(segments)-2] == idOf(collection) && s.Lookup(path) != nil && !s.Creating(path)
}

func (s service) findNetwork(project, reference string) (path string, ready bool) {
	return s.findInCompute("projects/"+project+"/global/networks", reference)
}

// madeUpAddress depends only on the key. It lies in a /16 that starts with the prefix.
func madeUpAddress(prefix, key string) string {
	sum := crc32.ChecksumIEEE([]byte(key))
	return fmt.Sprintf("%s.%d.%d", prefix, sum>>8&255, sum%253+2)
}
