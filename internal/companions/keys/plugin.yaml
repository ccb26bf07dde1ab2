plugins:
  keys:
    executor: central_deployment_agent
    package_name: cloudify-utilities-plugin
    package_version: '2.0.7'

data_types:
  cloudify.datatypes.key:
    properties:
      key_name:
        description: Stem of the secrets NAME_private and NAME_public. Without it the stem is DEPLOYMENT-INSTANCE.
        type: string
        required: false
      algorithm:
        description: Must be RSA.
        type: string
        default: RSA
      bits:
        description: Size of the modulus, from 1024 to 16384.
        type: integer
        default: 2048
      openssh_format:
        description: Must be true; the public half is always an authorized_keys line.
        type: boolean
        default: true
      private_key_path:
        description: A file to write the private half to. It must not exist yet.
        type: string
        required: false
      public_key_path:
        description: A file to write the public half to. An existing file is left as it is.
        type: string
        required: false
      comment:
        description: Has no effect.
        type: string
        required: false
      passphrase:
        description: Has no effect; the private half is not encrypted.
        type: string
        required: false
      unvalidated:
        description: Has no effect.
        required: false

node_types:
  cloudify.nodes.keys.RSAKey:
    derived_from: cloudify.nodes.Root
    description: An RSA key pair for SSH, generated on this machine.
    properties:
      resource_config:
        description: The size of the key and where its halves go.
        type: cloudify.datatypes.key
      use_secret_store:
        description: Keep both halves as secrets of the deployment, for get_secret.
        type: boolean
        default: true
      use_secrets_if_exist:
        description: Take the pair from those secrets when both are already set.
        type: boolean
        default: false
      key_name:
        description: Has no effect; use resource_config.key_name.
        type: string
        required: false
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: keys.cloudify_ssh_key.operations.create
          inputs:
            store_public_key_material:
              description: Set the runtime property public_key_export.
              type: boolean
              default: true
            store_private_key_material:
              description: Set the runtime property private_key_export, which is sealed in the state.
              type: boolean
              default: false
        delete:
          implementation: keys.cloudify_ssh_key.operations.delete

  cloudify.keys.nodes.RSAKey:
    derived_from: cloudify.nodes.keys.RSAKey
    description: The older name of cloudify.nodes.keys.RSAKey.
