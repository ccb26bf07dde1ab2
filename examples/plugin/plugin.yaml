plugins:
  names:
    executor: central_deployment_agent
    package_name: names

node_types:
  example.nodes.RandomName:
    derived_from: cloudify.nodes.Root
    description: A name with a random suffix, in the runtime property name.
    properties:
      prefix:
        description: What the name starts with. A new prefix picks a new name.
        type: string
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: names.pick
          inputs:
            prefix:
              default: { get_property: [SELF, prefix] }
        delete: names.release
