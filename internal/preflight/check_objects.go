package preflight

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// read looks for a subject's external objects. If the plan could not read the subject, it finds out whether an API is disabled.
func (n *needs) read(ctx context.Context, o *lifecycle.Outline, planned Planned) {
	look := func(of *mutation.Conventions, ref gcp.Ref) (object, error) {
		live, err := o.Read(ctx, of, ref)
		if errors.Is(err, gcp.ErrDisabled) {
			n.Disabled = append(n.Disabled, api{n.placeOf(ref), gcp.Answered(err).Service})
		} else if err != nil && gcp.Answered(err) == nil && planned.Unread {
			n.NoAnswer = err.Error()
		}
		return live, err
	}
	for _, object := range o.Objects {
		switch {
		case !fields.Known(string(object.Ref)) || planned.Action == plugin.ActionDelete:
		case o.External():
			live, err := look(object.Of, object.Ref)
			f := existence(object.Ref, live, err)
			if f.Status == Problem && object.Awaited {
				f = Finding{Check: f.Check, Status: Unknown, Message: fmt.Sprintf("%s does not exist yet, but what it depends on may make it", object.Ref)}
			}
			n.Findings = append(n.Findings, f)
		case planned.Unread:
			if _, err := look(object.Of, object.Ref); errors.Is(err, gcp.ErrRejected) { // it would refuse the install too
				n.Findings = append(n.Findings, existence(object.Ref, nil, err))
			}
		}
	}
	if i := slices.IndexFunc(o.Entries, func(e lifecycle.OutlineEntry) bool { return fields.Known(string(e.Holder)) }); i >= 0 && planned.Unread {
		_, _ = look(o.Entries[i].Of, o.Entries[i].Holder)
	}
}

// existence turns the read of an object into a finding.
func existence(ref gcp.Ref, live object, err error) Finding {
	f, project := Finding{Check: "resource", Restates: string(ref)}, ref.Project()
	name, absent := string(ref), "does not exist; check its name, project and location"
	fix := command("gcloud asset search-all-resources", "--scope", "projects/"+project, "--query", "name:"+ref.Name())
	switch collection := ref.Collection(); {
	case hostOf(ref) != computeHost:
		if project == "" {
			fix = command("gcloud asset search-all-resources", "--query", "name:"+ref.Name())
		}
	case collection == "machineTypes":
		f.Check, f.Restates, name = "machine_type", "machine type "+ref.Name()+" ", ref.Name()+" in "+ref.Zone()
		absent, fix = "does not exist; set instance_type to one that does", command("gcloud compute machine-types list", "--project", project, "--zones", ref.Zone())
	case collection == "images", collection == "family":
		f.Check, fix = "image", command("gcloud compute images list --no-standard-images", "--project", project)
	case collection == "networks" && ref.Name() == "default":
		absent, fix = "does not exist; create it, or name another network", command("gcloud compute networks create default", "--project", project)
	}
	switch {
	case live != nil:
		f.Status, f.Message, f.Restates = OK, name+" exists", ""
	case err == nil:
		f.Status, f.Message, f.Fix = Problem, name+" "+absent, []string{fix}
	case errors.Is(err, gcp.ErrRejected) && hostOf(ref) == computeHost && gcp.Answered(err).Code == "invalid": // as for an unknown zone
		f.Check, f.Status, f.Message, f.Fix = "resource", Problem, err.Error(), []string{command("gcloud compute zones list", "--project", project)}
	case errors.Is(err, gcp.ErrRejected) && gcp.Answered(err).Code != "notImplemented":
		f.Status, f.Message, f.Fix = Problem, "GCP refuses the name "+name+": "+err.Error(), []string{fix}
	default:
		f.Status, f.Message, f.Restates = Unknown, "whether "+name+" exists: "+why(err), ""
	}
	return f
}

func (c *checker) checkLookups(ctx context.Context) {
	claimed := map[gcp.Ref]bool{}
	for _, claim := range c.claims {
		claimed[gcp.Ref(claim)] = true
	}
	for _, n := range c.needs {
		if c.skipped[n.Home] {
			continue
		}
		found := n.Findings
		for _, ref := range n.Lookups {
			// A network of the blueprint may bring subnetworks of its name, and an image of the blueprint may start a family.
			project := gcp.Ref(containerOf(ref))
			provided := claimed[ref] || ref.Collection() == "subnetworks" && claimed[project.Child("global/networks", ref.Name())] ||
				ref.Collection() == "family" && slices.ContainsFunc(c.claims, func(claim string) bool { return strings.HasPrefix(claim, string(project)+"/global/images/") })
			if provided || strings.Contains(ref.Name(), "custom-") && ref.Collection() == "machineTypes" || c.skipped[string(project)] {
				continue
			}
			live, err := c.get(ctx, ref)
			if live == nil && err == nil && ref.Collection() == "family" { // PROJECT/NAME may mean either
				live, _ = c.get(ctx, project.Child("global/images", ref.Name()))
			}
			found = append(found, existence(ref, live, err))
		}
		for _, f := range found {
			f.Nodes = []string{n.Node}
			c.report(f)
		}
	}
}
