"""Installs, builds and launches the programs of both sides."""
import json
import os
import shlex
import subprocess
import sys
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from .method import Failure, Sample, Samples

BENCH = Path(__file__).resolve().parents[1]
ROOT = BENCH.parent
PEER_PACKAGES = ("python=3.12", "mpich", "petsc=*=real*", "hypre", "rebound", "numpy", "scipy")
OPEN_MPI = "mpiexec.openmpi"
PEER_FLAGS = ("-std=gnu11", "-O3", "-march=native", "-fopenmp")
# Runs a command, and adds a line with its seconds and the peak KiB of its largest process.
METER = """import resource, subprocess, sys, time
start = time.perf_counter()
done = subprocess.run(sys.argv[1:], stderr=subprocess.PIPE, text=True)
if done.returncode:
    sys.exit(done.stderr)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def build_folder(avx2: bool) -> Path:
    return ROOT / ("build-bench-avx2" if avx2 else "build-bench")


def output_of(command: Sequence[object], env: Mapping[str, str] | None = None) -> str:
    """The standard output of a command that must succeed."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, env={**os.environ, **(env or {})}, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, text=True, check=False)
    except OSError as error:
        raise Failure(f"cannot run {words[0]}: {error.strerror}") from error
    if done.returncode != 0:
        sys.stderr.write(done.stdout)
        raise Failure(f"status {done.returncode} from {shlex.join(words)}")
    return done.stdout


def setup(code: str, *arguments: object) -> str:
    """Runs shell code that uses scripts/setup.sh, with the arguments as its own."""
    return output_of(["bash", "-euc", f'source "$1"; shift; {code}', "bench/run",
                      ROOT / "scripts" / "setup.sh", *arguments]).strip()


@dataclass(frozen=True)
class WholeRun:
    summary: dict[str, Any]
    seconds: float  # from launch to exit
    peak_mb: float  # of the largest rank


@dataclass(frozen=True)
class Program:
    path: Path
    launcher: str
    is_peer: bool
    cluster: tuple[str, ...] = ()  # options for scripts/cluster, if it is to start the program

    def on_nodes(self, nodes: int, megabits: int) -> "Program":
        """The same program on nodes joined by TCP at that rate. `ranks` then counts each node's."""
        return replace(self, cluster=(f"--nodes={nodes}", f"--rate={megabits}mbit"))

    def output(self, *arguments: object, ranks: int = 1, threads: int = 1,
               env: Mapping[str, str] | None = None) -> str:
        """Runs the program. A peer's ranks are bound to cores; Muntin places its own."""
        binding = ["-bind-to", f"core:{threads}"] if self.is_peer else []
        if self.launcher == OPEN_MPI:
            binding = ["--allow-run-as-root", "--map-by", f"slot:PE={threads}", "--bind-to", "core"]
        counts = {name: str(threads)
                  for name in ("MUNTIN_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")}
        start = ([ROOT / "scripts" / "cluster", *self.cluster, "--ranks", ranks] if self.cluster
                 else [self.launcher, *binding, "-n", ranks])
        return output_of([*start, self.path, *arguments],
                         {**counts, "MUNTIN_MPIEXEC": self.launcher, **(env or {})})

    def whole_run(self, *arguments: object, ranks: int = 1, threads: int = 1) -> WholeRun:
        """Runs one of Muntin's programs as a user would, and measures it from outside."""
        summary, figures = output_of(
            [sys.executable, "-c", METER, self.launcher, "-n", ranks, self.path, *arguments,
             "--threads", threads, "--json", "--quiet"]).splitlines()
        seconds, kib = map(float, figures.split())
        return WholeRun(json.loads(summary), seconds, kib * 1024 / 1e6)

    def samples(self, *arguments: object, ranks: int = 1, threads: int = 1,
                env: Mapping[str, str] | None = None) -> Samples:
        """Runs the program, and returns what it gave to bench_print."""
        lines = self.output(*arguments, ranks=ranks, threads=threads, env=env).splitlines()
        found = [line.split("\t")[1:] for line in lines if line.startswith("sample\t")]
        return {row: Sample(float(cost), float(answer)) for row, cost, answer in found}


@dataclass
class Bench:
    quick: bool  # the whole benchmark should then take a minute or two at most
    scratch: Path  # an empty folder, removed afterwards
    avx2: bool = False  # both sides are built without AVX-512
    only: Sequence[str] = ()  # the problems to run, of a benchmark that has several

    def chosen(self, problems: Collection[str]) -> Collection[str]:
        if unknown := [name for name in self.only if name not in problems]:
            raise Failure(f'there is no problem "{unknown[0]}"; there are {", ".join(problems)}')
        return self.only or problems

    @cached_property
    def cores(self) -> int:
        """The physical cores that this process may use."""
        lines = output_of(["lscpu", "--parse=CPU,CORE"]).splitlines()
        pairs = [line.split(",") for line in lines if not line.startswith("#")]
        allowed = os.sched_getaffinity(0)
        return len({core for cpu, core in pairs if int(cpu) in allowed})

    @cached_property
    def build(self) -> Path:
        """A build folder with the default Release flags."""
        folder = build_folder(self.avx2)
        setup('need_packages "${build_packages[@]}"; configure "$@"', folder,
              "-DCMAKE_BUILD_TYPE=Release", "-DMUNTIN_BENCHMARKS=ON", "-DMUNTIN_TESTS=OFF",
              *["-DCMAKE_C_FLAGS=-DMTN_NO_AVX512"] * self.avx2)
        return folder

    @cached_property
    def peers(self) -> Path:
        """The environment with PETSc, hypre, REBOUND, and an MPICH and a Python of their own."""
        return Path(setup('need_environment peers "$@"; echo "$cache/peers"', *PEER_PACKAGES))

    def need_packages(self, *packages: str) -> None:
        """Installs Debian packages that a benchmark needs beyond those of the build."""
        setup('need_packages "$@"', *packages)

    def muntin(self, target: str) -> Program:
        """Builds one of Muntin's programs, such as sum_muntin or muntin-fem."""
        setup('compile "$1" --target "$2"', self.build, target)
        return Program(self.build / "bin" / target, self._setting("MPIEXEC_EXECUTABLE"), False)

    def peer(self, name: str, *flags: str) -> Program:
        """Compiles bench/*/NAME.c in the peers' environment, with flags such as -lpetsc."""
        tools = self.peers / "bin"
        # The wrapper would call conda's own compiler, which is not installed.
        return self._compile(name, flags, str(tools / "mpicc"), str(tools / "mpiexec"),
                             {"MPICH_CC": self._setting("CMAKE_C_COMPILER")})

    def system_peer(self, name: str, *flags: str) -> Program:
        """Compiles bench/*/NAME.c with Muntin's MPI, for a peer that needs no environment."""
        return self._compile(name, flags, self._setting("MPI_C_COMPILER"),
                             self._setting("MPIEXEC_EXECUTABLE"), {})

    def open_mpi_peer(self, name: str, *flags: str) -> Program:
        """Compiles bench/*/NAME.c with Debian's Open MPI, for a library that is built on it."""
        return self._compile(name, flags, "mpicc.openmpi", OPEN_MPI, {})

    def _setting(self, name: str) -> str:
        return setup('setting "$@"', self.build, name)

    def _compile(self, name: str, flags: Sequence[str], compiler: str, launcher: str,
                 env: Mapping[str, str]) -> Program:
        path = self.build / name
        [source] = BENCH.glob(f"*/{name}.c")
        # Relative names, because MPICH's wrapper is careless with spaces.
        output_of(["env", "-C", self.build, compiler, *PEER_FLAGS, "-I../bench/harness",
                   ".." / source.relative_to(ROOT), "-o", name, *flags, "-lm",
                   *["-mno-avx512f"] * self.avx2], env)
        return Program(path, launcher, True)
