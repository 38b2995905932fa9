"""The Gmsh reader finds in public meshes what their index says."""
import csv

from launch import DATA, needs_data
from msh import read


@needs_data
def test_each_public_mesh_has_the_cells_nodes_and_groups_of_its_index():
    with open(DATA / "meshes" / "INDEX.tsv", newline="") as index:
        rows = list(csv.DictReader(index, delimiter="\t"))
    assert rows
    for row in rows:
        mesh = read(DATA / "meshes" / row["file"])
        names = [key.split(" ", 3)[3] for key in mesh if key.startswith("group ")]
        found = {key: str(mesh[key]) for key in ("dimension", "cells", "nodes")}
        assert {**row, **found, "groups": ",".join(names) or "-"} == row
