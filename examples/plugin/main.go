// Command plugin is a small third-party plugin. Its one node type picks a
// name with a random suffix, and keeps that name until its prefix changes.
package main

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"strings"

	"github.com/gcp-provision/gcp-provision/plugin"
)

//go:embed plugin.yaml
var schema []byte

// version can be set with install_arguments: -ldflags "-X main.version=1.1.0".
var version = "1.0.0"

func main() {
	plugin.Serve(&plugin.Simple{
		Description: plugin.Description{
			Name:    "names",
			Version: version,
			Schema:  schema,
			// It touches nothing real, so it may run in a rehearsal too.
			Rehearses: true,
		},
		Tasks: map[string]plugin.Task{"pick": pick, "release": release},
	})
}

// pick may be called again after a crash, so it keeps a name that still fits.
func pick(_ context.Context, call *plugin.Invocation, host plugin.Host) (plugin.Result, error) {
	prefix, _ := call.Operation.Inputs["prefix"].(string)
	if prefix == "" {
		return plugin.Result{}, errors.New("prefix is empty; give it a word, such as web")
	}
	const suffixLength = 6
	name, _ := call.Node.Attributes["name"].(string)
	if !strings.HasPrefix(name, prefix+"-") || len(name) != len(prefix)+1+suffixLength {
		name = prefix + "-" + strings.ToLower(rand.Text()[:suffixLength])
		host.Log(plugin.LevelInfo, "picked "+name)
	}
	return plugin.Result{Changes: plugin.Changes{Attributes: plugin.Values{"name": name}}}, nil
}

func release(context.Context, *plugin.Invocation, plugin.Host) (plugin.Result, error) {
	// A nil value removes the runtime property.
	return plugin.Result{Changes: plugin.Changes{Attributes: plugin.Values{"name": nil}}}, nil
}
