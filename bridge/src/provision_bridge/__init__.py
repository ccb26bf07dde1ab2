"""Lets Cloudify's engine drive provision-plugin-gcp, as docs/protocol.md describes."""
