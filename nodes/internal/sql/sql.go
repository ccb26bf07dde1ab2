// Package sql holds the node types of Cloud SQL, and the private access that it needs.
package sql

import (
	"context"
	"errors"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

type object = lifecycle.Object

// Types returns them.
func Types() []*lifecycle.Type {
	return []*lifecycle.Type{instance(), database(), user(), privateAccess()}
}

const instances, databases, users = "sqladmin/v1/instances", "sqladmin/v1/databases", "sqladmin/v1/users"

// instanceOf returns the name of the instance that a node belongs to.
func instanceOf(s *lifecycle.Spec) string {
	name := generic.NameIn(s, "instance", "SQLInstance", func() string { return generic.Project(s) + "/instances" })
	s.NeedRef(gcp.Ref("//sqladmin.googleapis.com/" + name))
	return name
}

// leftToInstance spares what is in an instance that is deleted too, if the data may outlast that deletion.
func leftToInstance(ctx context.Context, cloud lifecycle.Cloud, instance gcp.Ref) (string, error) {
	api := generic.Find(instances)
	live, err := api.Get(ctx, cloud.Get, instance)
	if fields.Get(live, "settings.finalBackupConfig.enabled") == true {
		return "so that the final backup holds it", nil
	}
	project, _, _ := instance.Split()
	for _, name := range fields.Texts(live["replicaNames"]) {
		if replica, _ := api.Get(ctx, cloud.Get, generic.Child(api.Kind, project.Relative(), name)); !api.IsMarked(replica) {
			return "which GCP does not delete while it has the replica " + name, nil
		}
	}
	return "", err
}

// whileStopped is the [lifecycle.Kind.Dormant] of what is in an instance.
func whileStopped(err error) string {
	if errors.Is(err, gcp.ErrRejected) && strings.Contains(err.Error(), "not running") {
		return "its instance is stopped; install again once that runs"
	}
	return ""
}

func byNode(s *lifecycle.Spec) string { return s.Node.Name }

func database() *lifecycle.Type {
	return generic.Typed{
		Type: lifecycle.Type{Module: "sql.database"}, Table: databases, Parent: instanceOf, Precious: true, Asked: true,
		Name: generic.Named(`[^/]{1,128}`, "at most 128 characters, and no slash", byNode),
		Fields: func(s *lifecycle.Spec, _ gcp.Ref) object {
			return object{"charset": s.Text("charset"), "collation": s.Text("collation")}
		},
		Adapt: func(_ *generic.API, conventions *mutation.Conventions) {
			conventions.Rules.Chosen = []string{"charset", "collation"}
		},
		Tune: func(_ *lifecycle.Spec, _ generic.API, kind *lifecycle.Kind) {
			kind.Dormant, kind.LeftToParent = whileStopped, leftToInstance
		},
	}.Build()
}
