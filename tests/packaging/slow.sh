#!/usr/bin/env bash
# Tries the packages in dist/ as users meet them: in fresh Debian systems, on an old processor and
# under Wine. Run it as root, on Debian, after packaging/build. Arguments go to pytest.
#
# PACKAGE_TESTS  Where the systems, their downloads and window.png are kept: 6 GB.
# README_TESTS   Arguments for ./test in a fresh system; with none it runs everything.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/../.."
((EUID == 0)) || { echo "slow.sh: chroot needs root." >&2; exit 1; }
if [[ -z ${TEST_PYTHON:-} ]]; then
    packaging/set-up test
    TEST_PYTHON=$PWD/.venv/bin/python
fi

packages=(appstream debootstrap desktop-file-utils fish man-db qemu-user rpm wine wine64 zsh zstd)
if ! dpkg --status "${packages[@]}" &>/dev/null; then
    apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    "${apt[@]}" update
    "${apt[@]}" install -y --no-install-recommends "${packages[@]}" >/dev/null
fi

export PACKAGE_TESTS=${PACKAGE_TESTS:-${XDG_CACHE_HOME:-$HOME/.cache}/dictate-tests/packages}
base=$PACKAGE_TESTS/base
if [[ ! -d $base/home/user ]]; then
    mkdir -p "$PACKAGE_TESTS/debs"
    [[ -x $base/usr/bin/apt-get ]] ||
        debootstrap --variant=minbase --cache-dir="$PACKAGE_TESTS/debs" bookworm "$base" >/dev/null
    echo force-unsafe-io >"$base/etc/dpkg/dpkg.cfg.d/quick"
    # The systems trust what this one does, which matters behind a proxy.
    cp -rL /usr/local/share/ca-certificates "$base/usr/local/share/"
    chroot "$base" useradd --create-home --uid 1000 user
fi

exec "$TEST_PYTHON" -m pytest tests/packaging/slow_*.py "$@"
