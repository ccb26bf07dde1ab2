"""The names by which blueprints know the plugin's tasks, such as cloudify_gcp.dns.record.create.

Only the plugin knows which tasks there are. So every module below this package exists, and every
function in one is the bridge's single operation, which passes on the name that it was called by.
"""

import sys
from collections.abc import Callable
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from provision_bridge.operation import run


class _Tasks(ModuleType):
    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        return run


class _Finder(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name.startswith(__name__ + ".") else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Tasks(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


# First, so that files which the original plugin left behind are never run.
sys.meta_path.insert(0, _Finder())
