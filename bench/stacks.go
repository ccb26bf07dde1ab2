package main

import (
	_ "embed"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/peers"
)

// stack is one set of resources, written for both tools.
type stack struct {
	name                     string
	blueprint, configuration string
	// files lie beside the blueprint.
	files map[string]string
	// The most mutations that must follow one another, by the blueprint and by
	// the configuration, to install and to uninstall.
	blueprintChain, configurationChain chain

	latency   time.Duration
	rateLimit int
	// slow stacks are measured once.
	slow bool
}

type chain struct{ install, uninstall int }

const (
	latency = 2 * time.Second
	// operationsInFlight is GCP's cap, so a larger fleet's VMs take several rounds.
	operationsInFlight = 500
)

func example(name string) (string, error) {
	blueprint, err := os.ReadFile("examples/" + name + "/blueprint.yaml")
	if err != nil {
		return "", fmt.Errorf("run this from the repository's root: %w", err)
	}
	return string(blueprint), nil
}

// webStack is the web example. The configuration's group waits for its VMs, as the
// provider's does, which makes its chain longer.
func webStack(blueprint string) stack {
	return stack{
		name: "web", blueprint: blueprint, configuration: peers.WebStack,
		blueprintChain: chain{6, 6}, configurationChain: chain{9, 8}, latency: latency,
	}
}

//go:embed app.tf
var appConfiguration string

// appStack is the app example. The blueprint's secret waits for the generated password, and its
// service is made public by a call of its own, which makes its chain longer.
func appStack(blueprint string) stack {
	return stack{
		name: "app", blueprint: blueprint, configuration: appConfiguration,
		blueprintChain: chain{17, 13}, configurationChain: chain{install: 14}, latency: latency,
	}
}

// components is count copies of the web stack, each a deployment of its own.
func components(web stack, count int) stack {
	blueprint := componentsHeader
	for n := range count {
		blueprint += fmt.Sprintf(component, n)
	}
	return stack{
		name: fmt.Sprintf("%d components", count), blueprint: blueprint, files: map[string]string{"web/blueprint.yaml": web.blueprint},
		blueprintChain: web.blueprintChain, latency: latency,
	}
}

// linked is two nodes of size VMs, where each of the one is linked to all of the other.
func linked(size int) stack {
	return stack{name: fmt.Sprintf("linked %d × %[1]d, no latency", size), blueprint: fmt.Sprintf(linkedNodes, size)}
}

const componentsHeader = `tosca_definitions_version: cloudify_dsl_1_4
imports: [cloudify/types/types.yaml]
node_templates:
`

const component = `  site%[1]d:
    type: cloudify.nodes.Component
    properties:
      resource_config:
        blueprint: {blueprint_archive: web, main_file_name: blueprint.yaml}
        deployment:
          id: site%[1]d
          inputs: {project: ` + project + `, domain: site%[1]d.example.}
`

const linkedNodes = `tosca_definitions_version: cloudify_dsl_1_4
imports: [cloudify/types/types.yaml, "plugin:cloudify-gcp-plugin"]
node_templates:
  db:
    type: cloudify.nodes.gcp.Instance
    capabilities: &size {scalable: {properties: {default_instances: %d}}}
    properties: &vm
      gcp_config: {project: ` + project + `, zone: us-central1-a}
      image_id: projects/debian-cloud/global/images/family/debian-12
  app:
    type: cloudify.nodes.gcp.Instance
    capabilities: *size
    properties: *vm
    relationships: [{type: cloudify.relationships.connected_to, target: db}]
`

// fleet is a network, a subnet, a DNS zone, and size VMs with an A record each.
func fleet(size int) stack {
	var blueprint strings.Builder
	blueprint.WriteString(fleetBase)
	for n := range size {
		fmt.Fprintf(&blueprint, fleetMember, n)
	}
	longest := 3 + (size+operationsInFlight-1)/operationsInFlight
	return stack{
		name: fmt.Sprintf("fleet %d", size), blueprint: blueprint.String(), configuration: fmt.Sprintf(fleetConfiguration, size),
		blueprintChain: chain{longest, longest}, configurationChain: chain{longest, longest}, latency: latency,
	}
}

const fleetBase = `tosca_definitions_version: cloudify_dsl_1_3
imports: [cloudify/types/types.yaml, "plugin:cloudify-gcp-plugin"]
dsl_definitions:
  gcp: &gcp {project: ` + project + `, zone: us-central1-a}
node_templates:
  network:
    type: cloudify.gcp.nodes.Network
    properties: {gcp_config: *gcp, name: fleet, auto_subnets: false}
  subnet:
    type: cloudify.gcp.nodes.SubNetwork
    properties: {gcp_config: *gcp, name: fleet, region: us-central1, subnet: 10.0.0.0/16}
    relationships: [{type: cloudify.gcp.relationships.contained_in_network, target: network}]
  zone:
    type: cloudify.gcp.nodes.DNSZone
    properties: {gcp_config: *gcp, name: fleet, dns_name: example.com.}
`

const fleetMember = `  vm%[1]d:
    type: cloudify.gcp.nodes.Instance
    properties:
      gcp_config: *gcp
      name: vm-%[1]d
      instance_type: e2-small
      image_id: projects/debian-cloud/global/images/family/debian-12
      external_ip: true
    relationships: [{type: cloudify.gcp.relationships.contained_in_network, target: subnet}]
  record%[1]d:
    type: cloudify.gcp.nodes.DNSRecord
    properties: {gcp_config: *gcp, name: vm-%[1]d, ttl: 300}
    relationships:
      - {type: cloudify.gcp.relationships.dns_record_contained_in_zone, target: zone}
      - {type: cloudify.gcp.relationships.dns_record_connected_to_instance, target: vm%[1]d}
`

// The addresses go through one list, since indexing the VMs from each record
// costs OpenTofu several times the CPU.
const fleetConfiguration = `
resource "google_compute_network" "fleet" {
  name                    = "fleet"
  auto_create_subnetworks = false
}

resource "google_compute_subnetwork" "fleet" {
  name          = "fleet"
  network       = google_compute_network.fleet.id
  ip_cidr_range = "10.0.0.0/16"
}

resource "google_dns_managed_zone" "fleet" {
  name     = "fleet"
  dns_name = "example.com."
}

resource "google_compute_instance" "vm" {
  count        = %[1]d
  name         = "vm-${count.index}"
  machine_type = "e2-small"
  boot_disk {
    initialize_params {
      image = "projects/debian-cloud/global/images/family/debian-12"
    }
  }
  network_interface {
    subnetwork = google_compute_subnetwork.fleet.id
    access_config {}
  }
}

locals {
  addresses = google_compute_instance.vm[*].network_interface[0].access_config[0].nat_ip
}

resource "google_dns_record_set" "vm" {
  count        = %[1]d
  managed_zone = google_dns_managed_zone.fleet.name
  name         = "vm-${count.index}.example.com."
  type         = "A"
  ttl          = 300
  rrdatas      = [local.addresses[count.index]]
}
`
