"""Keeps a released name working after it has moved or changed. Our own code uses only the new names."""

from collections.abc import Callable, Mapping
from functools import wraps
from pkgutil import resolve_name
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")


def forwards(module: str, moved: Mapping[str, str]) -> Callable[[str], Any]:
    """A `__getattr__` for a module whose names have moved, each to "package.module:name".

    A name is imported when it is used, so a forward may point to a higher layer.
    """

    def forward(name: str) -> Any:
        if name == "__all__":
            return list(moved)
        if name not in moved:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return resolve_name(moved[name])

    return forward


def renamed_attribute(new: str) -> Any:
    """Assign it to an attribute's released name, in the body of its class."""
    return property(lambda self: getattr(self, new), lambda self, value: setattr(self, new, value))


def renamed_parameters(**new_names: str) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Lets callers pass a parameter by its released name: `@renamed_parameters(old="new")`."""

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        @wraps(function)
        def call(*args: Any, **kwargs: Any) -> R:
            if kwargs:
                kwargs = {new_names.get(name, name): value for name, value in kwargs.items()}
            return function(*args, **kwargs)

        call.renamed_parameters = new_names  # type: ignore[attr-defined]
        return call

    return decorate
