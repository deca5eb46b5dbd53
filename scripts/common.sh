# What the scripts share. Sourcing it moves to the project's root. All that they make is in build/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

readonly venv=$PWD/build/venv

say() {
    printf '== %s\n' "$*" >&2
}

# Installs those of these Debian packages that are missing.
need_packages() {
    if ! command -v apt-get >/dev/null; then
        say "this system has no apt-get; it needs its own form of: $*"
        return
    fi
    local package missing=() as_root=()
    for package; do
        dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null |
            grep -qx installed || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    ((EUID == 0)) || as_root=(sudo)
    say "installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_build_tools() {
    need_packages gcc g++ cmake ninja-build pkg-config libxxhash-dev zlib1g-dev libisal-dev \
        libzstd-dev libsimdjson-dev libabsl-dev tzdata libgmp-dev libpcre2-dev libmd-dev \
        librdkafka-dev libmicrohttpd-dev scdoc
}

# Makes $venv, with the pinned packages of requirements.txt.
need_python() {
    cmp -s scripts/requirements.txt "$venv/requirements.txt" && return
    need_packages python3 python3-venv ca-certificates
    say "installing $(xargs <scripts/requirements.txt) into build/venv"
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check -r scripts/requirements.txt >&2
    cp scripts/requirements.txt "$venv"
}

need_test_tools() {
    need_build_tools
    need_packages libcmocka-dev
    need_python
}

# configure FOLDER [CMAKE OPTIONS]. A folder that has a generator already keeps it.
configure() {
    CMAKE_GENERATOR=Ninja cmake -S . -B "$@" --log-level=WARNING >&2
}

# build FOLDER [CMAKE OPTIONS]
build() {
    configure "$@"
    cmake --build "$1" --parallel "$(nproc)" >&2
}
