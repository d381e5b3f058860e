name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: "0"
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  # The pinned hashes are among the tests, so passing on all three shows that they give the same bits.
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo test --locked --workspace --no-fail-fast

  web-player:
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: node crates/fulcrum-web/build.mjs player
      - uses: actions/upload-artifact@v4
        with:
          name: web-player
          path: player

  download:
    needs: [test, web-player]
    strategy:
      matrix:
        include:
          - {os: ubuntu-22.04, name: linux-x86_64, program: fulcrum}
          - {os: windows-latest, name: windows-x86_64, program: fulcrum.exe}
          - {os: macos-latest, name: macos-arm64, program: fulcrum}
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: web-player
          path: fulcrum
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --locked --release -p fulcrum-cli
      # An archive keeps the permission to run, which an artifact alone would lose.
      - run: |
          cp -r target/release/${{ matrix.program }} README.md LICENSE-* docs examples fulcrum
          fulcrum/${{ matrix.program }} export platformer -o game.html
          tar -czf fulcrum-${{ matrix.name }}.tar.gz fulcrum
      - uses: actions/upload-artifact@v4
        with:
          name: fulcrum-${{ matrix.name }}
          path: fulcrum-${{ matrix.name }}.tar.gz
