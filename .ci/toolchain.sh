# Sourced by the scripts that build for other machines.

builds=$(realpath -m "${CARGO_TARGET_DIR:-target}")

# Sets `cargo` to a command that has these targets: the usual one if rustup can add them, or else conda-forge's.
#
# Usage: use_targets CONDA-VERSION TARGET...
use_targets() {
    local folder=$builds/rust-$1 targets=("${@:2}") packages
    cargo=(cargo)
    if [ ! -d "$folder/lib/rustlib/$2" ]; then
        rustup target add "${targets[@]}" && return
        packages=("${targets[@]/#/rust-std-}")
        micromamba create -y -q -p "$folder" -c conda-forge "rust=$1" "${packages[@]/%/=$1}"
    fi
    # Only these two are taken, so that the system's linker still builds the macros.
    cargo=(env RUSTC="$folder/bin/rustc" "$folder/bin/cargo")
}
