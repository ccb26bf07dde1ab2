tosca_definitions_version: cloudify_dsl_1_4

description: An app with its account, grants, files, secret and key. The inputs are what update.yaml changes.

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-gcp-plugin

inputs:
  release: { default: one }
  account: { default: app-one }

dsl_definitions:
  gcp: &gcp { project: crash-test, zone: us-east1-b }

node_templates:
  apis:
    type: cloudify.nodes.gcp.ProjectService
    properties: { gcp_config: *gcp, services: [run] }
  account:
    type: cloudify.nodes.gcp.ServiceAccount
    properties: { gcp_config: *gcp, name: { get_input: account } }
  role:
    type: cloudify.nodes.gcp.IAM.Role
    properties: { gcp_config: *gcp, name: appReader, title: { get_input: release }, permissions: [storage.objects.get] }
  binding:
    type: cloudify.nodes.gcp.PolicyBinding
    properties:
      gcp_config: *gcp
      policy: { bindings: [{ role: { get_attribute: [role, name] }, members: ["user:ann@example.com"] }] }
  bucket:
    type: cloudify.nodes.gcp.Bucket
    properties: { gcp_config: *gcp, name: app_files, labels: { release: { get_input: release } } }
  page:
    type: cloudify.nodes.gcp.BucketObject
    properties: { gcp_config: *gcp, name: index.html, content: { get_input: release } }
    relationships: [{ type: cloudify.relationships.contained_in, target: bucket }]
  secret:
    type: cloudify.nodes.gcp.Secret
    properties: { gcp_config: *gcp, name: token, value: { concat: [value-of-, { get_input: release }] } }
  reads:
    type: cloudify.nodes.gcp.IAMMember
    properties: { gcp_config: *gcp, role: roles/secretmanager.secretAccessor }
    relationships:
      - { type: cloudify.relationships.gcp.grants_to, target: account }
      - { type: cloudify.relationships.gcp.grants_on, target: secret }
  service:
    type: cloudify.nodes.gcp.CloudRunService
    properties: { gcp_config: *gcp, name: web, image: example/web, public: true }
    relationships:
      - { type: cloudify.relationships.gcp.runs_as, target: account }
      - { type: cloudify.relationships.gcp.uses_secret, target: secret }
  key:
    type: cloudify.nodes.gcp.KMSKey
    properties: { gcp_config: *gcp, name: data, deletion_policy: delete, labels: { release: { get_input: release } } }
