package sql

import (
	"cmp"
	"context"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const (
	rootPassword   = "rootPassword"
	privateNetwork = "settings.ipConfiguration.privateNetwork"
)

func instance() *lifecycle.Type {
	return generic.Typed{
		Type: lifecycle.Type{Module: "sql.instance", Attributes: addresses}, Table: instances, Precious: true, Asked: true,
		Fixed: "region diskEncryptionConfiguration masterInstanceName settings.collation settings.timeZone", Judge: judgeInstance,
		Fields: func(s *lifecycle.Spec, _ gcp.Ref) object {
			s.RequireUnlessSet("database_version", "databaseVersion")
			tier, network := s.Text("tier"), privateNetworkOf(s)
			body := object{
				"databaseVersion": strings.ToUpper(s.Text("database_version")), "region": gce.Region(s).Region(), "settings.userLabels": s.StringMap("labels"),
				"settings.tier": tier, "settings.edition": editionOf(tier), "settings.dataDiskSizeGb": s.Int("disk_size", 0, 1<<16),
				privateNetwork: network, "settings.ipConfiguration.ipv4Enabled": generic.Kept{Value: s.Bool("public_ip", network == "")},
			}
			if primary := fields.Text(s.Setting("masterInstanceName")); primary == "" {
				body[rootPassword] = s.Password("password", rootPassword)
			} else { // a replica has its primary's users, and keeps that from being deleted
				s.NeedRef(generic.Child(generic.Find(instances).Kind, generic.Project(s), primary[strings.LastIndex(primary, ":")+1:]))
			}
			return body
		},
		Complete: func(s *lifecycle.Spec, body object) {
			for _, source := range []string{"onPremisesConfiguration", "replicaConfiguration.mysqlReplicaConfiguration"} {
				s.Hide(fields.String(body, source+".password"))
				s.Hide(fields.String(body, source+".clientKey"))
			}
		},
		Adapt: func(_ *generic.API, conventions *mutation.Conventions) {
			conventions.Rules.WriteOnly, conventions.Rules.Chosen = []string{rootPassword}, []string{rootPassword, "settings.dataDiskSizeGb"}
			conventions.Rules.Sets = []string{"databaseFlags", "authorizedNetworks"}
		},
		Tune: func(_ *lifecycle.Spec, api generic.API, kind *lifecycle.Kind) {
			kind.RunsVMs, kind.ReviewDeletion = true, replicasFirst
			alone := func(paths string) lifecycle.Update {
				return lifecycle.Update{Fields: paths, Judge: judgeInstance, Send: api.Update}
			}
			kind.Updates = append([]lifecycle.Update{
				alone("databaseVersion"), alone("maintenanceVersion"), alone("settings.edition settings.tier settings.dataCacheConfig"),
				{Fields: rootPassword, Send: setRootPassword},
			}, kind.Updates...)
		},
	}.Build()
}

// replicasFirst keeps a run from dropping the databases of an instance that GCP would then refuse to delete.
func replicasFirst(ctx context.Context, _ *lifecycle.Spec, cloud lifecycle.Cloud, ref gcp.Ref, proposal *plugin.Proposal) {
	api := generic.Find(instances)
	live, _ := api.Get(ctx, cloud.Get, ref)
	project, _, _ := ref.Split()
	for _, name := range fields.Texts(live["replicaNames"]) {
		proposal.Requires = append(proposal.Requires, plugin.Requirement{
			Claim: string(generic.Child(api.Kind, project.Relative(), name[strings.LastIndex(name, ":")+1:])), Deleted: true,
			Refusal: "it has the replica " + name + ", so GCP would refuse to delete it; delete, replace or promote that first",
		})
	}
}

// editionOf goes by the tier, since GCP's default for newer versions has none of the small ones.
func editionOf(tier string) string {
	if !fields.Known(tier) {
		return tier
	} else if strings.HasPrefix(tier, "db-perf-optimized") || strings.HasPrefix(tier, "db-memory-optimized") || strings.HasPrefix(tier, "db-c4") {
		return "ENTERPRISE_PLUS"
	}
	return "ENTERPRISE"
}

func privateNetworkOf(s *lifecycle.Spec) string {
	if access := generic.Related(s, "PrivateServiceAccess"); access != nil {
		return generic.Relative(access.String("network"))
	} else if len(gce.Related(s, "networks"))+len(gce.Related(s, "subnetworks")) == 0 {
		return ""
	}
	network, _ := gce.Network(s)
	return generic.Relative(network)
}

func addresses(_ *lifecycle.Spec, live object) object {
	if live["ipAddresses"] == nil {
		return nil
	}
	of := func(kind string) any { return fields.Find(live, "ipAddresses", "type", kind)["ipAddress"] }
	return object{"ip": cmp.Or(of("PRIVATE"), of("PRIMARY")), "private_ip": of("PRIVATE"), "public_ip_address": of("PRIMARY")}
}
