plugins:
  cloudinit:
    executor: central_deployment_agent
    package_name: cloudify-utilities-plugin
    package_version: '2.0.7'

node_types:
  cloudify.nodes.CloudInit.CloudConfig:
    derived_from: cloudify.nodes.Root
    description: Renders a cloud-init document into the runtime property cloud_config, for a VM's user-data.
    properties:
      resource_config:
        description: The document, as a map of cloud-init modules.
        default: {}
      header:
        description: The first line of the text.
        type: string
        default: '#cloud-config'
      encode_base64:
        description: Encode the finished text as base64.
        type: boolean
        default: false
    interfaces:
      cloudify.interfaces.lifecycle:
        create: cloudinit.cloudify_cloudinit.tasks.update
        configure: cloudinit.cloudify_cloudinit.tasks.update
        start: cloudinit.cloudify_cloudinit.tasks.update
        stop: cloudinit.cloudify_cloudinit.tasks.update
        delete: cloudinit.cloudify_cloudinit.tasks.delete
