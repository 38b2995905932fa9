"""Spack's recipe for Muntin. It names no archive: `spack dev-build` builds a checkout."""
from spack.package import (EnvironmentModifications, conflicts, default_args, depends_on, license,
                           requires, variant, version)
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Muntin(CMakePackage):
    """A framework for solvers in C, Fortran or Python that give the same bits on any MPI ranks
    and OpenMP threads."""

    license("MIT")

    version("2.0.0")

    variant("fortran", default=True, description="Build the Fortran module")
    variant("python", default=True, description="Solvers in Python, muntin show and muntin convert")
    variant("fftw", default=True, description="Transforms, with FFTW, which is under the GPL")
    variant("ptscotch", default=True, description="Partition large meshes in parallel")

    requires("platform=linux")
    requires("%fortran=gcc", when="+fortran", msg="the Fortran module needs gfortran")

    with default_args(type="build"):
        depends_on("c")
        depends_on("fortran", when="+fortran")
        depends_on("cmake@3.21:")
        depends_on("pkgconfig")
        depends_on("random123")  # these two are used as headers alone
        depends_on("xxhash@0.8:")

    depends_on("mpi", type=("build", "link", "run"))  # muntin run starts its mpiexec
    depends_on("hdf5@1.10.7:1")
    depends_on("hwloc@2:")
    depends_on("jansson@2.14:")
    depends_on("libcsv")
    depends_on("libyaml")
    depends_on("muparser@2.3: ~wide_char")
    depends_on("openblas +locking ~ilp64 symbol_suffix=none")  # several threads call it at once
    depends_on("scotch@7: +shared")
    depends_on("scotch +mpi", when="+ptscotch")
    depends_on("superlu@5.3:5 +pic")  # a static library, which goes into Muntin's shared one
    depends_on("zlib-api")
    depends_on("fftw@3.3.9: precision=double", when="+fftw")

    with default_args(type="run", when="+python"):
        depends_on("python@3.11:")
        depends_on("py-cffi")
        depends_on("py-h5py")
        depends_on("py-matplotlib@3.6:")
        depends_on("py-meshio@5:")
        depends_on("py-numba")
        depends_on("py-numpy")
    conflicts("^py-numpy@2:", when="^py-meshio@:5.0", msg="this meshio uses numpy.string_")

    def cmake_args(self) -> "list[str]":  # quoted, as Spack runs on Python 3.6 too
        return [
            self.define("MPI_C_COMPILER", self.spec["mpi"].mpicc),
            self.define("HDF5_ROOT", self.spec["hdf5"].prefix),
            self.define("MUNTIN_TESTS", False),
            self.define_from_variant("MUNTIN_FORTRAN", "fortran"),
            self.define_from_variant("MUNTIN_FFTW", "fftw"),
            self.define_from_variant("MUNTIN_PTSCOTCH", "ptscotch"),
        ]

    def setup_run_environment(self, env: EnvironmentModifications) -> None:
        if self.spec.satisfies("+python"):
            env.prepend_path("PYTHONPATH", self.prefix.share.muntin.python)
