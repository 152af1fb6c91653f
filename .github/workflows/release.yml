# A tag vX.Y.Z makes a draft release with binaries, wheels, npm packages and their checksums.
# It publishes them on registries only if the repository's variable PUBLISH is true.
# Started by hand, it only builds.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      # So that the binary runs without the Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: "1.95"
          # Linux builds run in a container with glibc 2.28, the oldest that the binary then needs.
          manylinux: "2_28"
          args: --profile dist --out wheels
      - name: Make the archive from it
        run: python scripts/release_archive.py wheels/*.whl "$TARGET" --out dist && cp wheels/*.whl dist/
      - name: Install it, and lint and pack a skill
        run: |
          python -m pip install --no-index dist/*.whl
          skillcheck lint skills --target all --strict
          skillcheck pack skills --out "$RUNNER_TEMP/packed"
      - name: Compare the version with the tag
        if: github.event_name == 'push'
        run: test "$(skillcheck --version)" = "skillcheck ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/
          if-no-files-found: error

  draft:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - name: Make the npm packages
        run: python3 scripts/npm_packages.py dist/skillcheck-*.tar.gz dist/skillcheck-*.zip --out dist
      - name: Record the sources, by which the action and the hook recognise this release
        run: bash scripts/install/sources.sh >dist/SOURCES
      - name: Write the checksums, and draft the release
        working-directory: dist
        run: |
          sha256sum skillcheck* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes skillcheck* SHA256SUMS SOURCES
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}

  # Each registry must first be told to trust this workflow, so no token is stored.
  publish:
    if: vars.PUBLISH == 'true'
    needs: draft
    runs-on: ubuntu-latest
    environment: release
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - uses: actions/setup-node@v6
        with:
          node-version: "24"
      - name: Publish the binaries on npm, and then the launcher that needs them
        run: |
          python3 scripts/npm_packages.py dist/skillcheck-*.tar.gz dist/skillcheck-*.zip --out dist/npm
          for package in ./dist/npm/skillcheck-cli-[a-z]*.tgz ./dist/npm/skillcheck-cli-[0-9]*.tgz; do
            npm publish "$package"
          done
          mkdir dist/wheels && mv dist/*.whl dist/wheels
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: dist/wheels
      - id: crates
        uses: rust-lang/crates-io-auth-action@v1
      - run: cargo publish --locked
        env:
          CARGO_REGISTRY_TOKEN: ${{ steps.crates.outputs.token }}

