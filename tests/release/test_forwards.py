"""Old names are for users' programs. Our own code, outside this folder, uses the new ones."""

import ast
from importlib import import_module
from importlib.util import resolve_name

import pytest

from tests.release.page import ROOT

PACKAGED = ("engine", "services")
OTHERS = ("tests", "bench", "examples", "deploy")


@pytest.fixture(scope="module")
def sources():
    """Each Python file, with its module's name and its syntax tree."""
    found = {}
    for folder in (*PACKAGED, *OTHERS):
        for file in (ROOT / folder).rglob("*.py"):
            parts = file.relative_to(ROOT / folder if folder in PACKAGED else ROOT).with_suffix("").parts
            if "node_modules" not in parts and parts[:2] != ("tests", "release"):
                found[file.relative_to(ROOT)] = ".".join(parts), ast.parse(file.read_bytes())
    return found


def test_nothing_imports_by_an_old_name(sources):
    old = {name for module, tree in sources.values() for name in old_names(module, tree)}
    uses = [
        f"{file}:{line} imports {name}"
        for file, (module, tree) in sources.items()
        for line, name in imports(module, tree)
        if name in old
    ]
    assert not uses, "\n".join(uses)


def old_names(module, tree):
    """The names that a module forwards, and its own if it holds nothing else."""
    module = module.removesuffix(".__init__")
    assigned = [ast.unparse(each.targets[0]) for each in tree.body if isinstance(each, ast.Assign)]
    if "__getattr__" not in assigned:
        return
    forward = import_module(module).__getattr__
    for name in forward("__all__"):
        forward(name)  # raises if it leads nowhere
        yield f"{module}.{name}"
    statements = [each for each in tree.body if not isinstance(each, ast.Expr) and not is_plumbing(each)]
    if len(statements) == 1 and not hasattr(import_module(module), "__path__"):
        yield module


def is_plumbing(statement):
    return isinstance(statement, ast.ImportFrom) and statement.module == "facedown.renamed"


def imports(module, tree):
    """Each dotted name that is imported, or read from an imported module, with its line."""
    bound = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            bound |= {each.asname: each.name for each in node.names}
            yield from ((node.lineno, each.name) for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            names = {each.asname or each.name: f"{source}.{each.name}" for each in node.names}
            bound |= names
            yield from ((node.lineno, name) for name in (source, *names.values()))
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id in bound:
            yield node.lineno, f"{bound[node.value.id]}.{node.attr}"
