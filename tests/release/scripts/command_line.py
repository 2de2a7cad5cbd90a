"""Lists an install's commands, flags and settings, as facts that a later release must keep true."""

import os
import sys
from importlib.metadata import entry_points
from unittest import mock

import typer
from calls import answer
from pydantic import SecretStr, ValidationError

from facedown.settings import Settings

SAMPLES = ("0", "7", "2.5", "100000", "true", "text", "https://a.example,https://b.example", __file__)


def commands():
    """Each command, with what may be given to it and what must be."""
    found = {"facedown": _usage(_loaded())}
    for name in _loaded().commands:
        found |= dict(_walk(f"facedown {name}", _loaded(name).commands[name]))
    return found


def _loaded(*words):
    """What the installed `facedown` would run for these words. It loads only the command that they name."""
    main = entry_points(group="console_scripts")["facedown"].load()
    with mock.patch.object(typer.Typer, "__call__", autospec=True) as run:
        sys.argv = ["facedown", *words]
        main()
    return typer.main.get_command(run.call_args.args[0])


def _walk(name, command):
    yield name, _usage(command)
    for word, each in getattr(command, "commands", {}).items():
        yield from _walk(f"{name} {word}", each)


def _usage(command):
    facts, required = [], []
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        names = [f"argument {arguments.index(each) + 1}"] if each in arguments else each.opts
        facts += [f"{name} {fact}" for name in names for fact in _facts(each)]
        facts += [f"{name} exists" for name in each.secondary_opts]
        required += [names] * each.required
    if hasattr(command, "commands") and command.invoke_without_command:
        facts.append("runs without a subcommand")
    return {"facts": facts, "required": required}


def _facts(parameter):
    yield "takes no value" if getattr(parameter, "is_flag", False) else "takes a value"
    if parameter.multiple or parameter.nargs == -1:
        yield "may be repeated"
    if parameter.default is not None:
        yield f"defaults to {parameter.default!r}"
    variables = parameter.envvar or []
    yield from (f"reads {each}" for each in ([variables] if isinstance(variables, str) else variables))
    yield from (f"accepts {each}" for each in parameter.type_descriptor.choices or ())


def setting_names():
    return list(Settings.model_fields)


def settings(names):
    """What each setting is without its variable, and with each sample value that it accepts."""
    facts = []
    for name in names:
        for variables in [{}, *({f"FACEDOWN_{name.upper()}": sample} for sample in SAMPLES)]:
            with mock.patch.dict(os.environ, variables):
                try:
                    value = getattr(Settings(), name)
                except (ValidationError, AttributeError):
                    continue
            shown = value.get_secret_value() if isinstance(value, SecretStr) else value
            facts.append(f"{name} is {shown!r} with {variables or 'no variable'}")
    return facts


if __name__ == "__main__":
    answer(globals())
