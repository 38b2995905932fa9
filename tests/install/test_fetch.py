"""A project that fetches Muntin from a git URL. It builds the library again, which is slow."""
import os
import shutil

import pytest

from launch import BUILD, MPIEXEC
from projects import HEAT, build, call, digest_of, repository


@pytest.mark.skipif(not os.environ.get("MUNTIN_SLOW_TESTS"), reason="a slow test")
def test_a_fetched_library_is_optimised_and_gives_the_same_bits(tmp_path):
    origin, project = repository(tmp_path / "origin"), tmp_path / "project"
    project.mkdir()
    shutil.copy(HEAT, project)
    (project / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.21)
        project(User LANGUAGES C)
        include(FetchContent)
        FetchContent_Declare(Muntin GIT_REPOSITORY file://{origin}
                             GIT_TAG {call("git", "rev-parse", "HEAD", cwd=origin)})
        FetchContent_MakeAvailable(Muntin)
        add_executable(heat heat.c)
        target_link_libraries(heat PRIVATE Muntin::muntin)""")
    folder = build(project)
    assert digest_of(MPIEXEC, "-n", 2, folder / "heat") == digest_of(BUILD / "bin" / "example-heat")
    assert " -O3 " in call("ninja", "-C", folder, "-t", "commands", "muntin")
    assert not list(folder.glob("**/muntin-fem"))
