"""Names that are loaded when first used, so that the core needs no pandas (SPEC 1)."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any


def lazy(namespace: dict[str, Any], homes: Mapping[str, str]) -> tuple[Callable, Callable]:
    """Return a package's ``__getattr__`` and ``__dir__``.

    ``homes`` has the module that defines each name. Any other public name is a submodule.
    """
    package = namespace["__name__"]

    def load(name: str) -> Any:
        if name not in namespace["__all__"]:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        if name not in homes:
            return import_module(f"{package}.{name}")
        return getattr(import_module(f"{package}.{homes[name]}"), name)

    return load, lambda: sorted({*namespace, *namespace["__all__"]})
