//go:build linux

package reliability

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"filippo.io/age"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

// opened returns the snapshot, followed by all that its key opens.
func (s *site) opened() string {
	s.T.Helper()
	identities, err := age.ParseIdentities(strings.NewReader(e2e.Read(s.T, s.stateKeyFile())))
	e2e.Must(s.T, err)
	text := e2e.Read(s.T, s.stateFile("snapshot.jsonl"))
	for line := range strings.Lines(text) {
		var parsed struct{ Seal struct{ Blobs [][]byte } }
		e2e.Must(s.T, json.Unmarshal([]byte(line), &parsed))
		for _, blob := range parsed.Seal.Blobs {
			reader, err := age.Decrypt(bytes.NewReader(blob), identities...)
			e2e.Must(s.T, err)
			plain, err := io.ReadAll(reader)
			e2e.Must(s.T, err)
			text += string(plain)
		}
	}
	return text
}

func (s *site) expectDropped(texts ...string) {
	s.T.Helper()
	for _, text := range texts {
		if strings.Contains(s.opened(), text) {
			s.T.Errorf("the state still holds %s", text)
		}
	}
}

func TestSecretsThatNothingUsesAreDropped(t *testing.T) {
	// The network's name holds the first secret, which must not keep that alive.
	rest := network("canary-1-net") + vm("vm", "metadata: {a: {get_secret: {concat: [pw_, {get_input: n}]}}}") + "inputs:\n  n: {}\n"
	const key = "  key: {type: cloudify.keys.nodes.RSAKey, properties: {resource_config: {key_name: login, bits: 1024}}}\n"
	s := siteWith(t, key, rest)
	s.Run(append(installIt, words("-i n=1 --secret pw_1=canary-1")...)...)
	s.Run(append(installIt, words("-i n=2 --secret pw_2=canary-2")...)...)
	s.expectDropped("pw_1", `"canary-1"`)
	e2e.Says(t, s.opened(), "canary-2", "login_private", "PRIVATE KEY")
	s.Converged("blueprint.yaml", "-i", "n=2")
	s.Fail(append(installIt, "-i", "n=1"), `secret "pw_1" is not set`)

	s.Run("forget", "key")
	s.writeBlueprint(rest)
	s.Run(append(installIt, "-i", "n=2")...)
	s.expectDropped("login_private", "PRIVATE KEY")
}

func TestSecretsThatALaterCommandReadsAreKept(t *testing.T) {
	const app = `  app:
    type: cloudify.nodes.Root
    interfaces:
      cloudify.interfaces.lifecycle: {delete: {implementation: say.sh, max_retries: 0, inputs: {word: {get_secret: farewell}}}}
`
	const rest = `  tool:
    type: cloudify.nodes.Root
    interfaces:
      own: {say: {implementation: say.sh, inputs: {word: {get_secret: on_demand}}}}
  key: {type: cloudify.keys.nodes.RSAKey, properties: {resource_config: {bits: 1024}}}
`
	machine := node("vm", "Instance", "image_id: debian-cloud/debian-12, "+
		"metadata: {a: {get_secret: {concat: [pw_, {get_attribute: [SELF, node_instance_index]}]}}}")
	s := siteWith(t, app, rest, machine)
	s.Flags = append(s.Flags, "--run-scripts")
	s.Write("say.sh", "#!/bin/sh\nexit 1\n")
	s.Run(append(installIt, words("--secret farewell=canary-bye --secret on_demand=canary-run --secret pw_1=canary-1")...)...)
	s.Run(words("scale vm --by 1 --secret pw_2=canary-2")...)
	s.Run(words("scale vm --by -1")...)

	// The removal fails, so the old revision stays, even after a run that succeeds.
	s.writeBlueprint(rest, machine)
	s.Fail(installIt, "app")
	s.Run("forget", "key")
	e2e.Says(t, s.opened(), "canary-bye")

	s.Write("say.sh", "#!/bin/sh\necho \"$word\" >>"+s.Dir+"/said\n")
	s.Run(installIt...)
	s.expectDropped("canary-bye")
	s.Run(words("scale vm --by 1")...)
	s.Run(words("run execute_operation -p operation=own.say")...)
	e2e.Says(t, e2e.Read(t, s.Dir, "said"), "canary-bye\ncanary-run\n")
	e2e.Says(t, e2e.Text(s.Resources("compute#instance")), "canary-1", "canary-2")
	e2e.Says(t, s.opened(), `_private":"(sealed`)
}
