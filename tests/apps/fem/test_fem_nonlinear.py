"""Heat that depends on the temperature, tables of measured data, and step control."""
import gzip
import math
from pathlib import Path

import pytest
from fem_cases import CASES, write_case, write_mesh
from launch import refusal, run, summary

KELVIN = {"constant": 5.670374419e-8, "absolute_zero": 0}
UNIT = {"conductivity": 1, "density": 1, "specific_heat": 1}
ENDS = {"cold": {"temperature": 0}, "driven": {"temperature": 1}}


def bar(**keys):
    """Of length 1, from "cold" to "driven"."""
    return write_case(CASES / "t3.msh", scale=10, probes={"at": [0.5]}, **keys)


def solved(*options, **keys):
    result = summary("muntin-fem", "solve", bar(**keys), "--output", "none", *options, threads=1)
    return result["probes"]["at"]["temperature"], result


@pytest.mark.parametrize("keys, answer, heat", [
    ({"material": {"conductivity": "exp(6*T)"}, "boundaries": ENDS, "order": 2},
     math.log((1 + math.exp(6)) / 2) / 6, (math.exp(6) - 1) / 6),
    ({"material": {"conductivity": "T"}, "boundaries": ENDS}, math.sqrt(0.5), 0.5),
    ({"material": {"conductivity": {"T": [[1, 2], [0, 1]]}}, "boundaries": ENDS},
     math.sqrt(2.5) - 1, 1.5),
    ({"boundaries": {"cold": {"film": "(T - 20)^0.25", "ambient": 20}, "driven": {"flux": 32}}},
     52, 32),
    ({"boundaries": {"cold": {"temperature": 0}, "driven": {"flux": "6 - T^2"}}}, 1, 2),
    ({"boundaries": {"cold": {"emissivity": 0.5, "ambient": -273.15}, "driven": {"flux": 100}},
      "radiation": {**KELVIN, "absolute_zero": -273.15}},
     (200 / KELVIN["constant"]) ** 0.25 - 273.15 + 50, 100),
    ({"material": {"conductivity": 1, "source": "-T"}, "boundaries": {"driven": {"flux": 1}},
      "order": 2}, math.cosh(0.5) / math.sinh(1), 1)])
def test_steady_bar_has_its_exact_temperature_and_reaction(keys, answer, heat):
    found, result = solved(**keys)
    assert (found, result["reactions"]["driven"]) == pytest.approx((answer, heat), rel=2e-3)
    assert result["newton_steps"] < 15


@pytest.mark.parametrize("keys, answer", [
    ({"material": {**UNIT, "source": "t"}}, 50),
    ({"material": {**UNIT, "source": "t"}, "initial": 1e6}, 1e6 + 50),
    ({"material": {**UNIT, "source": "exp(-(5*t - 25)^2)"}}, math.sqrt(math.pi) / 5),
    ({"material": {**UNIT, "source": {"t": [[7, 0], [7.001, 1e3], [7.002, 0]]}}}, 1),
    ({"material": {**UNIT, "specific_heat": "1 + T", "source": 0.4}}, 2),
    ({"material": {**UNIT, "conductivity": 1e4}, "initial": 1,
      "radiation": {"constant": 0.35, "absolute_zero": 0},
      "boundaries": {"*": {"emissivity": 1 / 3, "ambient": 0}}}, 0.5)])
def test_step_control_follows_a_uniform_body(keys, answer):
    found, result = solved(time={"end": 10}, **keys)
    start = keys.get("initial", 0)
    assert found - start == pytest.approx(answer - start, rel=2e-3)
    assert result["time"] == 10 and result["steps"] < 400


PEAK = {"T": [[0, 1], [3, 1], [3.001, 4001], [3.002, 1], [20, 1]]}


@pytest.mark.parametrize("material, time", [
    ({"specific_heat": PEAK}, {"step": 2.5}), ({"specific_heat": PEAK}, {"step": 10}),
    ({"specific_heat": PEAK}, {}), ({"density": PEAK}, {"step": 5}),
    ({"specific_heat": "abs(T - 3.1) < 0.001 ? 2001 : 1"}, {"step": 2.5}),
    ({"specific_heat": "1 + 400 * exp(-(100*T - 310)^2) / sqrt(pi)"}, {}),
    ({"specific_heat": "abs(T - 3.1 - x) < 0.05 ? 41 : 1"}, {"step": 5})])
def test_latent_heat_is_stored_by_a_step_that_crosses_its_peak(material, time):
    """Of the 12 that come in, each peak takes 4."""
    found, _ = solved(material={**UNIT, "conductivity": 1e3, "source": 1.2, **material},
                      time={"end": 10, **time})
    assert found == pytest.approx(8, rel=1e-4)


@pytest.mark.parametrize("time", [{"step": 0.025}, {"tolerance": 0.02}])
def test_melting_follows_neumanns_solution(time):
    """At a Stefan number of 1 the front is at 2 root sqrt(t)."""
    root, end = 0.620063, 0.4
    heat = {"T": [[-1, 1], [0, 1], [0.01, 101], [0.02, 1], [2, 1]]}
    found, result = solved(material={**UNIT, "specific_heat": heat}, time={"end": end, **time},
                           boundaries={"cold": {"temperature": 1.01}})
    melted = 1 - math.erf(0.25 / math.sqrt(end)) / math.erf(root)
    assert found == pytest.approx(0.01 + melted, abs=0.01)
    assert result["reactions"]["cold"] == pytest.approx(
        1 / (math.erf(root) * math.sqrt(math.pi * end)), rel=0.02)


def test_reactions_of_a_nonlinear_step_balance_the_stored_heat():
    """T = t + x has the flux -(1 + T), whose divergence pays for the rise."""
    _, result = solved(material={**UNIT, "conductivity": "1 + T"}, initial="x", exact="t + x",
                       boundaries={name: {"temperature": "t + x"} for name in ENDS},
                       time={"end": 1, "step": 0.5})
    assert result["error_l2"] < 1e-8
    assert result["reactions"] == pytest.approx({"cold": -2, "driven": 3})
    assert result["error_estimate"] < 0.02


@pytest.mark.parametrize("text, column", [
    ("\ufeffSteel\r\n\r\nT (°C);k\r\n0,0;1,0\r\n0,5;1,5\r\n1,0;2,0\r\n;\r\n", {}),
    ("T,c,k\n0,9,1\n1,9,2\n", {"column": 3})])
def test_table_from_a_file_is_the_table_in_the_case(text, column):
    Path("k.csv").write_bytes(text.encode())
    found, _ = solved(material={"conductivity": {"T": "k.csv", **column}}, boundaries=ENDS)
    assert found == pytest.approx(math.sqrt(2.5) - 1)


@pytest.mark.parametrize("saved", [
    b"k,T\n1,0\n2,1\n", b"# k (W/m/K)  Temp (C)\n1 0\n2 1\n", b'"k, mean",T\n1,0\n2,1\n',
    "Steel\r\n\"k, mean\";\"Temperature [°C]\"\r\n1;0\r\n2;1\r\n".encode("utf-8-sig"),
    "Conductivity\tθ\r\n1\t0\r\n2\t1\r\n".encode("utf-16"),
    pytest.param(gzip.compress(b"k,T\n1,0\n2,1\n"), id="gzip")])
def test_table_whose_header_has_the_variable_second_is_refused(saved):
    Path("k.csv").write_bytes(saved)
    assert "put the column of T first" in refusal(
        "muntin-fem", "solve", bar(material={"conductivity": {"T": "k.csv"}}, boundaries=ENDS))


def test_table_keeps_its_last_value_beyond_its_end_and_says_so():
    keys = {"material": {"conductivity": {"T": [[-2, 5], [-1, 3]]}}, "boundaries": ENDS}
    assert solved(**keys)[1]["reactions"]["driven"] == pytest.approx(3)
    assert "T reaches 1, but the table of conductivity runs from -2 to -1" in run(
        "muntin-fem", "solve", bar(**keys), "--output", "none").stderr


def test_source_that_depends_on_t_holds_only_its_own_body():
    mesh = write_mesh([(x, 0, 0) for x in range(4)], [(1, 1, 1, 2), (1, 2, 3, 4), (15, 3, 1)])
    case = write_case(mesh, boundaries={3: {"flux": 1}},
                      materials={1: {"conductivity": 1, "source": "-T"}, 2: {"conductivity": 1}})
    assert "nothing fixes the temperature of the one with node 3" in refusal(
        "muntin-fem", "solve", case)


GLOWING = {"cold": {"emissivity": 1, "ambient": 300}}
SINK = {"radiation": KELVIN, "boundaries": {**GLOWING, "driven": {"flux": -1e4}}}
FADING = {"material": {**UNIT, "conductivity": "1 - T"},
          "boundaries": {**ENDS, "driven": {"flux": 2}}}


@pytest.mark.parametrize("keys, status, words", [
    ({"boundaries": GLOWING}, 2, ["case.yaml:", "\"cold\" has emissivity", "radiation: {constant"]),
    ({"boundaries": GLOWING, "radiation": {"constant": 1}}, 2, ["lacks absolute_zero"]),
    ({"boundaries": {"cold": {"emissivity": 1, "ambient": -20}}, "radiation": KELVIN}, 2,
     ["case.yaml:", "ambient must be finite and not below absolute zero"]),
    ({"boundaries": {"cold": {"emissivity": 80, "ambient": 0}}, "radiation": KELVIN}, 2,
     ["from 0 to 1"]),
    (SINK, 2, ["at (1, 0, 0), which is below absolute zero"]),
    ({**SINK, "material": UNIT, "initial": 300, "time": {"end": 9}}, 2,
     ["when t is", "below absolute zero"]),
    (FADING, 2, ["conductivity must be finite and positive", ", 0, 0), where T is", "case.yaml:"]),
    ({**FADING, "time": {"end": 9}}, 1, ["at time", "conductivity must be", "where T is"]),
    ({**FADING, "time": {"end": 9}, "initial": 3}, 2, ["case.yaml:", "conductivity must be"]),
    ({"boundaries": {"cold": {"temperature": "T"}}}, 2, ["cannot depend on the temperature"]),
    ({"material": {"conductivity": "1 + T"}, "boundaries": {"cold": {"flux": 1}}}, 2,
     ["nothing fixes"]),
    *(({"material": {"conductivity": table}, "boundaries": ENDS}, 2, [words]) for table, words in [
        ({"t": [[0, 1], [1, 2]]}, "capital T"), ([[0, 1], [1, 2]], "{T: [["),
        ({"T": [[0, 1], [9, 2], [5, 3]]}, "in order"), ({"T": [[0, 1], [1, -2]]}, "has -2 where"),
        ({"T": "wide.csv"}, "column: 2"), ({"T": "absent.csv"}, "absent.csv")])])
def test_bad_heat_case_is_refused_with_its_place_and_cause(keys, status, words):
    Path("wide.csv").write_text("0,1,2\n1,2,3\n")
    message = refusal("muntin-fem", "solve", bar(**keys), "--output", "none", status=status)
    assert all(word in message for word in words), message
