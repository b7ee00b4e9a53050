# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, and builds. BUILD names the build folder.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(realpath -m "${BUILD:-$root/build}")
venv=$root/build/venv

# Runs a command while no other of these scripts installs anything.
alone() {
    {
        flock 9
        "$@"
    } 9<"$root/scripts/common.sh"
}

install_missing() {
    local missing=() name as_root=()
    if ! command -v dpkg-query >/dev/null; then
        echo "Not a Debian or Ubuntu system; going on as if it had: $*" >&2
        return
    fi
    for name; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed* ]] ||
            missing+=("$name")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs the Debian or Ubuntu packages that are not there yet.
need_packages() {
    alone install_missing "$@"
}

update_venv() {
    ! cmp -s "$root/tests/requirements.txt" "$venv/requirements.txt" || return 0
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check -r "$root/tests/requirements.txt"
    cp "$root/tests/requirements.txt" "$venv/requirements.txt"
}

# The Python tools, in a virtual environment that is first on PATH from then on.
need_python() {
    need_packages python3 python3-venv ca-certificates
    alone update_venv
    PATH=$venv/bin:$PATH
}

# For the console's tests. Ubuntu has Chromium only as a snap, so there Playwright fetches its own.
need_browser() {
    if grep -qsx ID=ubuntu /etc/os-release; then
        command -v chromium >/dev/null || alone playwright install --with-deps chromium
    else
        need_packages chromium-headless-shell fonts-dejavu-core
    fi
}

# Arguments go to CMake. Debian 12's GCC and CMake are too old, so those two are the user's own.
configure() {
    need_packages binutils make libc6-dev pkg-config libarchive-dev libcsv-dev \
        libcurl4-openssl-dev libexpat1-dev libgraphviz-dev libjansson-dev liblapacke-dev \
        libmicrohttpd-dev libopenblas-dev libsodium-dev libsqlite3-dev libsystemd-dev libuv1-dev \
        zlib1g-dev
    cmake -S "$root" -B "$build" --log-level=WARNING -DCMAKE_RULE_MESSAGES=OFF "$@" >/dev/null
}

compile() {
    configure "$@"
    echo "Building in $build"
    cmake --build "$build" --parallel "$(nproc)" | { grep -v 'Built target' || true; }
}
