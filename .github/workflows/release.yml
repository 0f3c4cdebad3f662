name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        # The oldest Ubuntu, so that the program runs with an older C library too.
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo install --locked --path . --root built
      - name: See that it runs
        run: built/bin/scalewright check tests/fixtures/sources/terraform-environments
      # The action asks for it by this name.
      - run: tar -czf "scalewright-$RUNNER_OS-$RUNNER_ARCH.tar.gz" -C built/bin .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: scalewright-*.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum scalewright-*.tar.gz >checksums.txt
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes scalewright-*.tar.gz checksums.txt
        env:
          GH_TOKEN: ${{ github.token }}
