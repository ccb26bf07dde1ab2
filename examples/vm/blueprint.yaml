tosca_definitions_version: cloudify_dsl_1_4

description: One small VM in the default network.

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-gcp-plugin

inputs:
  project:
    description: The GCP project. If empty, the environment's or the credentials' is used.
    type: string
    default: ""
  zone:
    type: string
    default: us-central1-a
  machine_type:
    type: string
    default: e2-micro

node_templates:
  vm:
    # `provision types Instance` lists all of its properties.
    type: cloudify.nodes.gcp.Instance
    properties:
      gcp_config:
        project: { get_input: project }
        zone: { get_input: zone }
      instance_type: { get_input: machine_type }
      image_id: debian-cloud/debian-12

outputs:
  name:
    value: { get_attribute: [vm, name] }
  internal_ip:
    value: { get_attribute: [vm, ip] }
