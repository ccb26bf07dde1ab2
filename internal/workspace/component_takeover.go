package workspace

import (
	"cmp"
	"context"
	"fmt"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// TakeOver has a node stand for the deployment that Cloudify recorded for it, which must have been migrated already.
func (p composer) TakeOver(ctx context.Context, asked *plugin.Takeover) (taken plugin.Taken, _ error) {
	if !asked.Recorded || len(asked.Done) == 0 {
		return taken, nil
	}
	if taken.Memo = (plugin.Values{ranKey: true}); asked.Link != nil {
		return taken, nil
	}
	c := readComponent(&asked.Subject)
	c.id = cmp.Or(fields.Text(fields.As[fields.Object](asked.Node.Attributes["deployment"])["id"]), c.id)
	other, err := p.w.peer(ctx, c.id)
	if err != nil {
		return taken, err
	}
	if !other.installed() {
		return taken, fmt.Errorf("migrate deployment %q first, with `provision migrate ITS_BLUEPRINT --from PATH -d %[1]s`", c.id)
	}
	if !c.shared {
		if owner := other.engine.Deployment().Owner; owner != "" && owner != c.Node.ID {
			return taken, fmt.Errorf("deployment %q is a component of another one already", c.id)
		}
		taken.Memo, taken.Claim = plugin.Values{ownedKey: c.id}, new(claimOn(c.id))
	}
	taken.Attributes, err = c.attributes(other)
	return taken, err
}
