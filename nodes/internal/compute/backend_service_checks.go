package compute

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// checkLegacyProbe refuses a legacy health check where GCP does: on all but a classic global HTTP(S) balancer.
func checkLegacyProbe(s *lifecycle.Spec, ref gcp.Ref, body object) {
	check := gcp.ParseRef(fields.String(body, "healthChecks.0"))
	protocol, scheme := fields.String(body, "protocol"), cmp.Or(fields.String(body, "loadBalancingScheme"), "EXTERNAL")
	if !strings.HasPrefix(check.Collection(), "http") || isGlobal(ref) && scheme == "EXTERNAL" && strings.HasPrefix(protocol, "HTTP") {
		return
	}
	report := s.Errorf
	if _, applied := s.Recorded(); applied != nil && gce.Rules.Satisfies(applied, fields.Pick(body, "healthChecks", "protocol", "loadBalancingScheme")) {
		report = s.Warnf // it exists, so it must stay manageable
	}
	report("health_check", "%s is a legacy health check, which a service with protocol %s and scheme %s cannot use here; set legacy: false on the HealthCheck",
		check.Name(), protocol, scheme)
}

// judgeScheme lets a global balancer move between EXTERNAL and EXTERNAL_MANAGED only
// through the migration that the discovery document describes, whose state is in a field.
func judgeScheme(stateField string) func(change fields.Change, live, want object) lifecycle.Verdict {
	return func(change fields.Change, live, want object) lifecycle.Verdict {
		const classic, managed, ready = "EXTERNAL", "EXTERNAL_MANAGED", "TEST_ALL_TRAFFIC"
		if change.Path.String() != "loadBalancingScheme" {
			return lifecycle.Verdict{}
		}
		from, to := cmp.Or(fields.String(live, "loadBalancingScheme"), classic), cmp.Or(fields.Text(change.New), classic)
		switch migrates := isGlobal(gce.API{}.Ref(live)) && (from == classic && to == managed || from == managed && to == classic); {
		case !migrates:
			return lifecycle.Verdict{Replace: true}
		case to == managed && live[stateField] != ready:
			return lifecycle.Verdict{Refuse: fmt.Sprintf("GCP changes the scheme to %s only after a migration; in additional_settings, set %s to PREPARE "+
				"and install, then to %s and install, and only then change the scheme; migrate the services before their forwarding rules", managed, stateField, ready)}
		case to == classic && want[stateField] != ready:
			return lifecycle.Verdict{Refuse: fmt.Sprintf("GCP changes the scheme back to %s only with %s: %s in additional_settings; "+
				"take the forwarding rules back before their services", classic, stateField, ready)}
		}
		return lifecycle.Verdict{}
	}
}

// awaitGroupNetworks holds an internal service back until its groups have a network,
// which one that is related to none gets from its first member.
func awaitGroupNetworks(ctx context.Context, r *lifecycle.Run) error {
	cloud, err := r.Cloud()
	if err != nil || r.Setting("loadBalancingScheme") != "INTERNAL" {
		return err
	}
	return await(ctx, r, func() error {
		for _, link := range backendLinks(r.Spec) {
			if !link.Peer.Is("InstanceGroup") || link.Peer.String("network") != "" {
				continue
			}
			if group, err := cloud.Get(ctx, gce.RefOf(link.Peer)); err != nil {
				return err
			} else if group != nil && group["network"] == nil {
				return notYet("%s has no member yet, and so no network; relate it to its network with contained_in_network", link.Peer.Name)
			}
		}
		return nil
	})
}
