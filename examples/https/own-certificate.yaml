# Inputs that serve a certificate of your own, from two files beside the blueprint.
# Keep tls.key out of version control.
managed_domains: []
certificate: { type: file, data: tls.crt }
private_key: { type: file, data: tls.key }
