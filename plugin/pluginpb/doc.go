// Package pluginpb is the code generated from plugin.proto. Go programs use
// the package one level up.
package pluginpb

//go:generate go run github.com/bufbuild/buf/cmd/buf@v1.75.0 generate
