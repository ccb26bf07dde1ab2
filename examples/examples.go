// Package examples holds the blueprints that `provision init` writes.
package examples

import "embed"

// Starters has a folder for each example that needs nothing but provision.
//
//go:embed ansible app environments gke https vm web
var Starters embed.FS
