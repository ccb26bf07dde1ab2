package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// TakeOver has a node stand for a deployment that is installed: the one that is named, or that Cloudify recorded for it.
func (p composer) TakeOver(ctx context.Context, asked *plugin.Takeover) (taken plugin.Taken, _ error) {
	if asked.Resource == "" && (!asked.Recorded || len(asked.Done) == 0) {
		return taken, nil
	}
	if taken.Memo = (plugin.Values{ranKey: true}); asked.Link != nil {
		return taken, nil
	}
	c := readComponent(&asked.Subject)
	switch {
	case asked.Recorded:
		c.id = cmp.Or(fields.Text(fields.As[fields.Object](asked.Node.Attributes["deployment"])["id"]), c.id)
	case c.shared:
		return plugin.Taken{}, nil
	case c.owned() == asked.Resource:
		return plugin.Taken{Changes: plugin.Changes{Claim: new(claimOn(c.owned()))}}, nil
	case c.owned() != "":
		return taken, fmt.Errorf("it has deployment %q already; release that first with `provision forget %s`", c.owned(), c.Node.Name)
	case !slices.Contains(c.names(), asked.Resource): // the next install would uninstall it
		return taken, fmt.Errorf("it stands for deployment %q; set %s.id to %s", c.id, deploymentConfig, asked.Resource)
	default:
		c.id = asked.Resource
	}
	other, err := p.w.peer(ctx, c.id)
	switch {
	case err != nil:
		return taken, err
	case !other.installed() && asked.Recorded:
		return taken, fmt.Errorf("migrate deployment %q first, with `provision migrate ITS_BLUEPRINT --from PATH -d %[1]s`", c.id)
	case !other.installed():
		return taken, p.w.notInstalled(ctx, c.id)
	case c.shared:
	case p.w.holds(ctx, c.id, c.Environment.Deployment):
		return taken, fmt.Errorf("deployment %q would be its own component; choose another id", c.id)
	default:
		if holder := p.w.holderOf(ctx, c.id); holder != nil {
			return taken, fmt.Errorf("deployment %q is a component of %q already; release it there with `provision forget`", c.id, holder.Name())
		}
		taken.Memo, taken.Claim = plugin.Values{ownedKey: c.id, formerKey: other.engine.Deployment().Owner}, new(claimOn(c.id))
	}
	taken.Attributes, err = c.attributes(other)
	return taken, err
}

// holds reports whether a deployment is another, or above it.
func (w *Workspace) holds(ctx context.Context, above, name string) bool {
	if above == name {
		return true
	}
	holder := w.holderOf(ctx, name)
	return holder != nil && w.holds(ctx, above, holder.Name())
}
