"""The running operation: ctx, and its inputs as ctx_parameters."""

from __future__ import annotations

import atexit

from cloudify.channel import call
from cloudify.context import Context, Record

_snapshot = call()
ctx = Context(_snapshot)
ctx_parameters = Record(_snapshot["operation"]["inputs"])

# For a script that imports this package without being started by launch.py.
atexit.register(ctx.save)
