version: 2

project_name: gcp-provision

builds:
  - &build
    id: provision
    binary: provision
    main: ./cmd/provision
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags:
      - -s -w -X github.com/gcp-provision/gcp-provision/internal/cli.release={{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: provision-plugin-gcp
    binary: provision-plugin-gcp
    main: ./cmd/provision-plugin-gcp

archives:
  - name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE*
      - README*
      - plugin.yaml
      - docs
      - bridge/README.md
      - bridge/pyproject.toml
      - bridge/plugin*.yaml
      - bridge/src/*/*.py
      - bridge/src/*/*.pyi
      - bridge/src/*/py.typed

checksum:
  name_template: checksums.txt
  algorithm: sha256

release:
  github: {owner: gcp-provision, name: gcp-provision}
  prerelease: auto
