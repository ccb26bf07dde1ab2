# Fabric has no types: map fabric.fabric_plugin.tasks.run_commands or
# fabric.fabric_plugin.tasks.run_script onto any operation.
plugins:
  fabric:
    executor: central_deployment_agent
    package_name: cloudify-fabric-plugin
    package_version: '2.0.27'
