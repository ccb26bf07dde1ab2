tosca_definitions_version: cloudify_dsl_1_4

description: Secrets from every source, passed on in every way.

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-gcp-plugin
  - plugin:cloudify-utilities-plugin

inputs:
  password: { type: string, hidden: true }
  pin: { type: string, hidden: true, default: canary-default }

dsl_definitions:
  gcp: &gcp
    project: { get_secret: project }
    zone: { get_secret: zone }
    network: { get_secret: network }
    auth: { access_token: canary-token }

node_templates:
  pair:
    type: cloudify.nodes.gcp.KeyPair
    properties: { gcp_config: *gcp, user: admin, private_key_path: pair.pem }
  rsa:
    type: cloudify.nodes.keys.RSAKey
    properties:
      resource_config: { key_name: deploy, private_key_path: rsa.pem }
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          inputs: { store_private_key_material: true }
  certificate:
    type: cloudify.nodes.gcp.SslCertificate
    properties:
      gcp_config: *gcp
      certificate: { type: file, data: site.crt }
      private_key: { type: file, data: site.key }
  server:
    type: cloudify.nodes.gcp.Instance
    properties:
      gcp_config: *gcp
      name: server
      image_id: { get_secret: image }
      labels: { owner: { get_secret: label } }
      startup_script: { concat: ["#!/bin/sh\nlogin '", { get_secret: from_flag }, "' \"", { get_input: password }, "\"\n"] }
      metadata:
        upper: { string_upper: { get_secret: from_environment } }
        split: { string_split: [{ get_secret: from_file }, ":", 1] }
        replaced: { string_replace: [{ get_input: pin }, "-", "_"] }
        part: { get_secret: [document, token] }
        key: { get_attribute: [rsa, private_key_export] }
    relationships:
      - { type: cloudify.relationships.gcp.instance_connected_to_keypair, target: pair }

outputs:
  database: { value: { concat: ["postgres://", { get_secret: from_flag }, "@db"] } }
  echo: { value: { get_attribute: [server, metadata] } }
  server: { value: { get_attribute: [server, selfLink] } }
  network: { value: { get_attribute: [server, networkInterfaces, 0, network] } }
  pair: { value: { get_attribute: [pair, gcp_private_key] } }
  rsa: { value: { get_secret: deploy_private } }
