package main

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// prefixes are the words by which a description starts to say how its field behaves.
	prefixes = regexp.MustCompile(`(?i)^(\s*(\[(output|input) only\]|(output[ -]only|input[ -]only|immutable|required|optional|identifier|unordered list)\.))+`)

	byServer = regexp.MustCompile(`(?i)output only|(server|system)-(generated|defined|assigned)|automatically (assigned|generated)|generates unique|` +
		`generated numeric|(generated|assigned) by (the )?(server|system|service|Cloud)`)
	byClient = regexp.MustCompile(`(?i)caller-specified|(client|user)-(assigned|defined|provided|specified)|provided by the client|` +
		`must (begin|start) with a|must match the regular|name must be unique|characters you can use`)
	isPath     = regexp.MustCompile(`\w/[{\[*A-Z]|resource name`)
	isLastStep = regexp.MustCompile(`field is the \S+ part of`)
)

// inserted are fields that are called output only, though gcloud and the Terraform provider set them in an insert.
var inserted = []string{"compute.InstanceGroup.network", "compute.InstanceGroupManager.namedPorts"}

// needless are parameters that are called required, though the path of Cloud Build's newer methods says the same.
var needless = []string{"projectId", "triggerId"}

// plainlyNamed are the APIs from before resource names, in which a client gives each object a short name.
var plainlyNamed = []string{"compute", "container", "deploymentmanager", "dns", "sqladmin", "storage"}

// marks returns the letters that package apispec reads into a Field.
func (w writer) marks(parent, name string, f *schema) (letters string) {
	prefix := strings.ReplaceAll(strings.ToLower(prefixes.FindString(f.Description)), "-", " ")
	mark := func(letter string, applies bool) {
		if applies {
			letters += letter
		}
	}
	outputOnly := f.ReadOnly || strings.Contains(prefix, "output only") && !slices.Contains(inserted, parent+"."+name)
	plain := slices.Contains(plainlyNamed, w.doc.Name)
	mark("o", outputOnly)
	mark("w", strings.Contains(prefix, "input only"))
	mark("i", strings.Contains(prefix, "immutable"))
	inPath := w.doc.Name == "cloudbuild" && parent == "" && slices.Contains(needless, name)
	mark("r", f.Required || !plain && strings.Contains(prefix, "required") && !outputOnly && !inPath)
	if name == "name" && parent != "" {
		client := !outputOnly && (plain || byClient.MatchString(f.Description))
		mark("c", client)
		mark("s", !client && (outputOnly || byServer.MatchString(f.Description)))
		mark("p", !plain && isPath.MatchString(f.Description) && !isLastStep.MatchString(f.Description))
	}
	return letters
}
