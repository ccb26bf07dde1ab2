package engine

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/secret"
	"github.com/gcp-provision/gcp-provision/plugin"
)

func holdsMarker(value any) (sealed bool) {
	jsontree.EachLeaf(value, func(leaf any) {
		text, _ := leaf.(string)
		sealed = sealed || secret.IsSealed(text)
	})
	return sealed
}

// withoutSealed takes out of a proposal what rests on values that cannot be read without the state's key, and notes them.
func (p *planner) withoutSealed(asked *plugin.Subject, proposal plugin.Proposal) plugin.Proposal {
	skip := func(path string) { p.uncompared.Store(asked.Node.Name+"."+path, true) }
	given := false
	jsontree.Rewrite(asked.Node.Properties, func(value any, path []string) (any, bool) {
		if text, _ := value.(string); (secret.IsSealed(text) || p.engine.config.Hidden.Holds(text)) && !slices.Contains(path, "auth") {
			skip(strings.Join(path, "."))
			given = given || secret.IsSealed(text)
		}
		return nil, false
	})
	if !given && !holdsMarker(asked.OwnMemo()) || proposal.Action == plugin.ActionCreate && !holdsMarker(asked.OwnMemo()) {
		return proposal
	}
	unchanged := plugin.Proposal{Claim: proposal.Claim, Secrets: proposal.Secrets, Public: proposal.Public}
	if given && slices.ContainsFunc(proposal.Diagnostics, func(d plugin.Diagnostic) bool { return d.Level == plugin.LevelError }) {
		skip("*") // the plugin cannot make sense of a marker
		return unchanged
	}
	listed := len(proposal.Fields)
	for n, f := range proposal.Fields {
		// The cloud's value may hold a secret that this run cannot recognise.
		if hidden := withoutUnrecorded(f.Old, asked); !jsontree.Equal(hidden, f.Old) {
			if proposal.Fields[n].Old = hidden; p.holdsSecret(f.New) {
				proposal.Fields[n].Old = sealedValue
			}
		}
	}
	proposal.Fields = slices.DeleteFunc(proposal.Fields, func(f plugin.FieldChange) bool {
		// What differs from a record that cannot be read may be only a digest of the secret.
		sealed := f.Old == sealedValue || holdsMarker(f.Old) || holdsMarker(f.New) || given && !f.Drift && f.Old != nil && f.New != nil && !isPlain(f.New, asked)
		if sealed && proposal.Action != plugin.ActionCreate {
			skip(f.Path)
		}
		return sealed
	})
	replaces := slices.ContainsFunc(proposal.Fields, func(f plugin.FieldChange) bool { return f.Replaces })
	switch {
	case len(proposal.Fields) == listed || proposal.Gone:
	case len(proposal.Fields) == 0:
		return unchanged
	case proposal.Action == plugin.ActionReplace && !replaces:
		unchanged.Action, unchanged.Fields = plugin.ActionUpdate, proposal.Fields
		return unchanged
	}
	return proposal
}

const sealedValue = "(sealed)"

func (p *planner) holdsSecret(value any) (found bool) {
	jsontree.EachLeaf(value, func(leaf any) {
		text, _ := leaf.(string)
		found = found || p.engine.config.Hidden.Holds(text)
	})
	return found
}

// withoutUnrecorded hides each text that the state does not have in the clear.
func withoutUnrecorded(value any, asked *plugin.Subject) any {
	known := map[any]bool{}
	jsontree.EachLeaf([]any{asked.OwnMemo(), asked.Node.Attributes}, func(leaf any) {
		if text, isText := leaf.(string); isText {
			known[text] = true
		}
	})
	return jsontree.Rewrite(value, func(part any, _ []string) (any, bool) {
		text, isText := part.(string)
		return "(hidden)", isText && !known[text]
	})
}

// isPlain reports whether a value is written as it is among a node's properties, and so is not made from a marker.
func isPlain(value any, asked *plugin.Subject) (found bool) {
	text, isText := value.(string)
	jsontree.EachLeaf(asked.Node.Properties, func(leaf any) {
		written, _ := leaf.(string)
		found = found || written != "" && strings.HasSuffix(text, written)
	})
	return found || !isText
}

// skipped returns, in order, what withoutSealed has noted.
func (p *planner) skipped() (paths []string) {
	for path := range p.uncompared.Range {
		paths = append(paths, path.(string))
	}
	slices.Sort(paths)
	return paths
}
