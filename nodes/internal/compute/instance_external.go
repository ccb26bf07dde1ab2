package compute

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// addKeysToExternal lets the users of the related KeyPairs into a VM that is not ours.
func addKeysToExternal(s *lifecycle.Spec) {
	for _, link := range lifecycle.Mapping(s.Links, gce.AddSSHKey) {
		s.AddEntry(link.Peer.ID, object{"line": gce.KeyLine(s, link.Peer)})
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
		return one(gce.Post(b.Ref, "setMetadata", metadata))
	}
	return &lifecycle.Effect{
		Field: "SSH key",
		Holds: func(vm, entry object) bool { return slices.Contains(linesOf(vm), fields.String(entry, "line")) },
		Add: func(b lifecycle.Binding) []gcp.Request {
			return setKeys(b, append(linesOf(b.Live), fields.String(b.Entry, "line")))
		},
		Remove: func(b lifecycle.Binding) []gcp.Request {
			return setKeys(b, gce.Without(linesOf(b.Live), fields.String(b.Entry, "line")))
		},
	}
}
