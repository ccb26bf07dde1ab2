// Package dns holds the node types of Cloud DNS.
package dns

import "github.com/gcp-provision/gcp-provision/internal/lifecycle"

// Types returns them, each after those that it can depend on.
func Types() []*lifecycle.Type { return []*lifecycle.Type{dnsZone(), dnsRecord()} }

type object = lifecycle.Object

const mostSeconds = 1<<31 - 1
