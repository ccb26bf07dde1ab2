# Inputs of stack.yaml that replace, stop, patch, add and remove.
certificate: second.crt
certificate_key: second.key
tarball: second.tar.gz
machine_type: e2-medium
boot_image: debian-cloud/debian-13
release: two
number: 30
rules:
  - { allowed: { tcp: [8080] }, sources: [10.0.0.0/8] }
only_before: 0
only_after: 1
