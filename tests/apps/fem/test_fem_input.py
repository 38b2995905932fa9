"""muntin-fem reads cases as people type them, and refuses bad ones with one useful message."""
from pathlib import Path

import pytest
from fem_cases import T4, temperatures, two_triangles, write_case, write_mesh
from launch import refusal, run, summary

CASE = """mesh: mesh.msh
material: {conductivity: 1}
boundaries:
  left: {temperature: 0}
  right: {flux: 1}
probes: {p: [0.5, 0.5]}
"""
MATERIAL = "material: {conductivity: 1}"

# What is replaced in CASE, by what, the line of the message, and its words.
BEFORE_THE_MESH = [
    ("boundaries", "boundries", 3, ["boundries", "boundaries"]),
    ("conductivity", "conductivty", 2, ["conductivty", "conductivity"]),
    ("probes:", "physics: magnetism\nprobes:", 6, ["magnetism", "heat"]),
    ("probes:", "tolerance: 0\nprobes:", 6, ["tolerance must be between"]),
    ("probes:", "materials: {lower: {conductivity: 1}}\nprobes:", 6, ["not both"]),
    ("mesh: mesh.msh", "mesh:", 1, ["names no mesh"]),
    (MATERIAL, "materials:", 2, ["no material"]),
    ("conductivity: 1", "source: 1", 2, ["needs a conductivity"]),
    ("conductivity: 1", "conductivity: 0", 2, ["positive"]),
    ("conductivity: 1", "conductivity: 1/0", 2, ["finite"]),
    ("conductivity: 1", "conductivity: 52 W/mK", 2, ["52 W/mK", "no units"]),
    ("conductivity: 1", "conductivity: [1, 2, 3, 4]", 2, ["one number or formula"]),
    ("conductivity: 1", "conductivity: 1,5", 2, ['"1,5"', "with a point"]),
    (MATERIAL, "material:\n  conductivity: 1,5", 3, ['"1,5"', "with a point"]),
    ("flux: 1", "flux: max(x, y)", 5, ["in quotes"]),
    pytest.param("flux: 1", "flux: 1 + " + "q" * 3000, 5, ["fault at position"], id="long name"),
    pytest.param("flux: 1", "flux: 1" + "+x" * 10000, 5, ["more than 19999"], id="long formula"),
    ("flux: 1", "flux: sin(q)", 5, ["sin(q)", '"q']),
    ("conductivity: 1", "conductivity: steel.csv", 2, ["{T: FILE}"]),
    ("material:", "materials:", 2, ['"GROUP: {conductivity: 1}"']),
    (MATERIAL, "material: {lower: {conductivity: 1}}", 2, ["write materials"]),
    ("{flux: 1}", "\n  flux: 1", 6, ['"GROUP: {flux: 1}"']),
    ("flux: 1", "flux: x = 1", 5, ["right-hand side"]),
    ("flux: 1", "flux: 1, temperature: 2", 5, ["both temperature and flux"]),
    ("flux: 1", "film: 1", 5, ["needs ambient"]),
    ("flux: 1", "ambient: 1", 5, ["needs film"]),
    ("flux: 1", "film: -1, ambient: 0", 5, ["not negative"]),
    ("[0.5, 0.5]", "[0,5, 0,5]", 6, ['"0,5"', "with a point"]),
    ("[0.5, 0.5]", "[0,5,0,5]", 6, ['probe "p"', "up to 3"]),
    ("{p: [0.5, 0.5]}", "[[0.5, 0.5]]", 6, ["must be a map"]),
]
WITH_THE_MESH = [
    ("right:", "Inlet 2:", 5, ['the mesh has no boundary "Inlet 2"; it has "left", "right"']),
    ("right:", "upper:", 5, ['"upper" is a group of surfaces', "gmsh -3"]),
    (MATERIAL, "materials: {left: {conductivity: 1}}", 2, ['"left" is a group of curves']),
    (MATERIAL, "materials: {lower: {conductivity: 1}}", 2, ['"upper" has no material']),
    ("conductivity: 1", "conductivity: x - 0.5", 2, ["positive", " at ("]),
    ("temperature: 0", "temperature: 1/y", 4, ["inf at (0, 0, 0)"]),
    ("probes:", "exact: sqrt(-x)\nprobes:", 6, ["exact must be finite"]),
    ("temperature: 0", "flux: -1", 3, ["nothing fixes the temperature"]),
    ("temperature: 0", "film: 0, ambient: 1", 3, ["nothing fixes the temperature"]),
    ("[0.5, 0.5]", "[1.01, 0.5]", 6, ['probe "p"', "outside", "nearest node is at (1, 0, 0)"]),
    ("[0.5, 0.5]", "[0.5]", 6, ['probe "p" needs 2']),
]


def refused(*arguments, **settings):
    """The message of a solve that must leave no file behind."""
    before = set(Path().iterdir())
    message = refusal("muntin-fem", "solve", *arguments, "--export-system", "system", **settings)
    assert set(Path().iterdir()) - set(Path().glob("system_?.mtx")) <= before
    return message


def check_edit(old, new, line, words, ranks):
    Path("case.yaml").write_text(CASE.replace(old, new))
    message = refused("case.yaml", ranks=ranks)
    assert message.startswith("muntin-fem: ") and f" case.yaml:{line}: " in message
    assert all(word in message for word in words), message


@pytest.mark.parametrize("old, new, line, words", BEFORE_THE_MESH)
def test_bad_case_is_refused_before_the_mesh_is_read(old, new, line, words):
    check_edit(old, new, line, words, ranks=1)


@pytest.mark.parametrize("old, new, line, words", WITH_THE_MESH)
def test_case_that_does_not_fit_its_mesh_is_refused(old, new, line, words):
    two_triangles()
    check_edit(old, new, line, words, ranks=3)


@pytest.mark.parametrize("ranks", [1, 3])
def test_each_separate_body_must_be_held(ranks):
    corners = [(x + shift, y, 0) for shift in (0, 5, 9) for x, y in ((0, 0), (1, 0), (0, 1))]
    mesh = write_mesh(corners, [(2, 9, 1, 2, 3), (2, 9, 4, 5, 6), (2, 9, 7, 8, 9),
                                (1, 1, 2, 3), (1, 2, 5, 6), (1, 3, 8, 9)])
    held = {1: {"temperature": 1}, 3: {"film": 1, "ambient": 3}}
    message = refused(write_case(mesh, boundaries=held), ranks=ranks)
    assert "3 separate bodies" in message and "node 4 at (5, 0, 0)" in message
    case = write_case(mesh, boundaries={**held, 2: {"temperature": 2}},
                      probes={"a": [0, 0], "b": [5, 0], "c": [9, 0]})
    assert temperatures(summary("muntin-fem", "solve", case, ranks=ranks)) == pytest.approx(
        {"a": 1, "b": 2, "c": 3})


@pytest.mark.parametrize("corners, elements, words", [
    ([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1), (0.7, 0.9, 0)],
     [(4, 1, 1, 2, 3, 4), (4, 1, 1, 2, 3, 5)], "element 2, a tet4 at (0, 0, 0), has zero volume"),
    ([(0, 0, 0), (3, 0, 0), (0, 1, 0), (1, 1, 0)], [(3, 1, 1, 2, 3, 4)], "folds over itself")])
def test_degenerate_cell_is_refused(corners, elements, words):
    case = write_case(write_mesh(corners, elements), boundaries={"*": {"temperature": 0}})
    message = refused(case, ranks=2)
    assert "mesh.msh: " in message and words in message


@pytest.mark.parametrize("name, words", [("WALL", 'could be "wall" or "Wall"'),
                                         ("void", '"void" has no elements')])
def test_ambiguous_or_empty_group_is_refused(name, words):
    mesh = write_mesh([(0, 0, 0), (1, 0, 0), (0, 1, 0), (5, 5, 0)],
                      [(2, 9, 1, 2, 3), (1, 1, 1, 2), (1, 2, 2, 3), (1, 7, 3, 4)],
                      [(1, 1, "wall"), (1, 2, "Wall"), (1, 7, "void")])
    assert "leaving out 1 of the groups' elements" in run("muntin-fem", "info", mesh).stderr
    assert words in refused(write_case(mesh, boundaries={name: {"temperature": 0}}))


def test_missing_files_and_unknown_commands_are_refused():
    assert "absent.yaml" in refused("absent.yaml")
    assert "absent.msh" in refused(T4, "--mesh", "absent.msh")
    assert "use info or solve" in refusal("muntin-fem", "slove", T4)
    assert "goes with solve" in refusal("muntin-fem", "info", "a.msh", "--mesh", "b.msh")


@pytest.mark.parametrize("name", ["mesh.msh", "case.yaml"])
def test_output_never_replaces_an_input(name):
    case = write_case(two_triangles(), boundaries={"left": {"temperature": 0}})
    before = Path(name).read_bytes()
    Path("link").symlink_to(name)
    assert f"{name} is an input" in refused(case, "--output", "link", ranks=2)
    assert Path(name).read_bytes() == before


@pytest.mark.parametrize("option", ["--output", "--export-system"])
def test_unwritable_file_is_found_before_the_solve(option):
    Path("case.yaml").write_text(T4.read_text() + "tolerance: 1e-300\n")
    assert "folder does not exist" in refusal("muntin-fem", "solve", "case.yaml", "--mesh",
                                              T4.with_suffix(".msh"), option, "absent/t4", status=1)


def test_no_convergence_fails_and_writes_nothing():
    Path("case.yaml").write_text(T4.read_text() + "tolerance: 1e-300\n")
    assert "no convergence" in refused("case.yaml", "--mesh", T4.with_suffix(".msh"), status=1)


def test_case_typed_on_windows_gives_the_same_result():
    two_triangles()
    Path("case.yaml").write_text(CASE)
    Path("cases").mkdir()
    typed = CASE.replace("flux: 1", "flux: 'Max(0, cos(2*PI))'").upper()
    Path("cases/typed.yaml").write_text(typed.replace("MESH.MSH", "../mesh.msh"),
                                        encoding="utf-8-sig", newline="\r\n")
    clean, other = (summary("muntin-fem", "solve", case)
                    for case in ("case.yaml", "cases/typed.yaml"))
    assert other["digest"] == clean["digest"]
    assert temperatures(other) == pytest.approx({"P": 0.5})


@pytest.mark.parametrize("ranks", [1, 3])
def test_number_of_groups_of_two_dimensions_needs_its_kind(ranks):
    mesh = write_mesh([(0, 0, 0), (1, 0, 0), (0, 1, 0)],
                      [(2, 1, 1, 2, 3), (1, 1, 1, 2), (15, 1, 3)])
    message = refused(write_case(mesh, boundaries={1: {"temperature": 0}}), ranks=ranks)
    assert 'could be "curve 1" or "point 1"' in message
    case = write_case(mesh, probes={"p": [0.25, 0.25]},
                      boundaries={"Curve 1": {"temperature": 0}, "point 1": {"temperature": 4}})
    result = summary("muntin-fem", "solve", case, ranks=ranks)
    assert temperatures(result) == pytest.approx({"p": 1})
