"""Writes docs/api-reference.md from the comments in proto/: python -m tests.examples.api_reference"""

import subprocess
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile

from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field
from google.protobuf.descriptor_pb2 import FileDescriptorSet

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs/api-reference.md"
PACKAGE = ".facedown.v1."
FIRST = ("table_service", "table", "prompt", "games")

HEAD = """# API reference

The package `facedown.v1`, from the comments in [proto/](../proto/facedown/v1). Start with
[the guide](api.md). This page is generated: change the comments, then run
`.venv/bin/python -m tests.examples.api_reference`.
"""


def reference():
    files = compiled()
    contents = "\n".join(f"- [{name}.proto](#{name}proto)" for name in files)
    parts = [HEAD, contents + "\n"]
    for name, file in files.items():
        parts += [f"## {name}.proto\n", *sections(file)]
    return "\n".join(parts)


def compiled():
    names = [*FIRST, *sorted({file.stem for file in ROOT.glob("proto/facedown/v1/*.proto")} - set(FIRST))]
    with NamedTemporaryFile() as output:
        protoc = [sys.executable, "-m", "grpc_tools.protoc", "-Iproto", "--include_source_info"]
        sources = [f"facedown/v1/{name}.proto" for name in names]
        subprocess.run([*protoc, f"-o{output.name}", *sources], cwd=ROOT, check=True)
        files = {Path(file.name).stem: file for file in FileDescriptorSet.FromString(output.read()).file}
    return {name: files[name] for name in names}


def sections(file):
    """A comment is found by its path: field numbers and indexes, from the file's descriptor down."""
    comments = {tuple(place.path): place.leading_comments for place in file.source_code_info.location}
    for kind, members, columns, cells in (
        ("service", "method", ("RPC", "Request", "Response"), rpc_cells),
        ("message_type", "field", ("Field", "Type"), field_cells),
        ("enum_type", "value", ("Value", "Number"), value_cells),
    ):
        for path, item in numbered(file, kind):
            yield f"### {item.name}\n"
            yield "\n".join(line.strip() for line in comments[path].splitlines()) + "\n"
            rows = [
                (*cells(item, member), " ".join(comments[path + step].split()).replace("|", r"\|"))
                for step, member in numbered(item, members)
            ]
            if rows:
                yield table((*columns, "Description"), rows)


def numbered(parent, field):
    number = parent.DESCRIPTOR.fields_by_name[field].number
    return [((number, index), child) for index, child in enumerate(getattr(parent, field))]


def table(columns, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in [columns, ["---"] * len(columns), *rows])


def rpc_cells(_, rpc):
    request = "stream " * rpc.client_streaming + link(rpc.input_type)
    return f"`{rpc.name}`", request, "stream " * rpc.server_streaming + link(rpc.output_type)


def value_cells(_, value):
    return f"`{value.name}`", str(value.number)


def field_cells(message, field):
    maps = {
        f"{PACKAGE}{message.name}.{each.name}": each for each in message.nested_type if each.options.map_entry
    }
    kind = type_of(field)
    if entry := maps.get(field.type_name):
        kind = "map of {} to {}".format(*map(type_of, entry.field))
    elif field.label == Field.LABEL_REPEATED:
        kind = f"repeated {kind}"
    elif field.proto3_optional:
        kind = f"optional {kind}"
    elif field.HasField("oneof_index"):
        kind = f"{kind}, in oneof `{message.oneof_decl[field.oneof_index].name}`"
    return f"`{field.name}`", kind


def type_of(field):
    return (
        link(field.type_name)
        if field.type_name
        else Field.Type.Name(field.type).removeprefix("TYPE_").lower()
    )


def link(full_name):
    name = full_name.removeprefix(PACKAGE)
    return full_name[1:] if name == full_name else f"[{name}](#{name.lower()})"


if __name__ == "__main__":
    PAGE.write_text(reference())
