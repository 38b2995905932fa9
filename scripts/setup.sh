# shellcheck shell=bash disable=SC2034
# What the scripts share: the packages they need, how to install them, and how to build.
# All of it prints on standard error, so that a script's own result stays alone on standard output.

root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/muntin

build_packages=(gcc libc6-dev cmake make ninja-build pkgconf mpich libmpich-dev libhdf5-mpich-dev
    libscotch-dev libhwloc-dev libyaml-dev libjansson-dev libmuparser-dev libxxhash-dev
    librandom123-dev libfftw3-dev libsuperlu-dev
    libopenblas-dev zlib1g-dev libcsv-dev)
picture_packages=(python3-h5py python3-matplotlib)
test_packages=("${build_packages[@]}" g++ libcmocka-dev python3-pytest python3-numpy python3-scipy
    python3-h5py python3-yaml python3-xxhash python3-pil python3-cffi python3-pycparser gfortran
    gmsh hdf5-tools)
# Large, so scripts/test skips the tests that need them, and the slow leg runs those.
python_packages=(python3-numba python3-matplotlib python3-meshio python3-mpi4py)
openmpi_packages=("${test_packages[@]}" openmpi-bin libopenmpi-dev libhdf5-openmpi-dev
    libptscotch-dev)
slurm_packages=(slurmctld slurmd slurm-client munge iproute2)
fuzz_packages=("${build_packages[@]}" clang libclang-rt-dev libomp-dev gmsh python3-numpy)
lint_packages=("${build_packages[@]}" libcmocka-dev clang-format clang-tidy libomp-dev
    libclang-rt-dev shellcheck flake8 mypy python3-numpy gfortran)

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

# Prints the message and ends the script with the status given first.
give_up() {
    say "${@:2}"
    exit "$1"
}

is_debian() {
    grep -qsE '^ID="?debian"?$' /etc/os-release
}

is_installed() {
    [[ $(dpkg-query --show --showformat '<${db:Status-Status}>' "$1" 2>&1) == *'<installed>'* ]]
}

# Installs those of the Debian packages that are missing. On another system, or with
# MUNTIN_INSTALL=no, it lists them and goes on, as modules or Spack may supply the same software.
need_packages() {
    local package missing=() as_root=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ! is_debian || [[ ${MUNTIN_INSTALL:-yes} == no ]]; then
        say "installing nothing; this needs what Debian calls: ${missing[*]}"
        return 0
    fi
    if ((EUID != 0)); then
        command -v sudo >/dev/null ||
            give_up 1 "sudo is missing; as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Makes the conda-forge environment $cache/NAME from the packages after NAME, unless it has them.
need_environment() {
    local prefix=$cache/$1 package complete=yes
    shift
    for package in "$@"; do
        compgen -G "$prefix/conda-meta/${package%%[=<>]*}-[0-9]*.json" >/dev/null || complete=no
    done
    [[ $complete == no ]] || return 0
    command -v micromamba >/dev/null || give_up 1 "micromamba is needed to install $*." \
        "It is one file: follow \"Micromamba Installation\" in the Mamba manual, or run" \
        "\"conda install -c conda-forge micromamba\", and put it on PATH"
    say "installing $* in $prefix"
    local action=create
    [[ ! -d $prefix/conda-meta ]] || action=install
    micromamba "$action" --yes --prefix "$prefix" \
        --override-channels --channel conda-forge "$@" >&2
}

# Configures the folder given first; the other arguments go to CMake.
configure() {
    local generator=()
    if [[ ! -e $1/CMakeCache.txt ]] && command -v ninja >/dev/null; then
        generator=(-G Ninja)
    fi
    cmake -S "$root" -B "$1" "${generator[@]}" --log-level=WARNING "${@:2}" >&2
}

# Builds the folder given first; the other arguments go to cmake --build.
compile() {
    cmake --build "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(cpus)}" "${@:2}" >&2
}

# Plain nproc would answer with OMP_NUM_THREADS.
cpus() {
    env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc
}

# Prints a setting, named second, of the build folder given first.
setting() {
    sed -n "s/^$2:[A-Z]*=//p" "$1/CMakeCache.txt"
}

# Answers --help, given the script's arguments, with the comment that opens the script.
offer_help() {
    [[ ${1:-} == --help || ${1:-} == -h ]] || return 0
    sed -n '2,/^[^#]/s/^# \?//p' "$0"
    exit 0
}

# Draws a result with the package of this checkout.
show_result() {
    PYTHONPATH=$root/bindings/python /usr/bin/python3 -B -m muntin show "$@"
}
