# shellcheck shell=bash
# What a user does with the installed .deb and no checkout: "bare" is without the packages that it
# recommends, and "whole" is with them. fresh_root.sh runs this.
set -euo pipefail
parts=$(dirname -- "$0")/parts

# Runs the command after the patterns and a "--". It must succeed, and print each pattern.
expect() {
    local patterns=() pattern printed
    while [[ $1 != -- ]]; do
        patterns+=("$1")
        shift
    done
    shift
    echo "after $SECONDS s, in $PWD: $*"
    printed=$("$@" 2>&1) || fail "$printed" "that failed"
    for pattern in "${patterns[@]}"; do
        grep -qE -- "$pattern" <<<"$printed" || fail "$printed" "that lacks $pattern"
    done
}

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

# Runs the commands that a page shows.
follow() {
    # shellcheck disable=SC2016
    bash -exc "$(sed -n '/^```sh$/,/^```$/{/^```/!p}' "$1")"
}

bare() {
    expect '"temperature": ?18\.25' -- muntin run --ranks 2 -- \
        muntin-fem solve /usr/share/muntin/cases/t4.yaml --output t4.vtkhdf --json
    expect 'install python3' -- bash -c '! muntin show t4.vtkhdf'
}

whole() {
    expect -- muntin doctor
    expect -- muntin show t4.vtkhdf --png t4.png
    expect -- muntin convert t4.vtkhdf t4.vtu
    expect '^18\.25' -- python3 -c 'import meshio; mesh = meshio.read("t4.vtu")
at = abs(mesh.points[:, :2] - (0.6, 0.2)).sum(axis=1).argmin()
print(mesh.point_data["temperature"].flat[at])'

    # shellcheck disable=SC2046
    {
        cc -O3 "$parts/parts.c" -o parts-c $(pkg-config --cflags --libs muntin)
        gfortran -O3 "$parts/parts.f90" -o parts-fortran $(pkg-config --cflags --libs muntin-fortran)
        $(pkg-config --variable=mpicc muntin) -O3 /usr/share/muntin/examples/own_mpi.c -o own-mpi \
            $(pkg-config --cflags --libs muntin)
    }
    local answers=('^peak +1\.0$' '^integral +0\.5$') program kind language
    for program in ./parts-c ./parts-fortran "$parts/parts.py"; do
        expect "${answers[@]}" -- muntin run --ranks 2 -- "$program"
    done
    expect "${answers[@]}" -- python3 "$parts/parts.py"
    expect '^digest' -- muntin run --ranks 2 -- ./own-mpi

    for kind in grid mesh particles farm adaptive; do
        for language in c fortran python; do
            expect -- muntin new $kind $kind-$language --language $language
            (cd $kind-$language && expect '^digest' '^(OK$|100% tests passed)' -- follow README.md)
        done
    done
    expect -- muntin show adaptive-c/solver.vtkhdf --png adaptive.png
}

"$1"
