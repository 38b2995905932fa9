"""The readers of dense matrices against SciPy, NumPy and h5py, seen through muntin-matmul."""
from pathlib import Path

import h5py
import numpy as np
import pytest
import scipy.io
import scipy.sparse

from launch import refusal, summary

MATMUL = "muntin-matmul"
GENERAL = "%%MatrixMarket matrix coordinate real general\n"
SYMMETRIC = GENERAL.replace("general", "symmetric")


def read_both(a, b, ranks=1, threads=1):
    """Two files of one width, as the program read them."""
    summary(MATMUL, "--a", a, "--b", b, "--transpose-b", "--write-inputs", "--output", "read.h5",
            ranks=ranks, threads=threads)
    with h5py.File("read.h5") as file:
        return file["A"][...], file["B"][...].T


def refuse(name, ranks=1):
    return refusal(MATMUL, "--a", name, "--b", name, "--transpose-b", ranks=ranks, threads=1)


@pytest.mark.parametrize("symmetry, sign", [("general", 0), ("symmetric", 1),
                                            ("skew-symmetric", -1)])
def test_both_market_formats_are_read_as_scipy_wrote_them(symmetry, sign):
    matrix = np.random.default_rng(1).integers(-3, 4, (270, 270))
    matrix = matrix + sign * matrix.T
    scipy.io.mmwrite("array.mtx", matrix, symmetry=symmetry)
    scipy.io.mmwrite("coordinate.mtx", scipy.sparse.coo_matrix(matrix / 8), symmetry=symmetry)
    array, coordinate = read_both("array.mtx", "coordinate.mtx", ranks=3)
    assert np.array_equal(array, matrix) and np.array_equal(coordinate, matrix / 8)


def test_duplicates_are_added_in_the_order_of_the_file():
    random = np.random.default_rng(2)
    rows, columns = random.choice([0, 300, 599], (2, 80000))
    values = random.normal(size=len(rows))
    lines = (f"{i + 1} {j + 1} {value:.17g}\n" for i, j, value in zip(rows, columns, values))
    Path("a.mtx").write_text(f"{GENERAL}600 600 {len(rows)}\n" + "".join(lines))
    expected = np.zeros((600, 600))
    np.add.at(expected, (rows, columns), values)
    for matrix in read_both("a.mtx", "a.mtx", ranks=7):
        assert np.array_equal(matrix, expected)


def test_market_files_are_read_as_people_save_them():
    Path("a.mtx").write_bytes(
        b"\xef\xbb\xbf\r\n%%matrixmarket MATRIX\tCoordinate Real Hermitian \r\n%" + b"x" * 200000
        + b"\r\n\r\n 3 3 3\r\n1\t1\t1.5D+01 % first\r\n\r\n% more\r\n1 2 -.5d-1\r\n3 2 +2.")
    Path("b.mtx").write_text(GENERAL.replace("real", "pattern") + "1 3 2\n1 3\n1 1\n")
    a, b = read_both("a.mtx", "b.mtx")
    assert a.tolist() == [[15, -0.05, 0], [-0.05, 0, 2], [0, 2, 0]] and b.tolist() == [[1, 0, 1]]


@pytest.mark.parametrize("text, cause", [
    ("1 2\n3 4\n", "a.mtx:1: expected a Matrix Market header"),
    (GENERAL.replace(" ", "\xa0") + "1 1 0\n", r'found "%%MatrixMarket\xc2\xa0matrix'),
    (GENERAL.replace("real", "complex") + "1 1 1\n1 1 1 0\n", "is complex"),
    (GENERAL + "2 2 1000000000000\n1 1 1\n", "claims 1000000000000 entries"),
    (GENERAL + "2 2 2\n1 1 1.00000000\n", "ends after 1 of its 2 entries"),
    (GENERAL + "2 2 1\n1 1 1\n2 2 1\n", "a.mtx:4: the file goes on"),
    (GENERAL + "2 2 1\n0 1 1\n", "counts from 1"),
    (GENERAL + "2 2 1\n1 1 1,5\n", 'found "1,5"'),
    (GENERAL + "2 2 1\n2 1 nan\n", "a.mtx:3: the entry at row 2, column 1 is not finite"),
    (GENERAL + "2 2 2\n2 1 1e308\n2 1 1e308\n", "a.mtx:4: the entries at row 2, column 1 add"),
    (SYMMETRIC + "2 3 1\n1 1 1\n", "must be square"),
    (SYMMETRIC + "2 2 2\n2 1 5\n1 2 5\n", "a.mtx:4: row 1, column 2 is given in both triangles"),
    (GENERAL.replace("general", "skew-symmetric") + "2 2 1\n1 1 1\n", "must be 0"),
    (GENERAL.replace("coordinate", "array") + "2 2\n1 2\n3 4\n", "one value a line"),
])
def test_bad_market_files_are_refused(text, cause):
    Path("a.mtx").write_bytes(text.encode())
    assert cause in refuse("a.mtx", ranks=3 if "a.mtx:4" in cause else 1)
    assert not list(Path().glob("muntin-matmul.h5*"))


@pytest.mark.parametrize("types, version, ranks", [
    (("<f8", ">f8"), 1, 7), ((">f4", "<f2"), 2, 2), ((">i2", "u1"), 3, 1), (("<i8", "?"), 1, 1)])
def test_npy_files_of_any_order_and_type_are_read(types, version, ranks):
    values = np.random.default_rng(3).normal(0, 40, (530, 519))
    arrays = values.astype(types[0]), np.asfortranarray(abs(values[:261]).astype(types[1]))
    for name, array in zip("ab", arrays):
        with open(f"{name}.npy", "wb") as file:
            np.lib.format.write_array(file, array, version=(version, 0))
    for read, array in zip(read_both("a.npy", "b.npy", ranks), arrays):
        assert np.array_equal(read, array)


def test_one_axis_is_a_column():
    np.save("a.npy", np.arange(700.0))
    with h5py.File("b.h5", "w") as file:
        file["only"] = np.arange(600)
    a, b = read_both("a.npy", "b.h5", ranks=2)
    assert np.array_equal(a, np.arange(700)[:, None]) and np.array_equal(b, a[:600])


@pytest.mark.parametrize("array, cause", [
    (np.ones((2, 2), complex), "complex numbers"), (np.array(["a"]), "not numbers"),
    (np.ones((2, 2, 2)), "has 3 axes"), (np.ones((0, 3)), "is empty"),
    (np.asfortranarray([[1, 2, np.inf], [4, 5, 6]]), "a.npy[0, 2] is not finite")])
def test_bad_npy_files_are_refused(array, cause):
    np.save("a.npy", array)
    assert cause in refuse("a.npy")


def test_a_truncated_npy_file_is_refused():
    np.save("a.npy", np.ones((5, 4)))
    Path("a.npy").write_bytes(Path("a.npy").read_bytes()[:-1])
    assert "claims 5 x 4 values" in refuse("a.npy", ranks=2)


def test_datasets_are_read_and_their_faults_named():
    values = np.random.default_rng(4).normal(size=(600, 530))
    with h5py.File("in.h5", "w") as file:
        file["plain"] = values
        file.create_dataset("group/packed", data=values[:300], dtype=">f4", chunks=(70, 90),
                            compression="gzip")
        file["bad"] = np.where(values == values[599, 7], np.nan, values)
    a, b = read_both("in.h5:/plain", "in.h5:/group/packed", ranks=3)
    assert np.array_equal(a, values) and np.array_equal(b, values[:300].astype("f4"))
    assert "in.h5:/bad[599, 7] is not finite" in refuse("in.h5:/bad", ranks=2)
    assert "/bad, /group/packed, /plain" in refuse("in.h5")


@pytest.mark.parametrize("a, b, ranks", [("plain", "linked", 1), ("linked", "chunked", 2),
                                         ("external", "unwritten", 1)])
def test_threads_find_doubles_wherever_hdf5_keeps_them(a, b, ranks):
    values = np.random.default_rng(5).normal(size=(600, 530))
    with h5py.File("other.h5", "w") as file:
        file["negated"] = -values
    with h5py.File("in.h5", "w", userblock_size=1024) as file:
        file["plain"] = values
        file["linked"] = h5py.ExternalLink("other.h5", "/negated")
        file.create_dataset("chunked", data=2 * values, chunks=(70, 90))
        file.create_dataset("external", data=3 * values, external=[("raw", 8, values.nbytes)])
        file.create_dataset("unwritten", shape=values.shape, dtype="f8", fillvalue=4)
        expected = file[a][...], file[b][...]
    assert np.array_equal(read_both(f"in.h5:/{a}", f"in.h5:/{b}", ranks, threads=2), expected)
