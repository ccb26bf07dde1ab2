// Package cfy reads Cloudify's records of a deployment, in each form that they can be had.
package cfy

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

// Deployment is what Cloudify recorded of one.
type Deployment struct {
	// ID is TENANT/ID where the tenant is known, and "" if the records name no deployment.
	ID string
	// Inputs are nil if the records lack them.
	Inputs map[string]any
	// Instances are in the order of their nodes, indexes and ids.
	Instances []*Instance
}

// Instance is the record of a node instance.
type Instance struct {
	ID, Node, State string
	// Index is 0 if it was not recorded.
	Index int
	// Host is the id of the Compute instance around it, and Targets those of its relationships' targets.
	Host    string
	Targets []string
	// Groups holds the id of its copy of each scaling group.
	Groups     map[string]string
	Attributes map[string]any
}

// maxFile bounds each file of a folder or a snapshot. docs/migrate.md states it.
const maxFile = 64 << 20

// Read returns the deployments in a file of JSON, a folder of such files, a folder of `cfy local`, or a snapshot.
func Read(ctx context.Context, from string) ([]*Deployment, error) {
	c := &collection{deployments: map[string]*collected{}, listed: map[string]bool{}}
	err := c.readPath(ctx, from)
	if err == nil {
		var found []*Deployment
		if found, err = c.result(); err == nil {
			return found, nil
		}
	}
	return nil, fmt.Errorf("read %s: %w", from, err)
}

func (c *collection) readPath(ctx context.Context, from string) error {
	info, err := os.Stat(from)
	if err == nil && info.IsDir() {
		return c.readTree(ctx, os.DirFS(from))
	}
	if err == nil && info.Mode().IsRegular() {
		archive, err := zip.OpenReader(from)
		if err != nil {
			return c.readFile(os.DirFS(filepath.Dir(from)), info.Name(), "")
		}
		defer archive.Close()
		return c.readTree(ctx, archive)
	}
	text, err := userfile.ReadOnce(from)
	if err != nil {
		return err
	}
	return c.readText(text, "")
}

// Choose returns the deployment with an id. Without one, it is the only one, the
// one that has the preferred name, or the only one whose nodes are all known.
func Choose(all []*Deployment, id, preferred string, known func(node string) bool) (*Deployment, error) {
	called := func(name string) func(*Deployment) bool {
		return func(d *Deployment) bool { return d.ID == name || path.Base(d.ID) == name }
	}
	tests := []func(*Deployment) bool{called(id)}
	if id == "" {
		tests = []func(*Deployment) bool{func(*Deployment) bool { return true }, called(preferred), func(d *Deployment) bool {
			return !slices.ContainsFunc(d.Instances, func(i *Instance) bool { return !known(i.Node) })
		}}
	}
	for _, fits := range tests {
		if fitting := slices.DeleteFunc(slices.Clone(all), func(d *Deployment) bool { return !fits(d) }); len(fitting) == 1 {
			return fitting[0], nil
		}
	}
	if len(all) == 1 && all[0].ID == "" {
		return all[0], nil
	}
	ids := make([]string, len(all))
	for n, d := range all {
		ids[n] = cmp.Or(d.ID, "(unnamed)")
	}
	return nil, fmt.Errorf("choose one of the recorded deployments with --from-deployment: %s", strings.Join(ids, ", "))
}

// collection gathers records from many files, of which a later one wins.
type collection struct {
	deployments map[string]*collected
	// listed holds the instances in the REST API's pages, and total is how many those say that there are.
	listed map[string]bool
	total  int
}

type collected struct {
	inputs    map[string]any
	instances map[string]*Instance
}

func (c *collection) of(id string) *collected {
	if c.deployments[id] == nil {
		c.deployments[id] = &collected{instances: map[string]*Instance{}}
	}
	return c.deployments[id]
}

func (c *collection) result() (found []*Deployment, _ error) {
	for _, id := range slices.Sorted(maps.Keys(c.deployments)) {
		d := &Deployment{ID: id, Inputs: c.deployments[id].inputs}
		d.Instances = slices.SortedFunc(maps.Values(c.deployments[id].instances), func(a, b *Instance) int {
			return cmp.Or(strings.Compare(a.Node, b.Node), cmp.Compare(a.Index, b.Index), strings.Compare(a.ID, b.ID))
		})
		if at := slices.IndexFunc(d.Instances, func(i *Instance) bool { return i.Attributes == nil }); at >= 0 {
			return nil, fmt.Errorf("instance %q has no runtime properties, which `cfy node-instances list` leaves out; "+
				"save `cfy node-instances get ID --json` of each instance, or use the REST API", d.Instances[at].ID)
		}
		if len(d.Instances) > 0 {
			found = append(found, d)
		}
	}
	switch {
	case len(c.listed) < c.total:
		return nil, fmt.Errorf("it holds only %d of %d node instances; ask the REST API again with _get_all_results=true", len(c.listed), c.total)
	case len(found) == 0:
		return nil, errors.New("it holds no node instances; give those as JSON, a folder of `cfy local`, or a snapshot of Cloudify 7")
	}
	return found, nil
}

func (c *collection) readFile(tree fs.FS, name, deployment string) error {
	file, err := tree.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFile+1))
	switch {
	case err != nil:
		return err
	case len(text) > maxFile:
		return fmt.Errorf("it is larger than the limit of %d MiB; save the instances of one deployment, a page to a file", maxFile>>20)
	case bytes.HasPrefix(text, []byte("PK\x03\x04")):
		return errors.New("it is a damaged zip file; download the snapshot again")
	}
	return c.readText(text, deployment)
}
