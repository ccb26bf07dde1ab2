package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
)

func find(t *testing.T, files map[string]string) (*File, blueprint.Diagnostics) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	if _, below := files["below/here"]; below {
		t.Chdir("below")
	}
	return Find()
}

func TestADeploymentAddsToTheSharedSettings(t *testing.T) {
	t.Setenv("TOKEN", "from the environment")
	f, found := find(t, map[string]string{
		"below/here": "", "prod.yaml": "size: 3", "password": "\uFEFFfrom a file\r\n", "below/" + FileName: "- hosts: all",
		FileName: "\uFEFF" + strings.ReplaceAll(`
state: gs://bucket/team
inputs: {size: 1, zone: a}
deny: outage, replace
labels: {Team: shop}
deployments:
  2024:
  prod:
    blueprint: prod/main.yaml
    inputs: prod.yaml
    secrets: {token: {env: TOKEN}, password: {file: password}}
    deny: [data-loss]
    labels: {group: [a, b]}
`, "\n", "\r\n"),
	})
	prod := f.For("prod")
	inputs, _ := prod.Inputs()
	secrets, _ := prod.Secrets()
	got := fmt.Sprint(found, f.Names(), prod.Blueprint, " ", prod.State, " ", inputs["size"].Value, inputs["zone"].Value, secrets, prod.Deny, prod.Labels, f.For("2024").Deny, f.For("other").Labels)
	for _, want := range []string{
		"[2024 prod]", filepath.Join("..", "prod", "main.yaml") + " gs://bucket/team 3a", "map[password:from a file token:from the environment]",
		"[data-loss] map[group:[a b] team:[shop]] [outage replace] map[team:[shop]]",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %s", got, want)
		}
	}
}

func TestEachMistakeHasItsPlace(t *testing.T) {
	for text, want := range map[string]string{
		"stat: x":                                  `did you mean "state"`,
		"state: [a]":                               "state must be a text",
		"keep_inputs: always":                      "true or false",
		"deny: [dataloss]":                         `did you mean "data-loss"`,
		"deployments: [prod]":                      "deployments must be a map",
		"deployments: {prod: prod.yaml}":           "prod must be a map",
		"deployments: {../up: {}}":                 "../up",
		"deployments: {prod: {deployment: other}}": `no setting "deployment" here`,
		"state:gs://bucket/team":                   "the file must be a map",
		"- state: gs://bucket/team":                "the file must be a map",
		"state: gs:/bucket":                        "gs://BUCKET",
		"state: ${BUCKET}":                         "not expanded",
		"inputs: 3":                                "inputs must be a file's name",
		"secrets: {token: hunter2}":                "does not belong in this file",
	} {
		_, found := find(t, map[string]string{FileName: "# A comment.\n" + text})
		if len(found) != 1 || found[0].Pos.Line != 2 || !strings.Contains(found[0].Message, want) {
			t.Errorf("%s gave %v, want %s", text, found, want)
		}
	}
}

func TestTheStarterIsRead(t *testing.T) {
	f, found := find(t, map[string]string{FileName: Starter("my #1: state")})
	if s := f.For("default"); len(found) > 0 || !s.KeepInputs || s.State != "my #1: state" || s.Blueprint != "blueprint.yaml" {
		t.Errorf("got %+v and %v", s, found)
	}
}

func TestAFileOfAnotherKindIsPassedOver(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	for _, other := range []string{"- hosts: all", "- a\n- b", "#cloud-config\npackages: [nginx]", "node_templates: {}\ninputs: {}"} {
		f, found := find(t, map[string]string{"below/here": "", "below/" + FileName: other, "provision.yml": "state: ~/states"})
		if got := f.For("default").State; len(found) > 0 || got != filepath.Join(home, "states") {
			t.Errorf("below %q the state is %q, with %v", other, got, found)
		}
	}
}
