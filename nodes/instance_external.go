package nodes

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/wiring"
)

// addKeysToExternal lets the users of the related KeyPairs into a VM that is not ours.
func addKeysToExternal(s *lifecycle.Spec) {
	for _, link := range lifecycle.Mapping(s.Links, wiring.AddSSHKey) {
		s.AddEntry(link.Peer.ID, object{"line": wiring.KeyLine(s, link.Peer)})
	}
}

// sshKeyEntry is one line of a VM's ssh-keys.
func sshKeyEntry() *lifecycle.Effect {
	setKeys := func(b lifecycle.Binding, keys []string) []gcp.Request {
		items := slices.DeleteFunc(fields.List(fields.Get(b.Live, "metadata.items")), func(item any) bool { return fields.Get(item, "key") == sshKeysItem })
		if len(keys) > 0 {
			items = append(items, object{"key": sshKeysItem, "value": strings.Join(keys, "\n")})
		}
		metadata := object{"fingerprint": fields.Get(b.Live, "metadata.fingerprint"), "items": append([]any{}, items...)}
		return one(lifecycle.Post(b.Ref, "setMetadata", metadata))
	}
	return &lifecycle.Effect{
		Field: "SSH key",
		Holds: func(vm, entry object) bool { return slices.Contains(linesOf(vm), fields.String(entry, "line")) },
		Add: func(b lifecycle.Binding) []gcp.Request {
			return setKeys(b, append(linesOf(b.Live), fields.String(b.Entry, "line")))
		},
		Remove: func(b lifecycle.Binding) []gcp.Request {
			return setKeys(b, wiring.Without(linesOf(b.Live), fields.String(b.Entry, "line")))
		},
	}
}
