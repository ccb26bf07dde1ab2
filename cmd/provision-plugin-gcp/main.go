// Command provision-plugin-gcp serves the GCP plugin to an engine that starts it.
package main

import (
	gcpprovision "github.com/gcp-provision/gcp-provision"
	"github.com/gcp-provision/gcp-provision/plugin"
)

func main() { plugin.Serve(gcpprovision.Plugin()) }
