"""Lists what a release offers in Python, and finds what later code has broken of it.

A path is "module:name" or "module:Class.member". Paths are resolved by importing them, as a program would,
so forwards and renamed attributes count. griffe adds what only the source shows: which names a module
defines, and which attributes a class gives its instances.
"""

import inspect
from functools import cache
from importlib import import_module
from inspect import Parameter
from pathlib import Path
from pkgutil import resolve_name

import griffe
from calls import answer

BY_POSITION = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
BY_NAME = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
REQUIRED = "required"
NOT_FOR_CALLERS = {"__init__", "__post_init__", "__slots__"}  # a constructor is checked as its class
INSTANCE_ATTRIBUTE = object()


def describe(offered):
    """Each path that these modules and names stand for, with its shape."""
    paths = []
    for module, names in offered.items():
        for name in names or _public_names(module):
            paths.append(path := f"{module}:{name}")
            if "." not in name and inspect.isclass(found := _resolve(path)):
                paths += [f"{path}.{member}" for member in sorted(_members(found)) if _is_public(member)]
    things = {path: _resolve(path) for path in paths}
    return {path: _shape(thing, things) for path, thing in things.items()}


def breaks(described):
    """A sentence for each way in which this code no longer fits what `describe` gave."""
    found = []
    for path, old in described.items():
        try:
            thing = _resolve(path)
        except (ImportError, AttributeError):
            found.append(f"{path} is gone")
        else:
            found += (f"{path} {change}" for change in _changes(path, old, thing))
    return found


# Finding names


@cache
def _source(module):
    """The module as griffe reads it, without running it."""
    file = Path(import_module(module).__file__)
    return griffe.visit(module, file, file.read_text())


def _public_names(module):
    defined = (name for name, member in _source(module).members.items() if not member.is_alias)
    return getattr(import_module(module), "__all__", [name for name in defined if not name.startswith("_")])


def _is_public(member):
    return not member.startswith("_") or (member.endswith("__") and member not in NOT_FOR_CALLERS)


@cache
def _members(cls):
    """What the class and its bases declare, apart from bases that are a library's."""
    own = (base for base in cls.__mro__ if base.__module__.startswith("facedown."))
    return {name for base in own for name in _source(base.__module__)[base.__qualname__].members}


def _resolve(path):
    owner, _, member = path.rpartition(".")
    if ":" not in owner:
        return resolve_name(path)
    cls = resolve_name(owner)
    return getattr(cls, member, INSTANCE_ATTRIBUTE) if member in _members(cls) else getattr(cls, member)


# Shapes


def _shape(thing, offered):
    if inspect.isclass(thing):
        return {
            "parameters": _parameters(thing),
            "bases": [path for path, each in offered.items() if _is_base(each, thing)]
            + _library_bases(thing),
            "to_define": _to_define(thing),
            "tuple_length": len(getattr(thing, "_fields", ())),
        }
    if callable(thing) and inspect.isroutine(thing):  # a cached property passes for a routine
        return {"parameters": _parameters(thing), "awaited": inspect.iscoroutinefunction(thing)}
    return {}


def _is_base(base, cls):
    return base is not cls and any(base is each for each in cls.__mro__)


def _library_bases(cls):
    bases = (base for base in cls.__mro__[1:] if base.__module__ in ("builtins", "pydantic.main"))
    return [f"{base.__module__}:{base.__qualname__}" for base in bases]


def _to_define(cls):
    """The members that a user's subclass, or implementation of a protocol, must have."""
    if any(base.__name__ == "Protocol" for base in cls.__bases__):
        return sorted(_members(cls))
    return sorted(getattr(cls, "__abstractmethods__", ()))


def _parameters(thing):
    try:
        parameters = inspect.signature(thing).parameters.values()
    except (ValueError, TypeError):  # a constructor that is built in, such as an exception's
        return None
    return [(each.name, each.kind, _default(each)) for each in parameters if not each.name.startswith("_")]


def _default(parameter):
    if parameter.default is Parameter.empty:
        return "" if parameter.kind in VARIADIC else REQUIRED
    is_plain = isinstance(parameter.default, int | float | str | bytes | tuple | list | dict | Path | None)
    if not is_plain:
        return "an object"  # whose text would change with its address, or with a new field
    return repr(parameter.default)


# Comparing


def _changes(path, old, thing):
    module, _, name = path.partition(":")
    if "." not in name and name not in getattr(import_module(module), "__all__", [name]):
        yield "is left out of __all__, so `import *` misses it"
    new = _shape(thing, {})
    if not old:
        return
    if not callable(thing) or ("bases" in old and "bases" not in new):
        yield f"is no longer a {'class' if 'bases' in old else 'function'}"
        return
    if "bases" in old:
        yield from _class_changes(old, new, thing)
    elif old["awaited"] != new.get("awaited", False):
        yield "is no longer async" if old["awaited"] else "has become async"
    if old["parameters"] is not None:
        yield from _parameter_changes(old["parameters"], _parameters(thing) or [], _renamed_parameters(thing))


def _class_changes(old, new, cls):
    for base in old["bases"]:
        try:
            if not _is_base(_resolve(base), cls):
                yield f"no longer derives from {base}"
        except (ImportError, AttributeError):
            continue  # reported under its own path
    for member in sorted(set(new["to_define"]) - set(old["to_define"])):
        yield f"makes its subclasses define {member}"
    if old["tuple_length"] not in (0, new["tuple_length"]):
        yield f"unpacks to {new['tuple_length']} values, not {old['tuple_length']}"


def _renamed_parameters(thing):
    """From released names to today's, as `@renamed_parameters` notes them."""
    functions = (thing.__init__, thing.__new__, thing) if inspect.isclass(thing) else (thing,)
    return {old: new for each in functions for old, new in getattr(each, "renamed_parameters", {}).items()}


def _parameter_changes(old, new, renamed):
    places = {name: place for place, (name, _, _) in enumerate(new)}
    kept = set()
    for place, (name, kind, default) in enumerate(old):
        if kind in VARIADIC:
            if kind not in (each for _, each, _ in new):
                yield f"no longer takes {'*' if kind == Parameter.VAR_POSITIONAL else '**'}{name}"
            continue
        is_named = kind in BY_NAME and name not in ("self", "cls")
        now = places.get(renamed.get(name, name), len(new)) if is_named else place
        if now >= len(new):
            yield f"has lost the parameter {name}"
            continue
        kept.add(now)
        _, new_kind, new_default = new[now]
        if kind in BY_POSITION and (now != place or new_kind not in BY_POSITION):
            yield f"no longer takes {name} in position {place + 1}"
        if is_named and new_kind not in BY_NAME:
            yield f"no longer takes {name} by name"
        if default not in (REQUIRED, new_default):
            yield f"has changed the default of {name} from {default} to {new_default}"
    for place, (name, _, default) in enumerate(new):
        if default == REQUIRED and place not in kept:
            yield f"has the new required parameter {name}"


if __name__ == "__main__":
    answer(globals())
