# The base types declare this plugin too, so a blueprint need not import it.
plugins:
  script:
    executor: host_agent
    install: false
    package_name: cloudify-script-plugin
