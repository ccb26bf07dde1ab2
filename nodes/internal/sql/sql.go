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
	"github.com/gcp-provision/gcp-provision/plugin"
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

// afterFinalBackup has what is in an instance wait for that, if it is deleted too and takes a final backup, which should hold it.
func afterFinalBackup(ctx context.Context, _ *lifecycle.Spec, cloud lifecycle.Cloud, ref gcp.Ref, proposal *plugin.Proposal) {
	instance, _, _ := ref.Split()
	if live, _ := generic.Find(instances).Get(ctx, cloud.Get, instance); fields.Get(live, "settings.finalBackupConfig.enabled") == true {
		proposal.Requires = append(proposal.Requires, plugin.Requirement{Claim: string(instance), Deleted: true})
	}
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
			kind.Dormant, kind.ReviewDeletion = whileStopped, afterFinalBackup
		},
	}.Build()
}
