//go:build linux

package reliability

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

// User names and counts are kept in secrets too, and recur among the stored model's own names and numbers.
func TestWithoutTheKeyASecretMayEqualAPartOfTheModel(t *testing.T) {
	s := siteWith(t, node("postgres", "Network", "name: net"),
		vm("vm", "metadata: {a: {get_secret: [words, 0]}}", "instance_contained_in_network postgres"),
		"outputs:\n  postgres_ip: {value: {get_attribute: [vm, ip]}}\n")
	s.Write("secrets.yaml", `{words: [postgres, cloudify, task, plugin, nodes, "0", "1", "2"]}`)
	s.Run(append(installIt, "--secrets", "secrets.yaml")...)
	e2e.Must(t, os.Remove(s.stateKeyFile()))

	e2e.Says(t, s.Run("outputs").Stdout, "postgres_ip: 10.")
	s.Uninstall()
}

// ownWords are, or are parts of, what records, URLs and stored models are made of.
var ownWords = words(`compute http owned object projects DELETE delete POST insert standing intent request method path purpose nonce
	applied body entry added effect part external established tags source group instance instances networks global zones config
	policy secret input attribute self name googleapis`)

// wordsOutput makes a secret of each word, and gives the flags that set them.
func wordsOutput(secrets []string) (output string, given []string) {
	var calls []string
	for _, word := range secrets {
		calls, given = append(calls, "{get_secret: "+word+"}"), append(given, "--secret", word+"="+word)
	}
	return "outputs:\n  words: {value: [" + strings.Join(calls, ", ") + "]}\n", given
}

func TestWithoutTheKeyASecretMayEqualAWordOfTheRecords(t *testing.T) {
	t.Parallel()
	output, given := wordsOutput(ownWords)
	for name, again := range map[string][]string{"alone": nil, "given again": given} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, s := referenceRun(t), newSite(t, sandbox.Options{})
			r.furnish(s)
			s.Write("stack.yaml", r.files["stack.yaml"]+output)
			s.Run(append(install(firstStack), given...)...)
			if shown := s.Run("outputs").Stdout; strings.Count(shown, "(secret)") < len(ownWords)-2 { // resources are named http and global
				t.Errorf("some words are shown:\n%s", shown)
			}
			e2e.Must(t, os.Remove(s.stateKeyFile()))
			s.Run(append(uninstall, again...)...)
			s.expectUninstalled(r.bare)
		})
	}
}

func TestWithoutTheKeyTheEmbeddedCloudIsEmptied(t *testing.T) {
	output, given := wordsOutput(ownWords)
	s := siteWith(t, chain, output)
	s.Flags = words("--sandbox")
	s.Run(append(installIt, given...)...)
	e2e.Must(t, os.Remove(s.stateKeyFile()))
	s.Run(uninstall...)

	s.options.Dir = filepath.Join(s.Dir, ".provision", "sandbox", "cloud")
	s.startCloud()
	s.expectNames()
}

func TestWithoutTheKeyInterruptedCallsAreFinished(t *testing.T) {
	t.Parallel()
	output, given := wordsOutput(append(ownWords, "canary"))
	for _, hold := range []string{"hold-after,call=changes.create", "hold-before,call=changes.create", "hold-after,call=networks.insert", "hold-before,call=networks.delete"} {
		t.Run(hold, func(t *testing.T) {
			s := siteWith(t, network("net"), node("zone", "DNSZone", "name: zone, dns_name: crash.example."), record("txt", "TXT", "{get_secret: canary}"), output)
			command := append(installIt, given...)
			if strings.HasSuffix(hold, "delete") {
				s.Run(command...)
				command = uninstall
			}
			s.killAt(hold, command...)
			e2e.Must(t, os.Remove(s.stateKeyFile()))
			s.Uninstall()
		})
	}
}

func TestWithoutTheKeyWhatIsToBeKeptIsNotDeleted(t *testing.T) {
	output, given := wordsOutput(words("keep"))
	s := siteWith(t, node("literal", "Volume", "name: literal, deletion_policy: keep"),
		node("chosen", "Volume", "name: chosen, deletion_policy: {get_input: policy}"), "inputs: {policy: {}}\n", output)
	s.Run(slices.Concat(installIt, given, words("-i policy=keep"))...)
	e2e.Must(t, os.Remove(s.stateKeyFile()))

	s.Fail(uninstall, `"chosen"`, "deletion_policy is sealed")
	s.Fail(append(uninstall, "--secret", "keep=other"), "deletion_policy is sealed")
	s.Run(append(uninstall, given...)...)
	s.expectNames("literal", "chosen")
}

func TestWithoutTheKeyAScriptGetsNoMarker(t *testing.T) {
	output, given := wordsOutput(words("http stop"))
	s := siteWith(t, `  app:
    type: cloudify.nodes.Root
    interfaces:
      cloudify.interfaces.lifecycle: {delete: {implementation: stop.sh, inputs: {stop_url: "http://app.example"}}}
`, output)
	s.Flags = append(s.Flags, "--run-scripts")
	s.Write("stop.sh", "#!/bin/sh\necho \"$stop_url\" >"+s.Dir+"/said\n")
	s.Run(append(installIt, given...)...)
	e2e.Must(t, os.Remove(s.stateKeyFile()))

	s.Fail(uninstall, "_url", "give the secret again")
	s.Uninstall("--secret", "http=http")
	e2e.Says(t, e2e.Read(t, s.Dir, "said"), "http://app.example")
}
