package gcp

import (
	"strings"
)

// Ref is an object's path from "projects/" on, such as
// projects/p/zones/z/instances/web or projects/p/managedZones/z/rrsets/a.example./A.
// It is the same whatever host and API version a URL names. Outside Compute Engine and
// Cloud DNS it starts with the API's host, as in //pubsub.googleapis.com/projects/p/topics/t.
type Ref string

// ParseRef reads a URL or a path that holds a project. It returns "" for
// anything else.
func ParseRef(text string) Ref {
	if strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://") {
		if start := strings.Index(text, "/projects/"); start >= 0 {
			text = text[start+1:]
		}
	}
	if !strings.HasPrefix(text, "projects/") || strings.Count(text, "/") < 3 || strings.ContainsAny(text, " \n") {
		return ""
	}
	return Ref(text)
}

// Child returns the object of that name in a collection under r.
func (r Ref) Child(collection, name string) Ref {
	return Ref(string(r) + "/" + collection + "/" + name)
}

// Split is the reverse of Child. A record set's name is NAME/TYPE.
func (r Ref) Split() (parent Ref, collection, name string) {
	if zone, name, found := strings.Cut(string(r), "/rrsets/"); found && r.isDNS() {
		return Ref(zone), "rrsets", name
	}
	rest, name := cutLast(string(r), "/")
	rest, collection = cutLast(rest, "/")
	return Ref(rest), collection, name
}

// Name returns the object's own name.
func (r Ref) Name() string {
	_, _, name := r.Split()
	return name
}

// Collection returns the API's word for such objects, such as "instances".
func (r Ref) Collection() string {
	_, collection, _ := r.Split()
	return collection
}

// Siblings returns the path that lists and inserts such objects.
func (r Ref) Siblings() string {
	parent, collection, _ := r.Split()
	return string(parent) + "/" + collection
}

// Host returns the host that the ref starts with, or "".
func (r Ref) Host() string {
	host, _ := r.cutHost()
	return host
}

// Relative returns the ref without its host.
func (r Ref) Relative() string {
	_, relative := r.cutHost()
	return relative
}

func (r Ref) cutHost() (host, relative string) {
	rest, hasHost := strings.CutPrefix(string(r), "//")
	if !hasHost {
		return "", rest
	}
	host, relative, _ = strings.Cut(rest, "/")
	return host, relative
}

// Project returns the project's id, or "" for an object outside any.
func (r Ref) Project() string {
	if r.Host() != "" && r.part(0) != "projects" {
		return ""
	}
	return r.part(1)
}

// Zone returns the zone of a zonal object, or "".
func (r Ref) Zone() string {
	if r.part(2) != "zones" {
		return ""
	}
	return r.part(3)
}

// Region returns the region of a regional object, or "".
func (r Ref) Region() string {
	if r.part(2) != "regions" {
		return ""
	}
	return r.part(3)
}

// URL returns the form in which Compute Engine writes a selfLink.
func (r Ref) URL() string { return "https://www.googleapis.com/compute/v1/" + string(r) }

func (r Ref) isDNS() bool {
	return r.part(2) == "managedZones" || r.part(2) == "policies" || r.part(2) == "responsePolicies"
}

func (r Ref) part(index int) string {
	for part := range strings.SplitSeq(r.Relative(), "/") {
		if index == 0 {
			return part
		}
		index--
	}
	return ""
}

func cutLast(text, separator string) (before, after string) {
	at := strings.LastIndex(text, separator)
	if at < 0 {
		return "", text
	}
	return text[:at], text[at+len(separator):]
}
