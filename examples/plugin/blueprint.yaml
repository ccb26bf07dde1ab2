tosca_definitions_version: cloudify_dsl_1_3

description: >
  Uses the plugin in this folder. Install that first, with
  `provision plugins install examples/plugin`.

imports:
  - cloudify/types/types.yaml
  - plugin:names

inputs:
  prefix:
    type: string
    default: web

node_templates:
  site_name:
    type: example.nodes.RandomName
    properties:
      prefix: { get_input: prefix }

outputs:
  name:
    value: { get_attribute: [site_name, name] }
