"""muntin-nbody reads the snapshots of Gadget's descendants, and gives back what it was given."""
import shutil
import struct
from pathlib import Path

import h5py
import numpy as np
import pytest
from disk import accesses, mock
from launch import refusal, run, summary

NBODY = "muntin-nbody"
FOUR_BODIES = -2.374638211819
GADGET_UNITS = {"UnitLength_in_cm": 3.085678e21, "UnitMass_in_g": 1.989e43,
                "UnitVelocity_in_cm_per_s": 1e5}
GADGET_G = 6.6743e-8 * 1.989e43 / 3.085678e21 / 1e10
on_1_and_3_ranks = pytest.mark.parametrize("ranks", [1, 3])


def fetch(name):
    return shutil.copyfile(Path(__file__).parent / "snapshots" / name, name)


def assert_gives_back(given, written, moved=()):
    """Every object and attribute, but for the values of those that have `moved`."""
    def compare(name, item):
        copy = after[name]
        for key, value in item.attrs.items():
            assert key in moved or np.array_equal(copy.attrs[key], value), (name, key)
            assert copy.attrs.get_id(key).dtype == item.attrs.get_id(key).dtype, (name, key)
        last = name.split("/")[-1]
        if isinstance(item, h5py.Dataset) and last not in moved:
            np.testing.assert_array_equal(copy[()], item[()], name)
            assert copy.dtype == item.dtype or last.startswith(("Coord", "Vel", "Mass", "Part"))

    with h5py.File(given) as before, h5py.File(written) as after:
        compare("/", before)
        before.visititems(compare)


@on_1_and_3_ranks
@pytest.mark.parametrize("name, bodies, energy", [
    ("singular-names.hdf5", 4, FOUR_BODIES), ("singular-velocity.hdf5", 4, 0.625875207037),
    ("black-holes.hdf5", 4, FOUR_BODIES), ("tracers.hdf5", 4, FOUR_BODIES),
    ("type-32.hdf5", 6, None), ("gadget-binary", 4, FOUR_BODIES), ("merger.hdf5", 1002, None)])
def test_a_snapshot_is_read_whole_and_comes_back(name, bodies, energy, ranks):
    report = summary(NBODY, "--input", fetch(name), "--steps", 0, "--output", "out.h5", ranks=ranks)
    assert report["bodies"] == bodies
    assert energy is None or report["energy_start"] == pytest.approx(energy, abs=1e-11)
    if name.endswith(".hdf5"):
        assert_gives_back(name, "out.h5")
    if ranks > 1:
        assert summary(NBODY, "--input", "out.h5")["digest"] == report["digest"]


@pytest.mark.parametrize("name, note", [("tracers.hdf5", "2 tracers"),
                                        ("merger.hdf5", "collisionless")])
def test_what_is_not_simulated_is_said_once(name, note):
    assert run(NBODY, "--input", fetch(name), ranks=3).stderr.count(note) == 1


def test_snapshots_and_a_restart_keep_the_types_the_units_and_the_time():
    with h5py.File(fetch("merger.hdf5"), "r+") as file:
        file.attrs["Code"] = "text of any length"
        file["PartType2/Elements/Iron"] = np.arange(600, dtype=">i2").reshape(300, 2)
        file["PartType2/Elements/Iron"].attrs["to_cgs"] = np.float32(2)
        file["PartType2/Coordinates"].attrs["a_scaling"] = 1
        file["PartType2/Flags"] = np.arange(300) % 3 == 0
        file["PartType5/Names"] = ["one", "other"]
        file["Cells/Size"] = [1, 2, 3]
        file["Gas"] = h5py.SoftLink("/PartType0")
    job = NBODY, "--input", "merger.hdf5", "--softening", "0=1,1=2,2=1,5=3", "--dt", 2**-20
    summary(*job, "--time", 2**-19, "--checkpoint", "c.h5", ranks=2)
    report = summary(*job, "--time", 2**-18, "--restart", "c.h5", "--every", 1,
                     "--output", "s.vtkhdf", ranks=7)
    assert report["digest"] == summary(*job, "--steps", 4, "--output", "end.csv")["digest"]
    assert report["G"] == pytest.approx(43022, abs=0.5)
    assert report["softening"] == {"0": 1, "1": 2, "2": 1, "5": 3}
    for path, steps in ("s_000003.vtkhdf", 3), ("s.vtkhdf", 4):
        assert_gives_back("merger.hdf5", path, moved=("Time", "Coordinates", "Velocities"))
        with h5py.File(path) as file:
            assert file["Header"].attrs["Time"] == 1.5 + steps * 2**-20
            assert file.get("Gas", getlink=True).path == "/PartType0"
    types = np.genfromtxt("end.csv", delimiter=",", names=True)["type"]
    np.testing.assert_array_equal(types, np.repeat([0, 1, 2, 5], [100, 600, 300, 2]))


def test_a_dataset_under_another_name_moves_with_the_bodies_from_run_to_run():
    summary(NBODY, "--input", fetch("singular-names.hdf5"), "--output", "first.h5")
    summary(NBODY, "--input", "first.h5", "--steps", 2, "--output", "second.h5", ranks=2)
    before, after = (h5py.File(path)["PartType4"] for path in ("first.h5", "second.h5"))
    assert np.array_equal(after["Velocity"], after["Velocities"])
    assert not np.array_equal(after["Velocity"], before["Velocity"])


def test_only_the_ranks_that_count_a_file_or_need_its_rows_open_it():
    for piece in range(8):
        with h5py.File(f"s.{piece}.hdf5", "w") as file:
            file.create_group("Header").attrs.update(NumFilesPerSnapshot=8, MassTable=[1] * 6)
            file[f"PartType{piece // 5}/Coordinates"] = [[piece, 0, 0], [piece, 1, 0]]
            file[f"PartType{piece // 5}/Age"] = [2 * piece, 2 * piece + 1]
    summary(NBODY, "--input", "s.0.hdf5", "--output", "out.h5", ranks=4, env=mock(DISK_LOG="log"))
    assert list(h5py.File("out.h5")["VTKHDF/PointData/Age"]) == list(range(16))
    for piece in range(1, 8):
        assert {rank for rank, _, _ in accesses("log", "read", f"s.{piece}.hdf5")} == {
            piece % 4, piece // 2}


def test_a_virtual_dataset_comes_back_with_its_values_or_is_refused():
    with h5py.File("ages.h5", "w") as file:
        file["ages"] = [7.0, 8.0]
    with h5py.File(fetch("black-holes.hdf5"), "r+") as file:
        layout = h5py.VirtualLayout((2,), float)
        layout[:] = h5py.VirtualSource("ages.h5", "ages", (2,))
        file.create_virtual_dataset("PartType5/Ages", layout)
    summary(NBODY, "--input", "black-holes.hdf5", "--output", "out.h5", ranks=3)
    Path("ages.h5").unlink()
    assert list(h5py.File("out.h5")["PartType5/Ages"]) == [7, 8]
    assert "ages.h5" in refusal(NBODY, "--input", "black-holes.hdf5", status=2, ranks=3)


def write_binary(path, parts, totals, labelled, order, real, files):
    """By Gadget-2's guide. `parts` has each type's datasets; type 1's mass is in the table."""
    def record(data):
        return struct.pack(order + "I", len(data)) + data + struct.pack(order + "I", len(data))

    counts = [len(parts[kind]["ParticleIDs"]) if kind in parts else 0 for kind in range(6)]
    blocks = [("HEAD", struct.pack(order + "6I8d2i6I2i4d", *counts, 0, 0.5, 0, 0, 0, 0, 2.5, 0, 1,
                                   0, *totals, 0, files, 0, 0, 0, 0.7).ljust(256, b"\0"))]
    for label, name in [("POS ", "Coordinates"), ("VEL ", "Velocities"), ("ID  ", "ParticleIDs"),
                        ("MASS", "Masses"), ("U   ", "InternalEnergy")]:
        stored = order + ("u" if name == "ParticleIDs" else "f") + str(real)
        data = b"".join(part[name].astype(stored).tobytes() for part in parts.values()
                        if name in part)
        blocks += [(label, data)] * bool(data)
    Path(path).write_bytes(b"".join(
        labelled * record(label.encode() + struct.pack(order + "I", len(data) + 8)) + record(data)
        for label, data in blocks))


@pytest.mark.parametrize("labelled, order, real, ranks", [
    (False, "<", 8, 1), (False, ">", 4, 3), (True, "<", 4, 3), (True, ">", 8, 1)])
def test_binary_snapshots_in_several_files_come_back_by_type(labelled, order, real, ranks):
    random = np.random.default_rng(3)

    def part(kind, count):
        shapes = {"Coordinates": (count, 3), "Velocities": (count, 3), "ParticleIDs": count}
        shapes |= {"Masses": count} if kind != 1 else {}
        shapes |= {"InternalEnergy": count} if kind == 0 else {}
        return {name: random.integers(1, 999, shape) for name, shape in shapes.items()}

    pieces = [{1: part(1, 4)}, {0: part(0, 3), 1: part(1, 2), 4: part(4, 2)}, {0: part(0, 2)}]
    for k, parts in enumerate(pieces):
        write_binary(f"snap.{k}", parts, [5, 6, 0, 0, 2, 0], labelled, order, real, 3)
    summary(NBODY, "--input", "snap.1", "--output", "out.h5", ranks=ranks)
    with h5py.File("out.h5") as file:
        for kind, datasets in pieces[1].items():
            for name in datasets:
                np.testing.assert_array_equal(file[f"PartType{kind}/{name}"], np.concatenate(
                    [parts[kind][name] for parts in pieces if kind in parts]))
        assert file["PartType0/InternalEnergy"].dtype.itemsize == real
        assert list(file["PartType1/Masses"]) == [0.5] * 6
        header = file["Header"].attrs
        assert list(header["NumPart_ThisFile"]) == [5, 6, 0, 0, 2, 0]
        assert [header[key] for key in ("Time", "HubbleParam", "NumFilesPerSnapshot")] == [
            2.5, 0.7, 1]
    Path("snap.2").write_bytes(Path("snap.2").read_bytes()[:-9])
    assert "snap.2 is a Gadget snapshot that is cut short" in refusal(NBODY, "--input", "snap.0",
                                                                      ranks=ranks)


def restate(name, groups):
    with h5py.File(fetch(name), "r+") as file:
        for group, attributes in groups.items():
            file.require_group(group).attrs.update(attributes)
    return "--input", name


def swift_units(length, mass, time):
    return {"Unit length in cgs (U_L)": [length], "Unit mass in cgs (U_M)": [mass],
            "Unit time in cgs (U_t)": [time]}


@pytest.mark.parametrize("groups, options, constant", [
    ({"Header": GADGET_UNITS}, (), GADGET_G),
    ({"Units": GADGET_UNITS}, ("--G", 2), 2),
    ({"Header": dict.fromkeys(GADGET_UNITS, 0.0)}, (), 1),
    ({"Parameters": {**GADGET_UNITS, "GravityConstantInternal": 0}}, (), GADGET_G),
    ({"Parameters": {**GADGET_UNITS, "GravityConstantInternal": 3}}, (), 3),
    ({"Header": {"UnitLength_In_CGS": 2, "UnitMass_In_CGS": 1e8, "UnitVelocity_In_CGS": 1}}, (),
     6.6743 / 2),
    ({"Header": {"Gravitational_Constant_In_Code_Inits": 43007.1}}, (), 43007.1),
    ({"Units": swift_units(1, 1e8, 2)}, (), 6.6743 * 4),
    ({"Units": swift_units(1, 5, 1), "InternalCodeUnits": swift_units(1, 1, 1),
      "PhysicalConstants/InternalUnits": {"newton_G": [1.0]}}, (), 5)])
def test_G_comes_from_the_units_unless_it_is_given(groups, options, constant):
    report = summary(NBODY, *restate("black-holes.hdf5", groups), *options, "--output", "none")
    assert report["G"] == pytest.approx(constant, rel=1e-12)
    with h5py.File("black-holes.hdf5") as file:
        kinetic = sum(file[f"PartType{kind}/{mass}"][:] @ (file[f"PartType{kind}/Velocities"][:]**2)
                      for kind, mass in [(1, "Masses"), (5, "DynamicalMasses")]).sum() / 2
    assert report["energy_start"] == pytest.approx(kinetic + constant * (FOUR_BODIES - kinetic))


@pytest.mark.parametrize("name, groups, cause, cure, ranks", [
    *[("periodic-box.hdf5", groups, cause, ("--space", "open"), ranks) for ranks in (1, 3)
      for groups, cause in [({}, "is comoving"), ({"Header": {"Redshift": 0}}, "periodic box")]],
    *[("black-holes.hdf5", groups, "is comoving", ("--space", "open"), 1) for groups in [
        {"Parameters": {"ComovingIntegrationOn": 1}}, {"Cosmology": {"Cosmological run": [1]}},
        {"Header": {"Time": 1.0, "Omega0": 0.3, "BoxSize": 1e3}}]],
    ("black-holes.hdf5", {"Header": {"UnitMass_in_g": 2e33}}, "lacks a unit", ("--G", 1), 1)])
def test_what_would_be_wrong_is_refused_with_a_cure(name, groups, cause, cure, ranks):
    given = restate(name, groups)
    message = refusal(NBODY, *given, status=2, ranks=ranks)
    assert cause in message and cure[0] in message
    summary(NBODY, *given, *cure, "--output", "out.h5", ranks=ranks)
    assert_gives_back(name, "out.h5")


def test_an_open_system_at_time_1_is_read_again_and_keeps_its_empty_types():
    given = restate("black-holes.hdf5", {"Header": {"Time": 0.75, "Omega0": 0.3, "BoxSize": 0.0},
                                         "PartType4": {"x": 1}})
    summary(NBODY, *given, "--time", 0.25, "--dt", 2**-8, "--output", "first.h5")
    summary(NBODY, "--input", "first.h5", "--output", "second.h5", ranks=2)
    with h5py.File("second.h5") as file:
        assert file["Header"].attrs["Time"] == 1 and file["PartType4"].attrs["x"] == 1


def test_zero_masses_beside_a_mass_table_are_refused_with_a_cure():
    given = restate("black-holes.hdf5", {"Header": {"MassTable": [0, 1.0, 0, 0, 0, 0]}})
    with h5py.File("black-holes.hdf5", "r+") as file:
        file["PartType1/Masses"][...] = 0
    message = refusal(NBODY, *given, status=2, ranks=2)
    assert "/PartType1/Masses" in message and "MassTable" in message
    with h5py.File("black-holes.hdf5", "r+") as file:
        del file["PartType1/Masses"]
    summary(NBODY, *given, "--output", "out.h5")
    assert set(h5py.File("out.h5")["PartType1/Masses"]) == {1}


def test_a_box_of_atoms_is_periodic():
    summary("example-lennard-jones", "--cells", 2, "--steps", 0, "--output", "atoms.h5")
    with h5py.File("atoms.h5", "r+") as file:
        file["PartType1/Masses"] = np.ones(32)
    assert "fill a periodic box" in refusal(NBODY, "--input", "atoms.h5", status=2)
    assert summary(NBODY, "--input", "atoms.h5", "--space", "open")["bodies"] == 32


@pytest.mark.parametrize("old, new, message", [
    ("PartType5", "PartType64", "PartType0 to PartType63"),
    ("PartType5/Velocities", "PartType5/Vel", "has /PartType5/Vel but no Velocities"),
    ("PartType5/Coordinates", "PartType5/IntegerCoordinates", "no dataset /PartType5/Coordinates")])
def test_nothing_that_has_mass_or_moves_is_passed_over(old, new, message):
    with h5py.File(fetch("black-holes.hdf5"), "r+") as file:
        file.move(old, new)
    assert message in refusal(NBODY, "--input", "black-holes.hdf5", status=2, ranks=2)


@pytest.mark.parametrize("options, tolerance", [
    (("--force", "direct"), 1e-13), (("--force", "direct", "--precision", "mixed"), 2e-6),
    (("--theta", 0, "--precision", "double"), 1e-13), (("--theta", 0.6), 3e-3)])
def test_a_pair_has_the_greater_of_its_softenings(options, tolerance):
    job = NBODY, "--input", fetch("merger.hdf5"), "--softening", "0=0.1,1=8,2=1,5=0", *options
    report = summary(*job, "--output", "out.h5", ranks=3, threads=1)
    assert summary(*job, "--output", "none", threads=2)["digest"] == report["digest"]
    with h5py.File("out.h5") as file:
        x, mass, found, kind = (file["VTKHDF/PointData"][name][:] for name in (
            "Coordinates", "Masses", "Acceleration", "PartType"))
    own, apart = np.array([0.1, 8, 1, 0, 0, 0])[kind], x[None] - x[:, None]
    squared = (apart**2).sum(axis=2) + np.maximum.outer(own, own)**2
    np.fill_diagonal(squared, np.inf)
    pulls = report["G"] * mass[:, None] * apart / squared[..., None]**1.5
    error = np.linalg.norm(found - pulls.sum(axis=1), axis=1)
    assert np.all(error <= tolerance * np.linalg.norm(pulls, axis=2).sum(axis=1))


@pytest.mark.parametrize("softening, message", [
    ("0=1,1=1,2=1", "type 5 too; add 5=LENGTH"), ("0=1,0=2", "at most once"),
    ("0=1,", "a list such as"), ("0=-1", "must be from 0")])
def test_a_faulty_list_of_softenings_is_refused(softening, message):
    assert message in refusal(NBODY, "--input", fetch("merger.hdf5"), "--softening", softening)


def test_the_tree_asks_for_a_softening_to_take_steps():
    job = NBODY, "--plummer", 50, "--force", "tree", "--dt", 0.01, "--steps", 2
    assert "give --softening" in refusal(*job, status=2)
    assert summary(*job, "--softening", 0.1)["softening"] == 0.1


def test_the_tree_takes_a_snapshots_softenings_if_each_type_has_one():
    job = NBODY, "--input", fetch("merger.hdf5"), "--force", "tree", "--output", "none"
    report = summary(*job, "--steps", 1, "--checkpoint", "c.h5", ranks=2)
    assert report["softening"] == pytest.approx({"0": 0.1, "1": 2, "2": 0.1, "5": 0.1})
    assert (summary(*job, "--steps", 2, "--restart", "c.h5")["digest"]
            == summary(*job, "--steps", 2)["digest"])
    with h5py.File("merger.hdf5", "r+") as file:
        file["PartType0/Softening"][3] = 0.2
    assert "give --softening" in refusal(*job, "--steps", 1)
    with h5py.File("merger.hdf5", "r+") as file:
        del file["PartType0/Softening"]
        file["Parameters"].attrs["SofteningClassOfPartType0"] = 1
    assert summary(*job, "--steps", 1)["softening"]["0"] == 2
