"""A moved installation serves CMake, pkg-config, C++, Fortran, Python and muntin new."""
import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from launch import BUILD, MPIEXEC, ROOT, refusal, run
from projects import (HEAT, LANGUAGES, PARTS, VERSION, build, call, check_parts, digest_of,
                      needs_no_sanitizer, require)

STRICT = ["-Wall", "-Wextra", "-Werror"]
pytestmark = needs_no_sanitizer


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    call("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "möved here")


@pytest.fixture(autouse=True)
def hide_the_builds_package(monkeypatch):
    monkeypatch.delenv("PYTHONPATH")


@pytest.fixture(scope="module")
def expected():
    return digest_of(BUILD / "bin" / "example-heat")


def test_an_app_finds_its_library_profiles_and_cases(prefix):
    report = call(MPIEXEC, "-n", 2, prefix / "bin" / "muntin-fem", "solve", "--platform",
                  "pure-mpi", prefix / "share" / "muntin" / "cases" / "t4.yaml", "--json")
    assert json.loads(report)["probes"]["E"]["temperature"] == pytest.approx(18.25, abs=0.02)
    assert str(prefix) in call("ldd", prefix / "bin" / "muntin-fem")
    for program in (prefix / "bin").iterdir():
        assert (prefix / "share" / "man" / "man1" / f"{program.name}.1").is_file()


def test_only_the_declared_calls_are_exported(prefix):
    listed = call("nm", "--dynamic", "--defined-only", *prefix.glob("lib*/libmuntin.so"))
    exported = {line.split()[-1].removesuffix(".resolver") for line in listed.splitlines()}
    headers = "".join(path.read_text() for path in prefix.glob("include/muntin/*.h"))
    assert len(exported) > 100
    assert [name for name in exported if not name.startswith("mtn_") or f"{name}(" not in headers] \
        == []


@pytest.mark.parametrize("compiler", ["gcc -x c -std=c11 -Wpedantic", "g++ -x c++ -std=c++17"])
def test_each_header_compiles_alone(prefix, compiler):
    headers = [path for path in prefix.glob("include/**/*.h") if path.stem != "interop"]
    assert len(headers) > 20
    call(*compiler.split(), *STRICT, "-fsyntax-only", "-I", prefix / "include", *headers)


def test_cmake_links_each_target_from_c_and_cxx(prefix, expected, tmp_path):
    shutil.copy(HEAT, tmp_path)
    shutil.copy(ROOT / "examples" / "own_mpi.c", tmp_path)
    (tmp_path / "heat.cpp").write_text(HEAT.read_text().replace("double *", "double *restrict ", 3)
                                       .replace("double *restrict )", "double *)"))
    for ending in "c", "cpp":
        (tmp_path / f"alone.{ending}").write_text("#include <muntin/interop.h>\n")
    (tmp_path / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.21)
        project(User LANGUAGES C CXX)
        set(CMAKE_CXX_STANDARD 17)
        find_package(Muntin 1.0 REQUIRED)
        foreach(row "shared;muntin;heat.c" "static;static;heat.c" "cxx;muntin;heat.cpp"
                    "own;interop;own_mpi.c;alone.c;alone.cpp")
          list(POP_FRONT row name library)
          add_executable(${name} ${row})
          target_link_libraries(${name} Muntin::${library})
        endforeach()""")
    folder = build(tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_BUILD_TYPE=Release")
    for name in "shared", "static", "cxx":
        assert digest_of(MPIEXEC, "-n", 2, folder / name) == expected
    assert "libmuntin" not in call("ldd", folder / "static")
    assert digest_of(MPIEXEC, "-n", 3, folder / "own") == digest_of(folder / "own")


@pytest.mark.parametrize("static", [False, True])
@pytest.mark.parametrize("language, module, compiler, heat", [
    ("c", "muntin", "gcc", HEAT),
    ("fortran", "muntin-fortran", "gfortran", HEAT.parent / "fortran" / "heat.f90")])
def test_pkg_config_gives_all_the_flags(prefix, expected, language, module, compiler, heat, static,
                                        tmp_path, monkeypatch):
    require(language)
    (tmp_path / "link").symlink_to(prefix)  # pkg-config cannot escape every path
    libraries, = (tmp_path / "link").glob("lib*")
    monkeypatch.setenv("PKG_CONFIG_PATH", f"{libraries}/pkgconfig")
    assert call("pkg-config", "--modversion", module).strip() == VERSION
    flags = shlex.split(call("pkg-config", "--cflags", "--libs", *["--static"] * static, module))
    assert "-ffp-contract=off" in flags
    if static:
        flags[flags.index("-lmuntin")] = "-l:libmuntin.a"
    for source in heat, PARTS / f"parts{heat.suffix}":
        call(compiler, "-O3", source, "-o", source.stem, *flags, f"-Wl,-rpath,{libraries}")
    assert digest_of("./heat") == expected
    check_parts("./parts")
    assert re.findall(r"libmuntin[^]]*", call("readelf", "--dynamic", "parts")) \
        == ([] if static else ["libmuntin.so.1"])


def test_the_installed_manual_links_to_installed_files(prefix):
    for page in (prefix / "share" / "doc" / "muntin").glob("**/*.md"):
        prose = re.sub("```.*?```", "", page.read_text(), flags=re.DOTALL)
        files = re.findall(r"\]\((?!https:)([^)#]+)", prose)
        assert [file for file in files if not (page.parent / file).exists()] == [], page


def test_the_spack_recipe_has_this_version_and_sets_options_that_exist():
    recipe = (ROOT / "packaging/spack_repo/muntin/packages/muntin/package.py").read_text()
    assert f'version("{VERSION}")' in recipe
    options = re.findall(r"^(MUNTIN_\w+):(?:BOOL|STRING)", (BUILD / "CMakeCache.txt").read_text(),
                         re.MULTILINE)
    assert set() < set(re.findall(r"MUNTIN_\w+", recipe)) <= set(options)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("kind", ["grid", "mesh", "particles", "farm", "adaptive"])
def test_a_new_project_builds_and_passes_its_tests(prefix, kind, language, tmp_path):
    require(language)
    folder = tmp_path / "my work" / kind
    call(prefix / "bin" / "muntin", "new", kind.upper(), folder, "--language", language)
    if language == "python" and kind == "grid":
        assert "2 passed" in call(sys.executable, "-m", "pytest", folder)
    elif language == "python":  # each of verify's jobs compiles the kernels; `.ci/run deb` has time
        assert "1 passed" in call(sys.executable, "-m", "pytest", folder, "-k", "right_answer")
    else:
        assert "0 tests failed out of 2" in call("ctest", "--test-dir", build(folder),
                                                 "--output-on-failure")


def test_a_fortran_project_says_which_compiler_to_install(prefix, tmp_path):
    require("fortran")
    call(prefix / "bin" / "muntin", "new", "grid", ".", "--language", "fortran")
    done = subprocess.run(["cmake", "-G", "Ninja", "-B", "build"], capture_output=True, text=True,
                          env={**os.environ, "FC": "/bin/false"})
    assert done.returncode != 0 and "install gfortran" in done.stderr
    assert (build(tmp_path) / "solver").is_file()


def test_show_finds_the_package_and_not_the_users_files(prefix, tmp_path):
    pytest.importorskip("matplotlib", reason="needs python3-matplotlib")
    (tmp_path / "numpy.py").write_text("raise SystemExit(3)")
    call(BUILD / "bin" / "example-heat", "--size", 32, "--steps", 1, "--output", "heat.vtkhdf")
    call(prefix / "bin" / "muntin", "show", "heat.vtkhdf", "--png", "heat.png")
    assert (tmp_path / "heat.png").read_bytes().startswith(b"\x89PNG")


def test_new_replaces_no_file_and_suggests_a_kind(tmp_path):
    (tmp_path / "solver.c").write_text("mine")
    assert "solver.c exists already" in refusal("muntin", "new", "grid", ".")
    assert os.listdir() == ["solver.c"] and (tmp_path / "solver.c").read_text() == "mine"
    assert '"particles"' in refusal("muntin", "new", "particle", "p")
    assert "solver.c/p" in refusal("muntin", "new", "farm", "solver.c/p", status=1)
    assert run("muntin", "new", "grid").returncode == 2
