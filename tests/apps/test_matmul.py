"""muntin-matmul against published norms and NumPy, on many layouts, and with bad input."""
import csv
from pathlib import Path

import h5py
import numpy as np
import pytest
import xxhash

from launch import DATA, needs_data, refusal, summary

MATMUL = "muntin-matmul"


def multiply(*arguments, ranks=1, threads=1):
    report = summary(MATMUL, *arguments, ranks=ranks, threads=threads)
    with h5py.File("muntin-matmul.h5") as file:
        assert file.attrs["digest"].decode() == report["digest"]
        return report, {name: dataset[...] for name, dataset in file.items()}


@needs_data
def test_public_matrices_times_their_transposes_match_the_index():
    with open(DATA / "matrices" / "INDEX.tsv") as index:
        rows = list(csv.DictReader(index, delimiter="\t"))
    assert rows
    for row in rows:
        path = DATA / "matrices" / row["file"]
        product = multiply("--a", path, "--b", path, "--transpose-b")[1]["C"]
        assert product.shape == (int(row["rows"]),) * 2
        assert np.linalg.norm(product) == pytest.approx(float(row["frobenius_aat"]), rel=1e-13)
        assert product.sum() == pytest.approx(float(row["sum_aat"]), rel=1e-13)


@pytest.mark.parametrize("size", ["1", "521x613x547", "1x1500x2", "1100x1x700"])
def test_random_products_match_numpy_and_repeat_on_any_layout(size):
    first, data = multiply("--size", size, "--write-inputs")
    assert np.allclose(data["C"], data["A"] @ data["B"], rtol=0, atol=1e-11)
    assert first["residual"] < 1e-14 and first["gflops"] > 0
    for algorithm, ranks, threads in ("summa", 7, 1), ("hsumma", 4, 2), ("scatter", 3, 1):
        report, again = multiply("--size", size, "--algorithm", algorithm, ranks=ranks,
                                 threads=threads)
        assert (report["digest"], report["residual"]) == (first["digest"], first["residual"])
        assert list(again) == ["C"] and np.array_equal(again["C"], data["C"])


def test_the_digest_follows_from_the_file_and_the_seed():
    report, data = multiply("--size", "13x5x7", "--seed", 5, "--write-inputs")
    assert (data["A"].shape, data["B"].shape) == ((13, 5), (5, 7))
    seed = xxhash.xxh64_intdigest("C")
    total = sum(xxhash.xxh64_intdigest(entry.tobytes(), (seed + k) % 2**64)
                for k, entry in enumerate(data["C"].flat))
    assert report["digest"] == f"{total % 2**64:016x}"
    for seed, same in (5, True), (6, False):
        other = summary(MATMUL, "--size", "13x5x7", "--seed", seed, "--output", "none")
        assert (other["digest"] == report["digest"]) == same


def test_transposes_match_numpy_at_any_scale():
    random = np.random.default_rng(1)
    a, b = random.normal(size=(300, 530)) * 1e200, random.normal(size=(270, 300)) * 1e-310
    np.save("a.npy", np.asfortranarray(a))
    np.save("b.npy", b)
    data = multiply("--a", "a.npy", "--b", "b.npy", "--transpose-a", "--transpose-b", "--block",
                    512, "--process-grid", "1x2", ranks=2)[1]
    assert np.allclose(data["C"], a.T @ b.T, rtol=0, atol=1e-121)


@pytest.mark.parametrize("arguments, cause", [
    ("--a a.npy --b a.npy --blok 64", "--block"),
    ("--a a.npy", "needs --b"),
    ("--a a.npy --b a.npy --size 3", "either"),
    ("--size 3 --transpose-a", "is for files"),
    ("--a a.npy --b a.npy", "A (a.npy) is 3 x 4 and B (a.npy) is 3 x 4"),
    ("--a a.npy --b a.npy --transpose-a --transpose-b", "would fit without --transpose-a"),
    ("--a a.npy --b missing.npy", "missing.npy: cannot be opened"),
    ("--a a.npy --b a.npy --transpose-b --output ./a.npy", "is an input"),
])
def test_bad_commands_are_refused(arguments, cause):
    np.save("a.npy", np.ones((3, 4)))
    assert cause in refusal(MATMUL, *arguments.split(), ranks=2, threads=1)
    assert np.load("a.npy").shape == (3, 4) and not list(Path().glob("*.h5*"))


def test_a_product_too_large_for_memory_is_refused_before_it_starts():
    message = refusal(MATMUL, "--size", 3000000, status=1, ranks=2, threads=1)
    assert "out of memory: the product of 3000000 x 3000000 and" in message
    assert not list(Path().glob("*.h5*"))


def test_an_unwritable_output_is_found_before_the_values_are_read():
    np.save("a.npy", [[np.nan]])
    assert "its folder does not exist" in refusal(MATMUL, "--a", "a.npy", "--b", "a.npy",
                                                  "--output", "no/c.h5", status=1)


def test_an_overflow_fails_the_run_and_keeps_the_older_result():
    np.save("a.npy", [[1], [1e200]])
    Path("muntin-matmul.h5").write_text("older")
    assert "C[1, 1] is not finite" in refusal(MATMUL, "--a", "a.npy", "--b", "a.npy",
                                              "--transpose-b", status=1, ranks=2)
    assert Path("muntin-matmul.h5").read_text() == "older"
