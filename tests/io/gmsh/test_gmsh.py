"""The Gmsh reader gives back what was written, in any format, and names what it refuses."""
import gzip
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from launch import refusal, run, summary
from msh import FORMATS, Block, Mesh, encode, expected, read, strip

SMALL = strip(3)
V2, V2_BINARY, V4, V4_BINARY, _ = (encode(SMALL, form) for form in FORMATS)


def save(data):
    Path("a.msh").write_bytes(data)
    return "a.msh"


def edit(data, old, new):
    assert old in data
    return data.replace(old, new, 1)


@pytest.mark.parametrize("form, ranks, threads", zip(FORMATS, [2, 3, 3, 7, 1], [1, 2, 1, 1, 3]))
def test_a_mesh_of_many_batches_arrives_whole(form, ranks, threads):
    mesh = strip(60000 if form.startswith("4") else 35000)
    assert read(save(encode(mesh, form)), ranks=ranks, threads=threads) == expected(mesh)


def test_a_mesh_with_fewer_cells_than_ranks_is_read_and_partitioned():
    assert read(save(V4), "--partition", ranks=7) == expected(SMALL)


def test_each_element_type_has_the_shape_that_the_gmsh_manual_gives():
    manual = ("line2 tri3 quad4 tet4 hex8 prism6 pyramid5 line3 tri6 quad9 tet10 hex27 prism18 "
              "pyramid14 point1 quad8 hex20 prism15 pyramid13")
    for kind, shape in enumerate(manual.split(), 1):
        if shape != "point1":
            tags = range(1, 1 + int(re.sub(r"\D", "", shape)))
            mesh = Mesh({t: (t, t * t, t % 5) for t in tags}, [Block(0, kind, [tuple(tags)])])
            assert summary("program_gmsh", save(encode(mesh, "2.2 0 8")))["shape"] == shape


NAMES = re.search(rb"\$PhysicalNames.*\$EndPhysicalNames\n", V2, re.S)[0]
SAME = {
    "windows": b"\xef\xbb\xbf" + V4.replace(b"\n", b"\r\n"),
    "CR alone": V4.replace(b"\n", b"\r"),
    "UTF-16": ("$Comments\n" + "é𝑥" * 30000 + "\n$EndComments\n" + V2.decode()).encode("utf-16"),
    "big-endian UTF-16": ("\ufeff" + V4.decode()).replace("\n", "\r").encode("utf-16-be"),
    **{f"big-endian {form}": encode(SMALL, form, ">") for form in FORMATS if " 1 " in form},
    "blanks": V2.replace(b"\n", b" \t\n\n  ").replace(b" 0.25", b"\t +2.5E-1"),
    "no last line end": V4.rstrip(),
    "letter case": V2.replace(b"Nodes", b"NODES"),
    "comments first": b"$Comments\n$Nodes\n" + b"x" * 300000 + b"\n$EndComments\n" + V2,
    "text between sections": edit(V4, b"$Nodes", b"made by me\n$Nodes"),
    "binary section": edit(V4_BINARY, b"$Nodes",
                           b"$Data\n" + bytes(range(256)) + b"$EndData\n$Nodes"),
    "names last": edit(V2, NAMES, b"") + NAMES,
    "tags on one line": edit(V4, b"\n1\n4\n7\n", b"\n1 4 7\n"),
    "negative group in 2": edit(V2, b"2 1 2 1 1 1 4", b"2 1 2 -1 1 1 4"),
    "negative group in 4": edit(V4, b" 2 1 2 0\n", b" 2 -1 2 0\n"),
}


@pytest.mark.parametrize("variant", SAME)
def test_another_spelling_of_a_file_gives_the_same_mesh(variant):
    assert read(save(SAME[variant])) == expected(SMALL)


def test_a_name_that_is_not_utf8_is_escaped():
    assert "group 2 2 \\xd6l" in read(save(edit(V4, "Ö".encode(), "Ö".encode("latin-1"))))


def test_a_name_without_a_dimension_as_in_version_2_0_serves_every_dimension():
    names = b'$PhysicalNames\n1\n1 "one"\n$EndPhysicalNames\n'
    mesh = Mesh(SMALL.nodes, SMALL.blocks, {(1, 1): "one", (2, 1): "one"})
    assert read(save(edit(edit(V2, NAMES, names), b"2.2", b"2.0"))) == expected(mesh)


def test_a_size_of_four_bytes_has_no_sign():
    tags = (1, 2, 2**32 - 1)
    mesh = Mesh(dict(zip(tags, [(0, 0, 0), (1, 0, 0), (0, 1, 0)])), [Block(2, 2, [tags])])
    assert read(save(encode(mesh, "4.1 1 4"))) == expected(mesh)


def test_a_group_without_elements_is_left_out_with_a_warning():
    path = save(edit(V4, b'3\n1 1 "', b'4\n1 9 "ghost"\n1 1 "'))
    assert read(path) == expected(SMALL)
    assert '"ghost", a group with no elements' in run("program_gmsh", path).stderr


def test_numbers_are_read_alike_where_the_decimal_sign_is_a_comma(tmp_path):
    Path("comma.def").write_text('LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\n'
                                 "END LC_NUMERIC\n")
    Path("ascii.map").write_text("<escape_char> /\nCHARMAP\n<U0000>..<U007F> /x00\nEND CHARMAP\n")
    subprocess.run(["localedef", "-c", "-i", "comma.def", "-f", "./ascii.map", "./comma"],
                   capture_output=True)
    assert read(save(V4), "--locale", "comma", env={"LOCPATH": str(tmp_path)}) == expected(SMALL)


@pytest.mark.parametrize("data", [V2, V4_BINARY], ids=["text", "binary"])
def test_a_packed_mesh_is_read(data):
    assert read(save(gzip.compress(data))) == read(save(data))


BAD = {
    "a.msh: is empty": b"",
    "a.msh: is damaged or cut short": gzip.compress(V4)[:-20],
    "a.msh: cannot be decoded as UTF-16": V4.decode().encode("utf-16")[:-1],
    "a.msh:2: this binary file has had its line ends": V4_BINARY.replace(b"\n", b"\r\n"),
    "a.msh:1: this is not a Gmsh mesh": b"Point(1) = {0, 0, 0};\n",
    "a.msh:1: MSH version 1 is not": b"$NOD\n1\n1 0 0 0\n$ENDNOD\n",
    "a.msh:2: MSH version 3 is not": edit(V4, b"4.1", b"3"),
    "a.msh:2: MSH version 4 is not": edit(V4_BINARY, b"4.1", b"4.0"),
    "a.msh: byte 24: the file claims to be binary": edit(V4_BINARY, b"\1\0\0\0", b"\0\0\1\0"),
    "a.msh:2: a data size of 4": edit(V2_BINARY, b"2.2 1 8", b"2.2 1 4"),
    "a.msh:1: $Nodes comes before $MeshFormat": V2[V2.index(b"$Nodes"):],
    "a.msh:24: element type 26 is of third": edit(V2, b"\n2 1 2 1", b"\n2 26 2 1"),
    "a.msh:24: element type 999 is unknown": edit(V2, b"\n2 1 2 1", b"\n2 999 2 1"),
    "a.msh:11: 8000000000000000000 nodes cannot fit":
        edit(V2, b"\n8\n", b"\n8" + b"0" * 18 + b"\n"),
    "a.msh:11: expected the number of nodes": edit(V2, b"\n8\n", b"\n8" + b"0" * 30 + b"\n"),
    "a.msh:19: expected $EndNodes, but found \"22\"": edit(V2, b"\n8\n", b"\n7\n"),
    "a.msh:20: expected a node tag, but found \"$EndNodes\"": edit(V2, b"\n8\n", b"\n9\n"),
    "a.msh:18: 9 nodes are announced, but the blocks hold 8": edit(V4, b"1 8 1 22", b"1 9 1 22"),
    "a.msh:12: expected a coordinate, but found \"-0,5\"; write decimals with a point":
        edit(V2, b"-0.5", b"-0,5"),
    "a.msh:12: expected a coordinate, but the line ends": edit(V2, b" 0.25", b""),
    "a.msh:12: node 1 has a coordinate that is not finite": edit(V2, b"-0.5", b"nan"),
    "a.msh:12: expected a coordinate, but found \"000": edit(V2, b"-0.5", b"0" * 500),
    "a.msh:24: expected the end of the line": edit(V2, b"1 1 1 4\n", b"1 1 1 4 7\n"),
    "a.msh:24: element 2 uses node 99": edit(V2, b"1 1 1 4\n", b"1 1 1 99\n"),
    "a.msh:7: the line is longer than 16384": edit(V2, b"plate", b"x" * 17000),
    "a.msh:7: the group's name has no closing quote": edit(V2, b'plate"', b"plate"),
    "a.msh: group 1 has two names": edit(V2, b'2 2 "', b'2 1 "'),
    "a.msh:8: $EndPhysicalNames ends a section that never": edit(V2, b"$PhysicalNames\n", b""),
    "a.msh:43: an entity of dimension 1 cannot hold tri3": edit(V4, b"\n2 3 2 2\n", b"\n1 3 2 2\n"),
    "entities must come before $Elements": V4 + b"$Entities\n0 0 0 0\n$EndEntities\n",
}


@pytest.mark.parametrize("message", BAD)
def test_a_faulty_file_is_refused_with_the_place_and_the_cause(message):
    assert message in refusal("program_gmsh", save(BAD[message]))


def test_what_is_not_a_file_is_refused():
    os.mkfifo("pipe")
    assert "b.msh: cannot be opened: No such file" in refusal("program_gmsh", "b.msh", ranks=3)
    assert ".: is a directory" in refusal("program_gmsh", ".")
    assert "pipe: is a pipe" in refusal("program_gmsh", "pipe")


def test_a_fault_after_batches_were_dealt_stops_every_rank_and_can_be_cleared():
    path = save(encode(strip(60000), "4.1 1 8")[:-20])
    Path("b.msh").write_bytes(V4)
    assert re.search(r"a.msh: byte \d+: .*truncated", refusal("program_gmsh", path, ranks=3))
    assert read(path, "--spare", "b.msh", ranks=3) == expected(SMALL)


@pytest.mark.skipif(not shutil.which("gmsh"), reason="Gmsh is not installed")
def test_gmsh_own_partitioned_and_parametric_files_agree_in_every_format():
    Path("a.geo").write_text(
        'SetFactory("OpenCASCADE"); Box(1) = {0, 0, 0, 1, 1, 1}; Mesh.MeshSizeMin = 0.4;\n'
        'Physical Volume("all") = {1}; Physical Surface("left") = {1};\n'
        "Mesh.SaveParametric = 1; Mesh.PartitionCreateGhostCells = 1; Mesh 3; PartitionMesh 3;\n"
        + "".join(f'Mesh.MshFileVersion = {form[:3]}; Mesh.Binary = {form[4]}; Save "{i}.msh";\n'
                  for i, form in enumerate([*FORMATS[:4], "4.0 0 8"]))
        + 'Mesh.MshFileVersion = 4.1; Mesh.PartitionSplitMeshFiles = 1; Save "part.msh";\n'
        + 'Mesh.MshFileVersion = 2.2; Save "old.msh";\n')
    subprocess.run(["gmsh", "a.geo", "-"], check=True, capture_output=True)
    meshes = [read(f"{i}.msh") for i in range(5)]
    assert [key for key in meshes[0] if "group" in key] == ["group 2 2 left", "group 3 1 all"]
    assert meshes[1] == pytest.approx(meshes[0], rel=1e-14)
    assert meshes[3] == pytest.approx(meshes[2], rel=1e-14)
    assert meshes[4] == meshes[2]
    for name in "part_2.msh", "old_1.msh", "old_3.msh":
        assert f"holds only part {name[-5]} of" in refusal("program_gmsh", name, ranks=3)
    for key in "cells", "nodes":  # MSH 2 numbers the nodes anew
        assert meshes[0][key] == meshes[2][key]
    assert meshes[0].keys() == meshes[2].keys()


@pytest.mark.parametrize("form", FORMATS)
def test_a_file_cut_off_at_any_byte_is_called_truncated(form):
    data = edit(encode(SMALL, form), b"$Nodes", b"$Comments\nhello\n$EndComments\n$Nodes").rstrip()
    done = run("program_gmsh_cuts", save(data), "--size", len(data), "--quiet")
    whole, *cuts, nothing = done.stdout.splitlines()[:len(data) + 1]
    assert (whole, nothing, len(cuts)) == ("read", "a.msh: is empty", len(data) - 1)
    assert [cut for cut in cuts if not re.match(r"a.msh:( byte )?\d+: .*truncated", cut)] == []
