"""The grid project gives the same bits in C, Fortran and Python, which share their checkpoints."""
from itertools import permutations

import pytest

from launch import BUILD, ROOT
from projects import LANGUAGES, build, call, needs_no_sanitizer, require, summary_of

pytestmark = needs_no_sanitizer
MUNTIN = BUILD / "bin" / "muntin"


@pytest.fixture(scope="module")
def solve(tmp_path_factory):
    folder = tmp_path_factory.mktemp("projects")

    def digest(language, ranks, threads, steps, *options):
        require(language)
        project = folder / language
        if not project.exists():
            call(MUNTIN, "new", "grid", project, "--language", language)
            if language != "python":
                build(project)
        solver = project / ("solver.py" if language == "python" else "build/solver")
        summary = summary_of(MUNTIN, "run", "--ranks", ranks, "--threads", threads, "--", solver,
                             "--size", 75, "--steps", steps, "--output", "none", *options)
        assert (summary["ranks"], summary["threads"]) == (ranks, threads)
        return summary["digest"]
    return digest


@pytest.fixture(scope="module")
def expected(solve):
    return solve("c", 1, 1, 30)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("ranks", [1, 2, 3])
@pytest.mark.parametrize("threads", [1, 2])
def test_every_language_and_layout_gives_one_digest(solve, expected, language, ranks, threads):
    assert solve(language, ranks, threads, 30) == expected


@pytest.fixture(scope="module")
def checkpoints(tmp_path_factory):
    return tmp_path_factory.mktemp("checkpoints")


@pytest.mark.parametrize("writer, reader", permutations(LANGUAGES, 2))
def test_a_checkpoint_restarts_in_another_language(solve, expected, checkpoints, writer, reader):
    path = checkpoints / f"{writer}.h5"
    if not path.exists():
        assert solve(writer, 2, 1, 13, "--checkpoint", path) != expected
    assert solve(reader, 1, 2, 30, "--restart", path) == expected


@pytest.mark.parametrize("source, most", [("fortran/heat.f90", 55), ("python/heat.py", 30)])
def test_heat_is_short(source, most):
    assert len((ROOT / "examples" / source).read_text().splitlines()) <= most
