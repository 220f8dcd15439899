# Sourced. Defines `use_newer_node`, which puts Node 24 or later on PATH, as jco and Angular's compiler need.
# shellcheck shell=bash

use_newer_node() {
    [ "$(node -p 'parseInt(process.versions.node)')" -ge 24 ] && return
    local toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/tabscope-dev/node
    if [ ! -x "$toolchain/bin/node" ]; then
        if ! command -v micromamba >/dev/null; then
            echo "Building the Vue pack and the Angular app needs Node 24 or later" >&2
            exit 1
        fi
        micromamba create -q -y -p "$toolchain" -c conda-forge nodejs=24 >&2
    fi
    PATH=$toolchain/bin:$PATH
}
