package cloudinit

import _ "embed" // for the schema

// Schema is the plugin's plugin.yaml.
//
//go:embed plugin.yaml
var Schema []byte
