package compute

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

const (
	sshKeysItem   = "ssh-keys"
	mostItemBytes = 256 << 10
)

func describeMetadata(s *lifecycle.Spec) *compute.Metadata {
	items := map[string]string{}
	if s.Bool("cloudify_defaults", true) {
		items["bucket"] = s.Config.Project().Project()
	}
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
		items[sshKeysItem] = strings.Join(gce.Union(lines(items[sshKeysItem]), keys...), "\n")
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
		warnOfFileName(s, input)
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

// warnOfFileName notices a script that is only the name of a file beside the blueprint.
func warnOfFileName(s *lifecycle.Spec, input string) {
	name := s.String(input)
	if !filepath.IsLocal(name) || strings.ContainsAny(name, " \n") {
		return
	}
	if info, err := os.Stat(s.Path(input)); err == nil && !info.IsDir() {
		s.Warnf(input, "the VM would run the text %q; to send that file, write {type: file, script: %s}", name, name)
	}
}
