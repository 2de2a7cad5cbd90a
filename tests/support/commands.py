"""The offline commands in this process: starting one costs more than most of them do."""

from importlib import import_module

import typer
from typer.testing import CliRunner


def facedown(name, *arguments):
    app = typer.Typer()
    app.command()(import_module(f"facedown.cli.{name}").command)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def saved(folder, name, content):
    (file := folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return file
