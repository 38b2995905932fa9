"""A project that fetches Muntin from a git URL. It builds the library again, which is slow."""
import os
import shutil

import pytest

from launch import BUILD, MPIEXEC
from projects import HEAT, PARTS, build, call, check_parts, digest_of, repository


@pytest.mark.skipif(not os.environ.get("MUNTIN_SLOW_TESTS"), reason="`.ci/run release` runs it")
def test_a_fetched_library_is_optimised_and_gives_the_same_bits(tmp_path):
    origin, project = repository(tmp_path / "origin"), tmp_path / "project"
    project.mkdir()
    for source in HEAT, PARTS / "parts.c", PARTS / "parts.f90":
        shutil.copy(source, project)
    (project / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.21)
        project(User LANGUAGES C Fortran)
        include(FetchContent)
        FetchContent_Declare(Muntin GIT_REPOSITORY file://{origin}
                             GIT_TAG {call("git", "rev-parse", "HEAD", cwd=origin)})
        FetchContent_MakeAvailable(Muntin)
        foreach(row "heat;muntin;heat.c" "c;static;parts.c" "fortran;fortran;parts.f90")
          list(POP_FRONT row name library)
          add_executable(${{name}} ${{row}})
          target_link_libraries(${{name}} PRIVATE Muntin::${{library}})
        endforeach()""")
    folder = build(project)
    assert digest_of(MPIEXEC, "-n", 2, folder / "heat") == digest_of(BUILD / "bin" / "example-heat")
    check_parts(folder / "c")
    check_parts(folder / "fortran")
    assert " -O3 " in call("ninja", "-C", folder, "-t", "commands", "muntin")
    assert not list(folder.glob("**/muntin-fem"))
