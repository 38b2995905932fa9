"""Matrices as CSV, packed text, and a table's columns in a program's own fields."""
import gzip
from pathlib import Path

import h5py
import numpy as np
import pytest
from launch import refusal, summary
from matrices import assert_the_four_bodies, matrix, refuse_matrix, sample

A = [[1, 2], [3, 4]]
COLUMNS = "program_table_columns"


def save(text, name="a.csv"):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


@pytest.mark.parametrize("ranks", [1, 3])
def test_the_samples_are_read(ranks):
    assert matrix(sample("a.csv"), ranks) == A == matrix(sample("a.mtx.gz"), ranks)
    assert_the_four_bodies(sample("padded-header.txt"), ranks)
    assert_the_four_bodies(save(gzip.compress(Path("padded-header.txt").read_bytes())), ranks)


@pytest.mark.parametrize("text", [
    "# by NumPy\n 1.0e0  2\n3\t4 # last\n",
    "\ufeffRun 7 of 2024;\r\n;\r\n1,0;2;\r\n\r\n3;4,0;\r\n\x1a",
    'a,b\r"1","2"\r3, 4', ",0,1\n0,1.0,2.0\n1,3.0,4.0\n", '"","V1","V2"\n"r",1,2\n"s",3,4\n',
    "1,0 2,0\n3,0 4\n", gzip.compress("1\t2\n3\t0.4D1\n".encode("utf-16"))])
def test_every_form_of_a_matrix_gives_the_same_values(text):
    assert matrix(save(text)) == A


def test_long_rows_arrive_whole():
    values = np.random.default_rng(1).normal(size=(9, 8000))
    np.savetxt("a.csv.gz", values, delimiter=",")
    assert matrix("a.csv.gz", ranks=4) == values.tolist()


@pytest.mark.parametrize("text, cause", [
    ("1,2\n3\n", ":2: the row has 1 values, but the first has 2"),
    ("1,2,3\n4,,6\n", ":2: column 2 is empty"), (",2,7\n4,5,6\n", ":1: column 1 is empty"),
    ("1,2\n3,4\xa0\n", r':2: "4\xc2\xa0" in column 2 is not a plain'),
    ("1,2\n3,nan\n", "is not finite"), ("NA,2\n3,4\n", ':1: "NA,2" may be a title or a faulty row'),
    ("0,1\n1.0,2.0\n", ":1: this may be a row, or pandas"), ("1.234;2\n", "decimals or thousands"),
    ("hello\n", "has no row of numbers"), (b"1,2\n\0", ":2: this is not text"),
    (',a",b\nc",1\n', ":2: the row has no values, or an unmatched quote"),
    (gzip.compress(b"1,2\n3,4\n")[:-6], "is damaged or cut short")])
def test_a_faulty_matrix_is_refused(text, cause):
    assert cause in refuse_matrix(save(text))


def own(text, *words, ranks=1):
    summary(COLUMNS, save(text), *words, "--output", "out.h5", ranks=ranks, threads=2)
    with h5py.File("out.h5") as file:
        return file["VTKHDF/Points"][...].tolist(), file["VTKHDF/PointData/own"][...].tolist()


@pytest.mark.parametrize("text, words, values, ranks", [
    ("x,y,Charge [e],spin\n1,2,-1,0\n3,4,0.5,0\n", "--positions x,y,-", [-1, 0.5], 1),
    ("x,y,Charge [e]\n1,2,-1\n3,4,0.5\n", "", [-1, 0.5], 3),
    ("t T x y z b_x\n0 7 1 2 0 8\n0 9 3 4 0 6\n", "--names T,-,bx --components 3 --type float",
     [[7, 0, 8], [9, 0, 6]], 7),
    ("1;2;255\n3;4;0\n", "--columns x,y,kind --names kind --type byte", [255, 0], 2),
    ("Two ions\nlon,lat,tag\n1,2,9007199254740993\n3,4,-1\n",
     "--positions lon,lat,- --names tag --type int64", [2**53 + 1, -1], 4)])
def test_any_column_goes_to_any_field(text, words, values, ranks):
    assert own(text, *words.split(), ranks=ranks) == ([[1, 2, 0], [3, 4, 0]], values)


def test_a_long_tables_column_keeps_its_order_and_its_lines():
    text = "x,y,charge\n" + "".join(f"0,0,{k}.5\n" for k in range(40000))
    assert own(text, ranks=3)[1] == [k + 0.5 for k in range(40000)]
    assert ':40002: charge "?" is not' in refusal(COLUMNS, save(text + "0,0,?\n"), ranks=3)


@pytest.mark.parametrize("text, words, cause", [
    ("x,y,q\n1,2,3\n", "", 'no column named "charge" among "x,y,q"'),
    ("x,y,charge,charge\n1,2,3,4\n", "", "columns 3 and 4 are both"),
    ("x,y,charge\n1,2,256\n", "--type byte", ':2: charge "256" is not from 0 to 255'),
    ("x,y,charge\n1,2,0.5\n", "--type int32", "is not a whole number"),
    ("x,y,charge\n1,2,1e39\n", "--type float", "too large for a float")])
def test_a_column_that_lacks_or_does_not_fit_is_refused(text, words, cause):
    assert cause in refusal(COLUMNS, save(text), *words.split())
