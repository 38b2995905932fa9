"""Writes small meshes in each of Gmsh's formats, and says what program_gmsh should report."""
import math
import struct
from dataclasses import dataclass, field

from launch import summary

FORMATS = ["2.2 0 8", "2.2 1 8", "4.1 0 8", "4.1 1 8", "4.1 1 4"]


@dataclass
class Block:
    dimension: int
    kind: int
    elements: list
    groups: tuple = ()


@dataclass
class Mesh:
    nodes: dict
    blocks: list
    names: dict = field(default_factory=dict)


def strip(length):
    """Two rows of nodes with gaps in their tags; a triangle block is in two groups."""
    nodes = {3 * n + 1: (n // 2 * 0.125, n % 2 - 0.5, 0.25) for n in range(2 * length + 2)}
    quads = [(6 * i + 1, 6 * i + 7, 6 * i + 10, 6 * i + 4) for i in range(1, length)]
    return Mesh(nodes,
                [Block(0, 15, [(1,)], (7,)), Block(1, 1, [(1, 4)], (1,)),
                 Block(2, 2, [(1, 7, 10), (1, 10, 4)], (1, 2)), Block(2, 3, quads, (1,))],
                {(1, 1): "left end", (2, 1): "plate", (2, 2): "Öl"})


def encode(mesh, form, byte_order="="):
    version, binary, size = form.split()
    binary = binary == "1"
    codes = {"i": "i", "d": "d", "s": "Q" if size == "8" else "I"}

    def record(kinds, *values):
        if binary:
            return struct.pack(byte_order + "".join(codes[kind] for kind in kinds), *values)
        return " ".join(map(str, values)).encode() + b"\n"

    def section(name, parts, text=not binary):
        return b"$%s\n%s%s$End%s\n" % (name, b"".join(parts), b"" if text else b"\n", name)

    names = [f'{d} {tag} "{name}"\n'.encode() for (d, tag), name in mesh.names.items()]
    body = version_2(mesh, record, binary) if version == "2.2" else version_4(mesh, record)
    return b"".join([
        section(b"MeshFormat", [form.encode(), b"\n", record("i", 1) * binary]),
        section(b"PhysicalNames", [b"%d\n" % len(names), *names], text=True),
        *(section(name, parts) for name, parts in body)])


def version_2(mesh, record, binary):
    yield b"Nodes", [b"%d\n" % len(mesh.nodes),
                     *(record("iddd", tag, *x) for tag, x in mesh.nodes.items())]
    rows = []
    for block in mesh.blocks:
        for nodes in block.elements:
            for group in block.groups or (0,):
                tag = len(rows) + 1
                head = (block.kind, 1, 2, tag) if binary else (tag, block.kind, 2)
                rows.append(record("i" * (len(head) + 2 + len(nodes)), *head, group, 1, *nodes))
    yield b"Elements", [b"%d\n" % len(rows), *rows]


def version_4(mesh, record):
    rows = [record("ssss", *(sum(b.dimension == d for b in mesh.blocks) for d in range(4)))]
    for entity, block in enumerate(mesh.blocks, 1):
        box, bounds = ([0.0] * 6, [0]) if block.dimension else ([0.0] * 3, [])
        kinds = "i" + "d" * len(box) + "s" + "i" * len(block.groups) + "s" * len(bounds)
        rows.append(record(kinds, entity, *box, len(block.groups), *block.groups, *bounds))
    yield b"Entities", rows
    count = len(mesh.nodes)
    yield b"Nodes", [record("ssss", 1, count, min(mesh.nodes), max(mesh.nodes)),
                     record("iiis", mesh.blocks[-1].dimension, len(mesh.blocks), 0, count),
                     *(record("s", tag) for tag in mesh.nodes),
                     *(record("ddd", *x) for x in mesh.nodes.values())]
    count = sum(len(block.elements) for block in mesh.blocks)
    rows, tags = [record("ssss", len(mesh.blocks), count, 1, count)], iter(range(1, count + 1))
    for entity, block in enumerate(mesh.blocks, 1):
        rows.append(record("iiis", block.dimension, entity, block.kind, len(block.elements)))
        rows += [record("s" * (1 + len(nodes)), next(tags), *nodes) for nodes in block.elements]
    yield b"Elements", rows


def expected(mesh):
    def weigh(blocks):
        return sum(k * tag for block in blocks for nodes in block.elements
                   for k, tag in enumerate(nodes, 1))

    dimension = max(block.dimension for block in mesh.blocks)
    cells = [block for block in mesh.blocks if block.dimension == dimension]
    result = {"dimension": dimension, "cells": sum(len(block.elements) for block in cells),
              "nodes": len(mesh.nodes), "cell_sum": weigh(cells),
              "node_sum": math.fsum(t * (x + 2 * y + 4 * z) for t, (x, y, z) in mesh.nodes.items())}
    for d, tag in {(block.dimension, abs(tag)) for block in mesh.blocks for tag in block.groups}:
        result[f"group {d} {tag} {mesh.names.get((d, tag), tag)}"] = weigh(
            b for b in mesh.blocks if b.dimension == d and tag in map(abs, b.groups))
    return result


def read(path, *options, **layout):
    """What program_gmsh reports of the mesh as a whole."""
    return {key: value for key, value in summary("program_gmsh", path, *options, **layout).items()
            if key not in ("ranks", "threads", "seconds", "digest", "shape")}
