# Sourced. Installs what the tests need, where it is missing.
# shellcheck shell=bash

has_one_of() {
    for program in "$@"; do command -v "$program" >/dev/null && return; done
    return 1
}

install_programs() {
    local missing=()
    has_one_of chromium chromium-browser google-chrome-stable google-chrome || missing+=(chromium)
    has_one_of openssl || missing+=(openssl)
    has_one_of docker-registry registry || missing+=(docker-registry)
    has_one_of npm || missing+=(npm)
    [ "$(uname)" != Linux ] || has_one_of Xvfb || missing+=(xvfb)
    [ ${#missing[@]} -eq 0 ] && return
    if ! has_one_of apt-get; then
        echo "The tests need these programs: ${missing[*]}" >&2
        exit 1
    fi
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    [ "$(id -u)" -eq 0 ] || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -qq -y --no-install-recommends "${missing[@]}" fonts-liberation
}

# Takes a folder with a package-lock.json.
install_packages() {
    cmp -s "$1/package-lock.json" "$1/node_modules/.installed" && return
    (cd "$1" && npm ci --no-audit --no-fund --loglevel=error && cp package-lock.json node_modules/.installed)
}
