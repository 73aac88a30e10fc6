#!/usr/bin/env bash
# Tests Chromium, sway, GNOME Shell, PipeWire and Wine, which it installs: about 2 GB.
# Arguments go to pytest. Wine's tests are skipped without micromamba, which fetches Windows' Python.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/../.."
if [[ -z ${TEST_PYTHON:-} ]]; then
    packaging/set-up test
    TEST_PYTHON=$PWD/.venv/bin/python
fi

packages=(
    chromium openbox sway xwayland x11-xserver-utils wtype foot pipewire pipewire-pulse wireplumber
    gnome-shell ibus libgl1-mesa-dri libegl-mesa0 gir1.2-gtk-3.0 python3-gi
    wine wine64 gcc-mingw-w64-x86-64-win32
)
if command -v apt-get >/dev/null && ! dpkg --status "${packages[@]}" &>/dev/null; then
    apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    "${apt[@]}" update
    "${apt[@]}" install -y --no-install-recommends "${packages[@]}" >/dev/null
fi

export WINDOWS_PYTHON=${WINDOWS_PYTHON:-${XDG_CACHE_HOME:-$HOME/.cache}/dictate-tests/windows}
if [[ ! -d $WINDOWS_PYTHON/site ]] && command -v micromamba >/dev/null; then
    micromamba create -qy -p "$WINDOWS_PYTHON/python" --platform win-64 -c conda-forge python=3.11
    "$TEST_PYTHON" -m pip install --quiet --no-compile --target "$WINDOWS_PYTHON/site" \
        --platform win_amd64 --python-version 3.11 --only-binary :all: \
        cffi charset-normalizer numpy platformdirs rapidfuzz regex soundfile soxr threadpoolctl
fi

exec "$TEST_PYTHON" -m pytest tests/desktop/slow_*.py "$@"
