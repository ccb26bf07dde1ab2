version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  settings:
    depguard:
      rules:
        cloud-neutral:
          files: ["**/internal/blueprint/**", "**/internal/engine/**", "**/internal/state/**", "**/internal/companions/**", "**/plugin/**"]
          deny:
            - {pkg: github.com/gcp-provision/gcp-provision/nodes, desc: this package knows no cloud}
            - {pkg: github.com/gcp-provision/gcp-provision/relationships, desc: this package knows no cloud}
            - {pkg: github.com/gcp-provision/gcp-provision/internal/gce, desc: this package knows no cloud}
            - {pkg: github.com/gcp-provision/gcp-provision/internal/clouddns, desc: this package knows no cloud}
            - {pkg: github.com/gcp-provision/gcp-provision/internal/importer, desc: this package knows no cloud}
            - {pkg: github.com/gcp-provision/gcp-provision/gcp, desc: this package knows no cloud}
            - {pkg: github.com/gcp-provision/gcp-provision/internal/lifecycle$, desc: only its inputs and fields are shared}
            - {pkg: github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation, desc: only the GCP plugin may use it}
        api-neutral-lifecycle:
          files: ["**/internal/lifecycle/**", "!$test"]
          deny:
            - {pkg: github.com/gcp-provision/gcp-provision/nodes, desc: the lifecycle names no API's fields}
            - {pkg: github.com/gcp-provision/gcp-provision/relationships, desc: the lifecycle names no API's fields}
            - {pkg: github.com/gcp-provision/gcp-provision/internal/gce, desc: the lifecycle names no API's fields}
            - {pkg: github.com/gcp-provision/gcp-provision/internal/clouddns, desc: the lifecycle names no API's fields}
            - {pkg: github.com/gcp-provision/gcp-provision/internal/importer, desc: the lifecycle names no API's fields}
            - {pkg: google.golang.org/api, desc: the lifecycle names no API's fields}
        plain-fields:
          files: ["**/internal/lifecycle/fields/**", "**/internal/lifecycle/inputs/**"]
          deny:
            - {pkg: github.com/gcp-provision/gcp-provision/gcp, desc: the companions share this package}
        independent-sandbox:
          files: ["**/internal/sandbox/**"]
          deny:
            - {pkg: github.com/gcp-provision/gcp-provision/nodes, desc: the sandbox would share the plugin's mistakes}
            - {pkg: github.com/gcp-provision/gcp-provision/relationships, desc: the sandbox would share the plugin's mistakes}
            - {pkg: github.com/gcp-provision/gcp-provision/internal/gce, desc: the sandbox would share the plugin's mistakes}
            - {pkg: github.com/gcp-provision/gcp-provision/internal/clouddns, desc: the sandbox would share the plugin's mistakes}
            - {pkg: github.com/gcp-provision/gcp-provision/internal/importer, desc: the sandbox would share the plugin's mistakes}
            - {pkg: github.com/gcp-provision/gcp-provision/gcp, desc: the sandbox would share the plugin's mistakes}
            - {pkg: github.com/gcp-provision/gcp-provision/internal/lifecycle, desc: the sandbox would share the plugin's mistakes}
        headless:
          files: ["**/internal/workspace/**", "**/internal/engine/**"]
          deny:
            - {pkg: github.com/gcp-provision/gcp-provision/internal/cli, desc: a deployment is driven without the command line}
            - {pkg: github.com/spf13, desc: a deployment is driven without the command line}
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print(|f|ln)|print|println)$
          msg: print only in internal/cli, through its writers
  exclusions:
    generated: strict
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt
    - goimports
