package cfy

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
)

// The files of a tree that hold records. Each pattern's groups make the deployment's id, as far as the path tells it.
var (
	// A local run keeps a file for each instance. Before 6.3 there was no folder deployments, and no extension.
	localFile = lazy.Compile(`(?:^|([^/]+)/)(?:node-instances/[^/]+|deployment\.json)$`)
	// A snapshot of 7.0.0 has a folder for each type, and later ones have numbered files that say their type.
	snapshotFile = lazy.Compile(`(?:^|/)tenants/([^/]+/)(?:node_instances/([^/]+)|deployments/[^/]+|\d+)\.json$`)
)

// deepest is the depth of the instances' folder below a home folder.
const deepest = 6

// readTree reads a snapshot, a folder that holds local runs, or else the JSON files at the top of a folder.
func (c *collection) readTree(ctx context.Context, tree fs.FS) error {
	var known, loose []string
	deployments := map[string]string{}
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err != nil:
			return err
		case entry.IsDir() && (strings.Count(name, "/") >= deepest || holdsNoRecords(name)):
			return fs.SkipDir
		case !entry.Type().IsRegular(), strings.HasPrefix(base, "."), strings.HasSuffix(base, ".lock"):
		case base == "pg_data":
			return errors.New("it is a snapshot of Cloudify 6 or older, which holds a database dump; get the node instances from the REST API instead")
		case snapshotFile.MatchString(name):
			known, deployments[name] = append(known, name), strings.Join(snapshotFile.FindStringSubmatch(name)[1:], "")
		case localFile.MatchString(name):
			known, deployments[name] = append(known, name), localFile.FindStringSubmatch(name)[1]
		case base == name:
			loose = append(loose, name)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if len(known) == 0 {
		known = jsonAmong(loose)
	}
	for _, name := range known {
		if err := c.readFile(tree, name, deployments[name]); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	return nil
}

// holdsNoRecords picks the copies of blueprints, and hidden folders but for Cloudify's.
func holdsNoRecords(dir string) bool {
	base := path.Base(dir)
	if path.Base(path.Dir(dir)) == "deployments" {
		return false
	}
	return base == "resources" || base == "blueprints" || strings.HasPrefix(base, ".") && base != "." && base != ".cloudify"
}

// jsonAmong returns the files named as JSON or, if there are none, those with no extension.
func jsonAmong(names []string) (chosen []string) {
	for _, extension := range []string{".json", ""} {
		for _, name := range names {
			if path.Ext(name) == extension {
				chosen = append(chosen, name)
			}
		}
		if len(chosen) > 0 {
			break
		}
	}
	return chosen
}
