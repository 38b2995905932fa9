"""What the manual shows compiles, runs, and links to something."""
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from launch import BUILD, MPIEXEC, ROOT, needs_fftw, run, summary
from manual import code_blocks

PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]
HEAT = (ROOT / "examples" / "heat.c").read_text()
CHECK = ["mpicc.mpich", "-std=c11", "-Wall", "-Werror", "-Wno-unused", "-fsyntax-only", "-I",
         ROOT / "include"]
links_a_program = pytest.mark.skipif("fsanitize" in (BUILD / "CMakeCache.txt").read_text(),
                                     reason="a user's program would need the sanitizers too")

# What the pieces of C leave to the reader.
GIVEN = """
    #include <muntin.h>
    #include <muntin/interop.h>
    #include <stdio.h>
    MPI_Comm comm;
    int argc;
    char **argv;
    mtn_context *ctx, *team;
    mtn_grid *grid;
    mtn_mesh *mesh;
    mtn_matrix *matrix;
    mtn_loop *step;
    mtn_field *u, *b, *fixed, *rate;
    const mtn_pairs *pairs;
    int64_t count, bin_count, *bins, width, j;
    double *table, *terms, *density, *mass, dt;
    int32_t *values;
    uint8_t *red_green_blue;
    mtn_element_kernel conduction;
    mtn_box_kernel minus_laplacian;
    double weight(double), distance(const double *, const double *);
    void draw(mtn_field *), advance(mtn_field *);
"""
ALSO_GIVEN = {"docs/time.md": "mtn_element_kernel inertia, reaction_diffusion;",
              "docs/grids.md": "mtn_field *h, *v, *old; mtn_box_kernel accelerate;",
              "docs/files.md": "int64_t height;",
              "docs/runs.md": "mtn_field *height; mtn_run *run; double h, fastest, wanted;"
                              "bool attempt(double, double *);"}


def pages_with(language, *others):
    return [page for page in PAGES if page not in others and code_blocks(page, language)]


def shell(script):
    """Runs commands in a folder that looks like a built checkout."""
    os.symlink(BUILD, "build")
    shutil.copytree(ROOT / "apps" / "fem" / "cases", "apps/fem/cases")
    shutil.copy("apps/fem/cases/t4.geo", "plate.geo")
    script = re.sub(r"\bmpiexec(\.mpich)?", shlex.quote(MPIEXEC), script)
    done = subprocess.run(["bash", "-ec", script], capture_output=True, text=True,
                          stdin=subprocess.DEVNULL,
                          env={**os.environ, "PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}"})
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_readme_and_the_tutorial_show_the_heat_example():
    assert code_blocks("README.md", "c") == [HEAT]
    assert "\n".join(code_blocks("docs/tutorial.md", "c")) == HEAT
    for language, name in ("fortran", "heat.f90"), ("python", "heat.py"):
        source = ROOT / "examples" / language / name
        assert code_blocks("docs/tutorial.md", language) == [source.read_text()]


@pytest.mark.parametrize("page", pages_with("c", "docs/api.md", "docs/tutorial.md"))
def test_each_piece_of_c_compiles(page):
    for code in code_blocks(page, "c"):
        if "int main" not in code:
            code = re.sub(r"^ *\.\.\.$", "", code, flags=re.MULTILINE)
            functions = re.match(r"(?ms)((MTN_KERNEL )?static .*^}\n)?", code)[0]
            code = (f"{GIVEN}{ALSO_GIVEN.get(page, '')}\n{functions}"
                    f"void piece(void) {{\n{code[len(functions):]}}}")
        Path("piece.c").write_text(code)
        subprocess.run([*CHECK, "piece.c"], check=True)


@links_a_program
@pytest.mark.parametrize("page, arguments, shown", [
    ("docs/meshes.md", "apps/fem/cases/t4.msh", "plate"), ("docs/trees.md", "", "peak"),
    ("docs/fields.md", "", "largest 0.172769"), ("docs/adaptive.md", "", "0.01570796"),
    pytest.param("docs/fft.md", "", "steepest 3.000000", marks=needs_fftw),
    ("docs/loops.md", "", "50.0"), ("docs/time.md", "", "0.3678794412"),
    ("docs/particles.md", "", "densest"),
    ("docs/transfers.md", "", "charge 100000.000000")])
def test_each_whole_program_runs(page, arguments, shown):
    Path("whole.c").write_text(code_blocks(page, "c")[0])
    assert shown in shell(f"""
        cc -O2 -I {shlex.quote(str(ROOT))}/include whole.c -L build/lib -lmuntin -lm
        LD_LIBRARY_PATH=build/lib mpiexec -n 2 ./a.out {arguments}""")


@links_a_program
def test_the_tutorial_ends_with_one_digest_by_three_ways():
    printed = shell("".join(code_blocks("docs/tutorial.md", "sh")))
    alone, on_two, halfway, restarted = re.findall(r"^digest +(\w+)", printed, re.MULTILINE)
    assert alone == on_two == restarted != halfway


@pytest.mark.parametrize("name", ["fem", "meshes", "nbody", "own-mpi", "particles", "runs"])
def test_the_commands_of_a_page_run(name):
    assert "digest" in shell("".join(code_blocks(f"docs/{name}.md", "sh")))


@pytest.mark.parametrize("page", pages_with("sh"))
def test_every_option_in_a_command_exists(page):
    """This covers the commands that take too long to run, or need a cluster."""
    script = "".join(code_blocks(page, "sh")).replace("\\\n", " ")
    for command in re.findall(r"(?:muntin |muntin-|example-)(?:(?! -- )[^\n#$])*", script):
        program, *words = command.split()
        if options := [word for word in words if word.startswith("--")]:
            verb = words[:1] if program in ("muntin", "muntin-fem") else []
            known = run(program, *verb, "--help").stdout.split()
            assert [option for option in options if option not in known] == [], command


@pytest.mark.parametrize("page", pages_with("yaml", "docs/cases.md"))
def test_each_profile_is_read(page):
    for text in code_blocks(page, "yaml"):
        Path("shown.yaml").write_text(text)
        done = run("muntin", "run", "--dry-run", "--platform", "shown.yaml", "--", "example-heat")
        assert done.returncode == 0, done.stderr


def test_the_case_file_is_solved():
    shutil.copy(ROOT / "apps" / "fem" / "cases" / "le1.msh", ".")
    Path("case.yaml").write_text(code_blocks("docs/cases.md", "yaml")[0])
    stress = summary("muntin-fem", "solve", "case.yaml")["probes"]["D"]["stress"]
    assert stress[1] == pytest.approx(92.7e6, rel=0.02)  # NAFEMS LE1


@pytest.mark.parametrize("page", [*PAGES, "CHANGELOG.md"])
def test_links_lead_somewhere(page):
    prose = re.sub("```.*?```", "", (ROOT / page).read_text(), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists(), file
        if anchor:
            titles = re.findall("^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
                              for title in titles], file


def test_the_readme_lists_every_page():
    assert [page for page in PAGES[1:] if f"({page})" not in (ROOT / PAGES[0]).read_text()] == []


def test_the_gallery_shows_every_example():
    page = (ROOT / "docs/gallery.md").read_text()
    shown = [*ROOT.glob("examples/*.c"), *ROOT.glob("docs/pictures/gallery/*")]
    assert [path.name for path in shown if f"/{path.name})" not in page] == []


@pytest.mark.parametrize("page", [page for page in PAGES if page != "docs/architecture.md"])
def test_every_call_that_a_page_names_exists(page):
    sources = [*ROOT.glob("include/muntin/*.h"), *ROOT.glob("bindings/fortran/**/*.f90")]
    known = set(re.findall(r"\w+", "".join(path.read_text() for path in sources)))
    named = re.findall(r"`((?:mtn_[a-z0-9_]+|MTN_[A-Z0-9_]+)(?<!_))[`(]", (ROOT / page).read_text())
    assert set(named) - known <= {"MTN_TSAN", "MTN_NO_AVX512"}
