"""The part of Cloudify's Python API that scripts use."""

from cloudify.state import ctx

__all__ = ["ctx"]
