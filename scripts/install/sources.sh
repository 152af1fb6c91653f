#!/usr/bin/env bash
# Prints a checksum of the files that the binary is built from. Run it at the top of a checkout.
# A version number does not identify them: the commits after a release still have its number, and a tag can move.
set -euo pipefail

find Cargo.toml Cargo.lock src rules -type f -exec cksum {} + | LC_ALL=C sort | cksum | tr ' ' -
