#!/usr/bin/env bash
# Gives action.yml a skillcheck to run, built from the action's own checkout.
#   find    If skillcheck is not on PATH, outputs the build's folder and cache key, and adds the folder to PATH.
#   build   Builds into that folder.
set -euo pipefail

# Leave the workspace, so that its rust-toolchain.toml does not apply to this build.
cd "$GITHUB_ACTION_PATH"
root=$RUNNER_TEMP/skillcheck

case ${1-} in
  find)
    if command -v skillcheck; then exit; fi
    # A tag can move, so the key is a checksum of the sources.
    sources=$(find Cargo.toml Cargo.lock src rules -type f -exec cksum {} + | LC_ALL=C sort | cksum | tr ' ' -)
    {
      echo "key=skillcheck-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$sources"
      echo "folder=$root/bin"
    } >>"$GITHUB_OUTPUT"
    echo "$root/bin" >>"$GITHUB_PATH"
    ;;
  build)
    if ! command -v cargo >/dev/null; then
      echo "::error title=skillcheck::Found neither skillcheck nor cargo on PATH. Install one of them in an earlier step."
      exit 2
    fi
    cargo install --locked --no-default-features --path . --root "$root" --target-dir "$root/target"
    ;;
  *)
    echo "usage: install.sh find|build" >&2
    exit 2
    ;;
esac
