# Sourced. Defines `build_pack DIR`, which prints the component's path, using a Rust toolchain with a wasm target.
# shellcheck shell=bash

wasm_target=wasm32-unknown-unknown
wasm_path=$PATH
if [ ! -d "$(rustc --print target-libdir --target $wasm_target)" ]; then
    wasm_toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/tabscope-dev/rust-wasm
    if [ ! -d "$wasm_toolchain/lib/rustlib/$wasm_target" ]; then
        if ! command -v micromamba >/dev/null; then
            echo "Building packs needs a wasm target: rustup target add $wasm_target" >&2
            exit 1
        fi
        micromamba create -q -y -p "$wasm_toolchain" -c conda-forge rust=1.96.0 rust-std-$wasm_target=1.96.0 >&2
    fi
    wasm_path=$wasm_toolchain/bin:$PATH
fi

build_pack() {
    PATH=$wasm_path CARGO_TARGET_DIR=$PWD/target/packs "$TABSCOPE_BIN" pack build "$1"
}
