package nodes

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/wiring"
)

const (
	sshKeysItem   = "ssh-keys"
	mostItemBytes = 256 << 10
)

func describeMetadata(s *lifecycle.Spec) *compute.Metadata {
	items := map[string]string{"bucket": s.Project().Project()}
	if s.Bool("block_project_ssh_keys", false) {
		items["block-project-ssh-keys"] = "TRUE"
	}
	if key, script := startupScript(s); script != "" {
		items[key] = script
	}
	if data := s.Text("user_data"); data != "" {
		items["user-data"] = data
	}
	maps.Copy(items, s.StringMap("metadata"))
	if keys := sshKeys(s); len(keys) > 0 {
		items[sshKeysItem] = strings.Join(wiring.Union(lines(items[sshKeysItem]), keys...), "\n")
	}
	metadata := &compute.Metadata{}
	for _, key := range slices.Sorted(maps.Keys(items)) {
		if len(items[key]) > mostItemBytes {
			s.Errorf("", "the metadata item %s has %d bytes, and GCP allows 256 KiB; have the VM download it instead", key, len(items[key]))
		}
		metadata.Items = append(metadata.Items, &compute.MetadataItems{Key: key, Value: new(items[key])})
	}
	return metadata
}

func startupScript(s *lifecycle.Spec) (key, script string) {
	const input = "startup_script"
	key = cmp.Or(s.Text(input+".key"), "startup-script")
	switch {
	case s.String(input) != "" || !s.Has(input):
		return "startup-script", s.String(input)
	case s.Value(input+".value") != nil:
		return key, s.Text(input + ".value")
	case s.Value(input+".script") == nil:
		s.Errorf(input, "startup_script must be text, {type: string, script: TEXT}, {type: file, script: PATH} or {key: KEY, value: TEXT}")
	case s.Choice(input+".type", "string", "file") == "file":
		return key, s.File(input + ".script")
	}
	return key, s.Text(input + ".script")
}

// sshKeys returns the keys that scripts left in the runtime properties, and
// those that the blueprint has now. The latter are read afresh each time, so
// that a key goes when its relationship does.
func sshKeys(s *lifecycle.Spec) []string {
	var managed []string
	for _, link := range lifecycle.Mapping(s.Links, wiring.AddSSHKey) {
		managed = wiring.Union(managed, wiring.KeyLine(s, link.Peer))
	}
	if line := agentKey(s); line != "" {
		managed = wiring.Union(managed, line)
	}
	var keys []string
	for _, text := range fields.Texts(fields.FromContract(s.Node.Attributes[wiring.SSHKeys])) {
		keys = wiring.Union(keys, lines(text)...)
	}
	keys = wiring.Union(wiring.Without(keys, fields.Texts(fields.FromContract(s.Node.Attributes[wiring.ManagedSSHKeys]))...), managed...)
	if s.Made() || !s.Planning() { // before that, a script may yet add to them
		s.Publish(wiring.SSHKeys, fields.FromTexts(keys))
		s.Publish(wiring.ManagedSSHKeys, fields.FromTexts(managed))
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
	public, err := publicHalf(content)
	if err != nil {
		s.Errorf(input, "agent_key_path: %v", err)
	}
	return user + ":" + public + " " + user + "@cloudify"
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
}

// metadataUpdate treats the lines of ssh-keys as a shared list, since
// `gcloud compute ssh` adds its user's key there.
func metadataUpdate() lifecycle.Update {
	keysOf := func(vm object) object { return fields.Find(vm, "metadata.items", "key", sshKeysItem) }
	linesOf := func(vm object) []string { return lines(fields.String(keysOf(vm), "value")) }
	return lifecycle.Update{
		Fields: []string{"metadata"},
		Judge: func(change fields.Change, live object) lifecycle.Verdict {
			onlyAdded := change.Path.String() == "metadata.items["+sshKeysItem+"].value" && change.Drift &&
				len(wiring.Without(lines(fields.Text(change.New)), linesOf(live)...)) == 0
			return lifecycle.Verdict{Ignore: onlyAdded}
		},
		Send: func(e lifecycle.Edit) []gcp.Request {
			metadata := object{"fingerprint": fields.Get(e.Live, "metadata.fingerprint"), "items": []any{}}
			metadata = fields.Merge(metadata, object{"items": fields.Get(e.Next, "metadata.items")})
			if theirs := wiring.Without(linesOf(e.Live), append(linesOf(e.Applied), linesOf(e.Next)...)...); len(theirs) > 0 {
				item := object{"key": sshKeysItem, "value": strings.Join(append(linesOf(e.Next), theirs...), "\n")}
				metadata = fields.Merge(object{"metadata": metadata}, object{"metadata": object{"items": []any{item}}})["metadata"].(object)
			}
			return one(lifecycle.Post(e.Ref, "setMetadata", metadata))
		},
	}
}
