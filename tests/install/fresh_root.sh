#!/usr/bin/env bash
# tests/install/fresh_root.sh DEB
# Installs the package in a new minimal Debian 12, and runs new_user.sh there. It needs root and
# 3 GB under TMPDIR. DEBIAN_MIRROR names a mirror. The pictures that it draws are left beside DEB.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../scripts/setup.sh"
offer_help "$@"
[[ $# == 1 && -f $1 ]] || give_up 2 "give the .deb that scripts/package made"
unshare --mount --pid --fork true || give_up 1 "this needs root, and the right to make namespaces"
need_packages debootstrap

fresh=$(mktemp -d)
trap 'rm -rf --one-file-system "$fresh"' EXIT
chmod 755 "$fresh"

# Mounts and processes belong to namespaces that end with the command.
inside() {
    # shellcheck disable=SC2016
    unshare --mount --pid --fork --mount-proc="$fresh/proc" sh -ec '
        mount --rbind /sys "$0/sys"
        mount --rbind /dev "$0/dev"
        mount -t tmpfs tmpfs "$0/dev/shm"
        exec chroot "$0" env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive "$@"' \
        "$fresh" "$@"
}

apt_get() {
    say "apt-get $*, after $SECONDS s"
    inside apt-get -y -qq -o Dpkg::Options::=--force-unsafe-io "$@" >/dev/null
}

as_user() {
    inside runuser --login user --command "OMP_WAIT_POLICY=passive bash /opt/new_user.sh $1"
}

unshare --mount debootstrap --variant=minbase bookworm "$fresh" ${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"} |
    tail -n 1
cp /etc/hosts "$fresh/etc" # MPICH looks up the host's name
cp "$1" "$fresh/opt/muntin.deb"
cp -r "$root"/tests/install/{new_user.sh,parts} "$fresh/opt"
chmod -R a+rX "$fresh/opt"
inside useradd --create-home --shell /bin/bash user
apt_get update

apt_get install --no-install-recommends /opt/muntin.deb
as_user bare
apt_get purge muntin

apt_get install /opt/muntin.deb
as_user whole
cp "$fresh"/home/user/*.png "$(dirname -- "$1")"
apt_get purge muntin
[[ ! -e $fresh/usr/share/muntin ]] || give_up 1 "removing the package left /usr/share/muntin behind"
say "passed, after $SECONDS s"
