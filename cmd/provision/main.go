// Command provision runs Cloudify blueprints on GCP, with no server.
package main

import (
	"os"

	"github.com/gcp-provision/gcp-provision/internal/cli"
)

func main() { os.Exit(cli.Main()) }
