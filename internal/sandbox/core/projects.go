package core

import (
	"hash/crc32"
	"slices"
	"strconv"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
)

// ProjectNumber gives the number that goes with a project's id.
func ProjectNumber(project string) string {
	if number, known := realNumbers.Load(project); known {
		return number.(string)
	}
	return StableID(project)
}

// StableID gives a numeric id that depends only on the path.
func StableID(path string) string {
	return strconv.Itoa(1e9 + int(crc32.ChecksumIEEE([]byte(path))>>2))
}

// User is the account that operations name as their caller.
func User(project string) string { return "sandbox@" + project + ".iam.gserviceaccount.com" }

var projectPattern = lazy.Compile(`^[-\w.:]{1,100}$`)

// IsPublicProject picks out Google's own projects, which are never created.
func (c *Cloud) IsPublicProject(project string) bool {
	return slices.ContainsFunc(c.apis, func(a API) bool { return a.IsPublicProject != nil && a.IsPublicProject(project) })
}

// EnsureProject creates a project on its first use, with what each API puts in a new one.
func (c *Cloud) EnsureProject(project string) error {
	if project == "" || c.items["projects/"+project] != nil || c.IsPublicProject(project) {
		return nil
	}
	if !projectPattern.MatchString(project) {
		return NotFound("projects/" + project)
	}
	c.Put(&Resource{Path: "projects/" + project, Maker: BySandbox})
	for _, api := range c.apis {
		if err := c.services[api.Name].InitProject(project); err != nil {
			return err
		}
	}
	return nil
}

var projectInPath = lazy.Compile(`(?:projects/|buckets:)([^/ ]+)`)

func (c *Cloud) inDeletedProject(r *Resource) bool {
	match := projectInPath.FindStringSubmatch(r.Path + " " + r.Parent)
	return match != nil && c.First(KeyGone+match[1]) != ""
}
