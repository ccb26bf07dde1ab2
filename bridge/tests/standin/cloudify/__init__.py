"""Stands in for cloudify-common, which neither Debian nor conda-forge has."""

ctx = None
