package engine

import (
	"slices"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// attributesByNode is a view that a test changes at will.
type attributesByNode map[string]plugin.Values

func (a attributesByNode) attributes(i *instance) (plugin.Values, bool) { return a[i.node.Name], false }
func (attributesByNode) action(*instance) plugin.Action                 { return plugin.ActionNone }

func TestASharedDescriptionFollowsEveryChange(t *testing.T) {
	planned := newDeployment(t).plan("config: {}, db: {name: main, size: {get_attribute: [config, size]}}, web: {count: 16, links: [db]}").run
	now := attributesByNode{"config": {"size": "small"}, "db": {"token": "first-token"}}
	told := func(size, token string, secrets ...string) plugin.Values {
		t.Helper()
		operations := planned.desired.byNode["web"][0].subject().bindings()
		r := planned.engine.newRequest(now, operations[0])
		s := r.finish(r.build(operations))
		db := s.Links[0].Peer
		if slices.Sort(s.Secrets); db.Properties["size"] != size || db.Attributes["token"] != token || !slices.Equal(s.Secrets, secrets) {
			t.Errorf("got %+v with the secrets %q, want %s, %s and %q", db, s.Secrets, size, token, secrets)
		}
		return db.Properties
	}
	if first, second := told("small", "first-token"), told("small", "first-token"); !jsontree.Identical(first, second) {
		t.Error("an unchanged neighbour was described again")
	}
	now["config"] = plugin.Values{"size": "large"}
	told("large", "first-token")
	planned.engine.config.Hidden.Add([]string{"first-token", "second-token", "main"})
	told("large", "first-token", "first-token", "main")
	told("large", "first-token", "first-token", "main")
	now["db"] = plugin.Values{"token": "second-token"}
	told("large", "second-token", "main", "second-token")
	planned.engine.config.Hidden.Publish("main")
	told("large", "second-token", "second-token")
}
