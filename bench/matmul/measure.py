"""A product of 4096 x 4096 matrices on all cores, against ScaLAPACK and threaded OpenBLAS."""
from functools import partial
from math import fsum, isqrt, sin

from harness import Bench, Report, Target, compare, near
from harness.method import Samples
from harness.programs import Program


def weighted_sum(size: int) -> float:
    """The sum of the product's entries times matmul.h's weights, which factors for each k."""
    def line(period: int) -> tuple[float, float]:
        weights = [1 + index % period for index in range(size)]
        return fsum(w * sin(index) for index, w in enumerate(weights)), sum(weights)

    (a_sines, a_weight), (b_sines, b_weight) = line(3), line(5)
    return fsum((a_sines + a_weight / (1 + k % 97)) * (b_sines + b_weight / (1 + k % 97))
                for k in range(size))


def product(program: Program, row: str, *arguments: object, ranks: int = 1,
            threads: int = 1) -> Samples:
    return {row: program.samples(*arguments, ranks=ranks, threads=threads)["product"]}


def measure(bench: Bench) -> Report:
    size, cores = 2048 if bench.quick else 4096, bench.cores
    bench.need_packages("libscalapack-mpich-dev")
    muntin = bench.muntin("matmul_muntin")
    peer = bench.system_peer("matmul_peer", "-lscalapack-mpich", "-lopenblas")
    exact = weighted_sum(size)
    check = near(exact, 1e-10 * abs(exact))
    short = max(side for side in range(1, isqrt(cores) + 1) if cores % side == 0)
    settings = {f"{down}x{cores // down}, block {block}":
                partial(product, peer, "pdgemm", size, block, down, ranks=cores)
                for down in sorted({short, cores // short}) for block in (128, 512)}
    return Report(
        compare(partial(product, muntin, "pdgemm", "--size", size, ranks=cores), settings,
                {"pdgemm": Target(floor=1.1, goal=1.4, against="ScaLAPACK")}, check)
        + compare(partial(product, muntin, "openblas", "--size", size, threads=cores),
                  {"threads": partial(product, peer, "openblas", size, size, 1, threads=cores)},
                  {"openblas": Target(floor=0.92, goal=1.05, against="threaded OpenBLAS")},
                  check))
