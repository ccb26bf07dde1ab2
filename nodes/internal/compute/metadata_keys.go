package compute

import (
	"cmp"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/nodes/internal/keypair"
)

// sshKeys returns the keys that scripts left in the runtime properties, and
// those that the blueprint has now. The latter are read afresh each time, so
// that a key goes when its relationship does.
func sshKeys(s *lifecycle.Spec) []string {
	var managed []string
	for _, link := range lifecycle.Mapping(s.Links, gce.AddSSHKey) {
		managed = gce.Union(managed, gce.KeyLine(s, link.Peer))
	}
	if line := agentKey(s); line != "" {
		managed = gce.Union(managed, line)
	}
	var keys []string
	for _, text := range fields.Texts(fields.FromContract(s.Node.Attributes[gce.SSHKeys])) {
		keys = gce.Union(keys, lines(text)...)
	}
	keys = gce.Union(gce.Without(keys, fields.Texts(fields.FromContract(s.Node.Attributes[gce.ManagedSSHKeys]))...), managed...)
	if s.Made() || !s.Planning() { // before that, a script may yet add to them
		s.Publish(gce.SSHKeys, fields.FromTexts(keys))
		s.Publish(gce.ManagedSSHKeys, fields.FromTexts(managed))
	}
	return keys
}

// agentKey returns the line for the key that a Cloudify agent would be installed with.
func agentKey(s *lifecycle.Spec) string {
	if s.String("agent_config.install_method") == "none" || s.Value("install_agent") == false {
		return ""
	}
	input := "agent_config.agent_key_path"
	if !s.Has(input) {
		input = "cloudify_agent.agent_key_path"
	}
	user := cmp.Or(s.String("agent_config.user"), s.String("cloudify_agent.user"))
	if !s.Has(input) || user == "" {
		return ""
	}
	// Blueprints that keep the key in a secret give its text in place of a path.
	content := s.Text(input)
	if !strings.Contains(content, "PRIVATE KEY-----") {
		content = s.File(input)
	}
	s.Hide(content)
	if !fields.Known(content) || content == "" {
		return content
	}
	public, err := keypair.PublicHalf(content)
	if err != nil {
		s.Errorf(input, "agent_key_path: %v", err)
	}
	return user + ":" + public + " " + user + "@cloudify"
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
}

// linesOf returns a VM's SSH keys.
func linesOf(vm object) []string {
	return lines(fields.String(fields.Find(vm, "metadata.items", "key", sshKeysItem), "value"))
}

// retireLegacyKeys removes the item in which Cloudify's plugin put the keys, once those change.
// Otherwise a key that the blueprint drops would still open the VM.
func retireLegacyKeys(s *lifecycle.Spec, body object) {
	_, applied := s.Recorded()
	if s.KeptFromCloudify("metadata.items["+sshKeysItem+"]") && !fields.Same(fields.FromTexts(linesOf(applied)), fields.FromTexts(linesOf(body))) {
		s.Close("metadata.items[sshKeys]")
	}
}

// metadataUpdate treats the lines of ssh-keys as a shared list, since
// `gcloud compute ssh` adds its user's key there.
func metadataUpdate() lifecycle.Update {
	return lifecycle.Update{
		Fields: "metadata",
		Judge: func(change fields.Change, live, _ object) lifecycle.Verdict {
			onlyAdded := change.Path.String() == "metadata.items["+sshKeysItem+"].value" && change.Drift &&
				len(gce.Without(lines(fields.Text(change.New)), linesOf(live)...)) == 0
			return lifecycle.Verdict{Ignore: onlyAdded}
		},
		Send: func(e lifecycle.Edit) []gcp.Request {
			metadata := object{"fingerprint": fields.Get(e.Live, "metadata.fingerprint"), "items": []any{}}
			metadata = fields.Merge(metadata, object{"items": fields.Get(e.Next, "metadata.items")})
			if theirs := gce.Without(linesOf(e.Live), append(linesOf(e.Applied), linesOf(e.Next)...)...); len(theirs) > 0 {
				item := object{"key": sshKeysItem, "value": strings.Join(append(linesOf(e.Next), theirs...), "\n")}
				metadata = gce.Rules.Merge(object{"metadata": metadata}, object{"metadata": object{"items": []any{item}}})["metadata"].(object)
			}
			return one(gce.Post(e.Ref, "setMetadata", metadata))
		},
	}
}
