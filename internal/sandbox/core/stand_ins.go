package core

import "slices"

// keyStandIn lists the notes of what was made up. One is stored at it and its resource's path.
const keyStandIn = "stand-in:"

// StandInText is the description of a stand-in, and its content if it needs any.
const StandInText = "A stand-in, made up by the sandbox."

// NoteStandIn records that the resource at a path was made up, under the name that users know it by.
func (c *Cloud) NoteStandIn(path, name string) {
	c.Put(&Resource{Path: keyStandIn + path, Parent: keyStandIn, Body: Encode(Object{"name": name}), Maker: BySandbox, Claims: []string{KeyWith + path}})
}

// IsStandIn tells, within a transaction, whether the resource at a path was made up.
func (c *Cloud) IsStandIn(path string) bool { return c.Lookup(keyStandIn+path) != nil }

// StandIns names the resources that were made up and still exist.
func (c *Cloud) StandIns() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	names := []string{}
	for _, path := range c.Paths(keyStandIn) {
		names = append(names, c.Lookup(path).Object().Str("name"))
	}
	slices.Sort(names)
	return names
}
