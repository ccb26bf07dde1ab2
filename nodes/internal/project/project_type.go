package project

import (
	"cmp"
	"context"
	"path"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

const projects = "cloudresourcemanager/v3/projects"

func projectType() *lifecycle.Type {
	return generic.Typed{
		Type: lifecycle.Type{
			Module: "admin.projects", UsesExisting: true,
			Import: []importer.Kind{{NodeType: "project", API: projects, Option: importer.Projects, Describe: importProject}},
			// Blueprints know a project by the fields of the API's first version.
			Attributes: func(_ *lifecycle.Spec, live object) object {
				if live["state"] == nil {
					return nil
				}
				return object{"name": live["displayName"], "projectNumber": path.Base(fields.String(live, "name")), "lifecycleState": live["state"]}
			},
			Finish: func(_ context.Context, r *lifecycle.Run) error {
				r.Provide(r.Ref().Relative(), true)
				return nil
			},
		},
		Table: projects, Precious: true, Name: projectID,
		Names: func(ref gcp.Ref) object { return object{"projectId": ref.Name()} },
		Fields: func(s *lifecycle.Spec, ref gcp.Ref) object {
			return object{"displayName": cmp.Or(s.Text("name"), ref.Name()), "parent": parentOf(s)}
		},
		Shape: func(k *apikind.Kind) { k.Naming, k.IDName = apikind.InBody, "projectId" },
		Adapt: func(_ *generic.API, conventions *mutation.Conventions) { conventions.Hidden = true },
		Tune: func(_ *lifecycle.Spec, api generic.API, kind *lifecycle.Kind) {
			kind.Irreplaceable = "a project is never replaced, since all in it would go and its id is never free again; add another node for the new one"
			kind.RunsVMs, kind.Reclaim = true, api.Undeleted("a project's id is never free again")
			kind.Resolve = func(_ context.Context, s *lifecycle.Spec, _ lifecycle.Cloud, ref gcp.Ref, _ object) (object, error) {
				s.Provide(ref.Relative(), s.Made())
				return nil, nil
			}
			kind.Updates = append([]lifecycle.Update{{
				Fields: "parent",
				Judge: func(change fields.Change, _, _ object) lifecycle.Verdict { // a move needs a destination
					return lifecycle.Verdict{Ignore: change.New == nil}
				},
				Send: func(e lifecycle.Edit) []gcp.Request {
					return []gcp.Request{api.Call("move", e.Ref, object{"destinationParent": e.Next["parent"]})}
				},
			}}, kind.Updates...)
		},
	}.Build()
}

var named = generic.Named(`[a-z][-a-z0-9]{4,28}[a-z0-9]`, "6 to 30 small letters, digits and hyphens, and start with a letter", generic.ByInstance)

func projectID(s *lifecycle.Spec, name string) string {
	if id := s.Text("project_id"); id != "" {
		return named(s, id)
	} else if name = cmp.Or(s.Text("id"), name); name == "" {
		return named(s, "")
	}
	return named(s, lifecycle.Sanitize(strings.ReplaceAll(name, " ", "-")))
}

var validParent = lazy.Compile(`^(folders|organizations)/\d+$`)

// parentOf reads {type: folder, id: 1}, or folders/1.
func parentOf(s *lifecycle.Spec) string {
	parent := s.String("parent")
	if given, isMap := s.Value("parent").(object); isMap && len(given) > 0 {
		parent = strings.TrimSuffix(strings.ToLower(s.Text("parent.type")), "s") + "s/" + s.Text("parent.id")
	}
	if s.Has("parent") && fields.Known(parent) && !validParent.MatchString(parent) {
		s.Errorf("parent", "parent must look like {type: folder, id: '123'}, with the type folder or organization")
	}
	return s.Public(parent)
}

func importProject(d *importer.Describer) {
	d.Properties = object{"project_id": d.ProjectID(d.Ref.Name())}
	d.Copy("name", "displayName")
	if collection, id, hasParent := strings.Cut(fields.String(d.Live, "parent"), "/"); hasParent {
		d.Set("parent", object{"type": strings.TrimSuffix(collection, "s"), "id": id})
	}
	if d.Omit("projectId"); d.Query.Own { // it holds far more than the blueprint does
		d.Set("deletion_policy", "keep")
	}
}
