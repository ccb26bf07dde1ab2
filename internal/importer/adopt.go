package importer

import (
	"context"
	"fmt"

	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// adopt completes a node's template, has the lifecycle read it just as a plan will,
// and records the live object as its result. That is what makes the next plan empty.
func (s *Survey) adopt(ctx context.Context, n *Node) error {
	if n.state != nil {
		return nil
	}
	n.state = &plugin.Changes{} // ends a cycle
	if !n.external {
		if err := (&Describer{s, n}).complete(ctx); err != nil {
			return err
		}
	}
	if n.external || !s.Query.Own {
		n.Properties["use_external_resource"] = true
		if err := (&Describer{s, n}).leaveOutIfUnnamable(ctx); err != nil || n.leftOut {
			return err
		}
	}
	subject, err := s.subject(ctx, n)
	if err == nil {
		*n.state, err = s.plugin.Adopt(ctx, subject, n.Live)
	}
	return err
}

// subject returns a node as an engine would describe it.
func (s *Survey) subject(ctx context.Context, n *Node) (*plugin.Subject, error) {
	subject := &plugin.Subject{
		Environment: s.Query.Environment, Node: s.contractNode(n),
		Operations: []plugin.Operation{installing(n.kind.of.Module+".create", nil)},
	}
	for _, l := range n.links {
		if err := s.adopt(ctx, l.target); err != nil {
			return nil, err
		}
		if l.target.leftOut {
			return nil, fmt.Errorf("it depends on %s, which no node can name", l.target.Ref)
		}
		subject.Links = append(subject.Links, s.contractLink(n, l))
	}
	return subject, nil
}

func (s *Survey) adoptLink(ctx context.Context, source *Node, l link) (plugin.Values, error) {
	if !s.Query.Own {
		return nil, nil
	}
	relationship := s.contractLink(source, l)
	state, err := s.plugin.Adopt(ctx, &plugin.Subject{Environment: s.Query.Environment, Node: s.contractNode(source), Link: &relationship}, nil)
	return state.Memo, err
}

func (s *Survey) contractNode(n *Node) plugin.Node {
	properties := n.evaluated(s.Project)
	if properties["gcp_config"] == nil {
		properties["gcp_config"] = s.config(s.Zone)
	}
	return plugin.Node{ID: n.name, Name: n.name, Types: []string{n.typeName()}, Properties: properties, Attributes: n.state.Attributes, Memo: n.state.Memo}
}

// contractLink gives a relationship the operation that plugin.yaml maps for it.
func (s *Survey) contractLink(source *Node, l link) plugin.Link {
	described := plugin.Link{Types: []string{l.typeName()}, Peer: s.contractNode(l.target)}
	tasks := map[string]string{
		"instance_connected_to_ip":             gce.AddExternalIP,
		"instance_connected_to_disk":           gce.AttachDisk,
		"instance_connected_to_instance_group": gce.AddToGroup,
		"uses_as_backend":                      gce.AddBackend,
		"uses_as_region_backend":               gce.AddRegionBackend,
	}
	if task := tasks[l.relationship]; task != "" {
		described.Operations = []plugin.Operation{installing(task, object{
			"disk": source.state.Attributes["gcp_disk"], "instance_url": source.Live["selfLink"], "group_self_url": l.target.Live["selfLink"],
		})}
	}
	return described
}

func installing(task string, inputs object) plugin.Operation {
	return plugin.Operation{Task: lifecycle.TaskPrefix + task, Phase: plugin.PhaseInstall, Inputs: inputs}
}
