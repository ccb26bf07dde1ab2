package state

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"filippo.io/age"

	"github.com/gcp-provision/gcp-provision/internal/secret"
)

func secretsAreSealed(t *testing.T, s site) {
	at, keys := s.at("default"), newKeys(t)
	tree := Values{
		"script": "login hunter2 && echo", "hunter2-key": []any{Values{"pin": int64(73736464), "text": "73736464"}},
		"json": `{"pw":"quo\"ted"}`, "url": "https://u:inner-pw@db",
	}
	batch := Batch{
		Deployment: &Deployment{Revision: "r", Secrets: tree, Generated: tree},
		Revisions:  map[string]*Revision{"r": {Model: tree, Inputs: tree}},
		Instances:  map[string]*Instance{"vm": {Key: "vm", Attributes: tree, Progress: Progress{Memos: map[string]Values{"gcp": tree}}}},
		Links:      map[string]*Link{"l": {Key: "l", Progress: Progress{Memos: map[string]Values{"gcp": tree}}}},
	}
	secrets := []any{"hunter2", int64(73736464), `quo"ted`, "inner-pw", "https://u:inner-pw@db"}
	store := begin(t, at, with(keys, secrets, "never-stored"), put("first", nil), batch, batch, drop("first"))
	want := New()
	want.Apply(batch)
	for range 2 { // in the journal, and then in the snapshot
		noFileHolds(t, at, "hunter2", "73736464", "inner-pw", `ted\`)
		later := with(keys)
		equal(t, read(t, at, later), want)
		equal(t, later.Secrets.Redact(`hunter2 73736464 quo"ted inner-pw never-stored`), "(secret) (secret) (secret) (secret) never-stored")
		blobs := 0
		for name, content := range files(t, at) {
			if name != previousFile {
				blobs += strings.Count(content, `"blobs"`)
			}
		}
		equal(t, blobs, 1)
		check(t, store.Close())
	}
}

func lateSecretIsSealed(t *testing.T, s site) {
	at, keys := s.at("default"), newKeys(t)
	run(t, at, with(keys, "rotated"), put("vm", Values{"a": "late-one", "b": "late-two"}), put("old", Values{"pw": "rotated"}))
	options := with(keys, "late-one")
	store := begin(t, at, options, drop("old"))
	options.Secrets.Add("late-two")
	check(t, store.Close())
	noFileHolds(t, at, "late-one", "late-two", "rotated")
	later := with(keys)
	equal(t, read(t, at, later).Instances["vm"].Attributes, Values{"a": "late-one", "b": "late-two"})
	equal(t, later.Secrets.Redact("late-one late-two rotated"), "(secret) (secret) rotated")
}

func runWithoutTheKey(t *testing.T, s site) {
	at, owner, stranger := s.at("default"), newKeys(t), newKeys(t)
	tree := Values{"script": "a hunter2 b", "pin": int64(73736464), "hunter2": true}
	crash(t, at, with(owner, "hunter2", int64(73736464)), put("other", nil), put("vm", tree))

	blind := read(t, at, with(stranger))
	marked := blind.Instances["vm"].Attributes
	if !blind.Sealed || !secret.IsSealed(marked["script"].(string)) {
		t.Fatalf("got %v, with Sealed %v", marked, blind.Sealed)
	}
	equal(t, secret.NewSet().RedactValue(marked), Values{"script": "a (sealed) b", "pin": "(sealed)", "(sealed)": true})

	run(t, at, with(stranger, "given-again"), put("copy", marked), put("new", Values{"pw": "given-again"}))
	run(t, at, with(stranger), drop("vm"))
	noFileHolds(t, at, "given-again")
	equal(t, read(t, at, with(stranger)).Instances["new"].Attributes, Values{"pw": "given-again"})

	opened := read(t, at, with(owner))
	equal(t, opened.Sealed, false)
	equal(t, opened.Instances["copy"].Attributes, tree)
	equal(t, opened.Instances["new"].Attributes, Values{"pw": "given-again"})
}

func TestPlacesStayClearAndMakeNoKey(t *testing.T) {
	at, keys := localSite(t).at("default"), newKeys(t)
	options := with(keys, "acme-prod", "never-stored")
	options.Secrets.Publish("acme-prod")
	options.Secrets.Publish("irrelevant")
	run(t, at, options, put("vm", Values{"url": "projects/acme-prod/zones"}))
	run(t, at, with(keys), put("other", nil))
	if _, err := os.Stat(keys.path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a key was made: %v", err)
	}
	noFileHolds(t, at, "irrelevant", "sealed")
	later := with(keys, "acme-prod")
	read(t, at, later)
	equal(t, later.Secrets.Redact("projects/acme-prod"), "projects/acme-prod")
}

func TestAPlaceThatContainsASecretGivesNoHint(t *testing.T) {
	at, keys := localSite(t).at("default"), newKeys(t)
	options := with(keys, "admin")
	options.Secrets.Publish("admin-vm")
	run(t, at, options, put("vm", Values{"name": "admin-vm", "pw": "admin"}))
	noFileHolds(t, at, `"admin"`, `"public"`)
	equal(t, read(t, at, plain()).Instances["vm"].Attributes["name"], "admin-vm")
	later := with(keys)
	read(t, at, later)
	equal(t, later.Secrets.Redact("admin-vm admin"), "admin-vm (secret)")
}

func TestOtherTypesAreSealedToo(t *testing.T) {
	at, keys := localSite(t).at("default"), newKeys(t)
	run(t, at, with(keys, "hunter2"), put("vm", Values{"list": []string{"hunter2"}, "int": 3, "whole": 2.0}))
	noFileHolds(t, at, "hunter2")
	equal(t, read(t, at, with(keys)).Instances["vm"].Attributes, Values{"list": []any{"hunter2"}, "int": int64(3), "whole": int64(2)})
}

func TestMarkersSayNothing(t *testing.T) {
	s, keys := localSite(t), newKeys(t)
	marker := func(name string) any {
		run(t, s.at(name), with(keys, "hunter2"), put("vm", Values{"pw": "hunter2"}))
		return read(t, s.at(name), plain()).Instances["vm"].Attributes["pw"]
	}
	if a, b := marker("a"), marker("b"); a == b {
		t.Errorf("two states share the marker %s", a)
	}
}

func TestKeyFromTheEnvironment(t *testing.T) {
	at := localSite(t).at("default")
	given := func(text string, secrets ...any) Options {
		t.Setenv(keyVariable, text)
		return with(NewKeyring(), secrets...)
	}
	old, fresh := must(age.GenerateX25519Identity())(t).String(), must(age.GenerateX25519Identity())(t).String()
	run(t, at, given("# created: today\n"+old+"\n", "hunter2"), put("vm", Values{"pw": "hunter2"}))
	equal(t, read(t, at, given(fresh)).Sealed, true)

	run(t, at, given(fresh+" "+old), put("other", nil))
	equal(t, read(t, at, given(fresh)).Instances["vm"].Attributes["pw"], "hunter2")
	equal(t, read(t, at, given(old)).Sealed, true)

	_, err := Open(t.Context(), at, given(old[:40]))
	failsWith(t, err, keyVariable, "AGE-SECRET-KEY-1")
	if strings.Contains(err.Error(), old[20:30]) {
		t.Errorf("the error quotes the key: %v", err)
	}
}

func TestASecretWithNowhereToKeepAKeyIsNotWritten(t *testing.T) {
	at := localSite(t).at("default")
	store := begin(t, at, with(&Keyring{}, "hunter2"), put("first", nil))
	failsWith(t, store.Write(put("vm", Values{"pw": "hunter2"}))(t.Context()), keyVariable)
	noFileHolds(t, at, "hunter2")
}

func TestCipher(t *testing.T) {
	keys, dir := newKeys(t), t.TempDir()
	seal, _, err := keys.Cipher(dir)
	check(t, err)
	equal(t, must(listFolder(dir))(t), []string{})
	sealed := must(seal([]byte("hunter2")))(t)
	if bytes.Contains(sealed, []byte("hunter2")) {
		t.Error("the record is in the clear")
	}
	_, unseal, err := (&Keyring{path: keys.path}).Cipher(dir)
	check(t, err)
	equal(t, string(must(unseal(sealed))(t)), "hunter2")
	_, err = unseal(sealed[1:])
	failsWith(t, err, "authentication")

	_, unseal, err = newKeys(t).Cipher(dir)
	check(t, err)
	_, err = unseal(sealed)
	failsWith(t, err, keyVariable)
}

func TestOnlyAModelsValuesAreSealed(t *testing.T) {
	at, keys := localSite(t).at("default"), newKeys(t)
	model := func(word, number any) Model {
		return Model{"version": int64(1), "nodes": []any{Values{
			"name": "name", "kind": int64(1), "properties": Values{"user": word, "count": number}, "unforeseen": word,
			"relationships": []any{Values{"target": "name", "properties": Values{"user": word}}},
		}}}
	}
	run(t, at, with(keys, "name", 1), Batch{Deployment: &Deployment{Revision: "r"}, Revisions: map[string]*Revision{"r": {Model: model("name", int64(1))}}})
	equal(t, read(t, at, with(keys)).Revisions["r"].Model, model("name", int64(1)))
	blind := Values(read(t, at, plain()).Revisions["r"].Model)
	equal(t, secret.NewSet().RedactValue(blind), Values(model("(sealed)", "(sealed)")))
}

func TestAMarkerInAKnownNameIsReadWithoutTheKey(t *testing.T) {
	at := localSite(t).at("default")
	const claim = "projects/p/global/networks/net"
	memo := Values{"ref": claim, "note": "networks of hunter2", "other": "projects/p/global/networks/hunter2/x"}
	run(t, at, with(newKeys(t), "networks", "hunter2"), Batch{Instances: map[string]*Instance{
		"net": {Key: "net", Claim: claim, Progress: Progress{Memos: map[string]Values{"plugin": memo}}},
	}})
	options := plain()
	options.Secrets = secret.NewSet()
	blind := read(t, at, options)
	got := blind.Instances["net"].Memos["plugin"]
	equal(t, []any{blind.Sealed, got["ref"]}, []any{true, claim})
	equal(t, options.Secrets.Redact(got["note"].(string)), "(secret) of (sealed)")
}
