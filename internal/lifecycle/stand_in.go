package lifecycle

import (
	"context"
	"errors"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/internal/rehearsal"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// findOrMakeUp is findExternal. In a rehearsal with stand-ins, it has the sandbox make up what is missing.
func (s *Spec) findOrMakeUp(ctx context.Context, t *Type, get mutation.Getter, rec *mutation.Record) (Object, error) {
	live, err := s.findExternal(ctx, t, get, rec)
	// A missing project is reported as forbidden.
	if missing := live == nil && err == nil || errors.Is(err, gcp.ErrForbidden); !missing || !s.Environment.Rehearsal || !rehearsal.Current().StandIns {
		return live, err
	}
	client, err := s.Config.client() // a plan's cache knows it as missing
	if err != nil {
		return nil, err
	}
	hint := rehearsal.Hint{
		Ref: string(rec.Ref), Project: s.Config.Project().Project(), Range: s.Self().Property("subnet"), Domain: s.Self().Property("dns_name"),
	}
	for _, peer := range s.Peers(func(*plugin.Link) bool { return true }) {
		for name := range peer.Attributes {
			if ref := gcp.ParseRef(peer.String(name)); ref.Name() == peer.String("name") {
				hint.Related = append(hint.Related, string(ref))
			}
		}
	}
	hint.Related = append(hint.Related, s.Self().Property("network"), s.Config.Get("network"))
	return s.findExternal(rehearsal.WithHint(ctx, hint), t, client.Get, rec)
}

// suggestStandIns ends the message about a missing external resource. A twin lacks only what the original does.
func (s *Spec) suggestStandIns() string {
	if settings := rehearsal.Current(); !s.Environment.Rehearsal || settings.StandIns || settings.InTwin() {
		return ""
	}
	return ", or add --stand-ins to have the sandbox make one up"
}
