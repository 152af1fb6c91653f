#!/usr/bin/env bash
# Gives action.yml a skillcheck to run: the one on PATH, a release's, or one built from the action's own checkout.
#   find    If skillcheck is not on PATH, adds a folder to PATH and downloads the release's binary into it. If there
#           is none, outputs that folder and the cache key of a build.
#   build   Builds into that folder.
set -euo pipefail

scripts=$(cd "$(dirname "$0")/.." && pwd)
# Leave the workspace, so that its rust-toolchain.toml does not apply to this build.
cd "$GITHUB_ACTION_PATH"
root=$RUNNER_TEMP/skillcheck

case ${1-} in
  find)
    if command -v skillcheck; then exit; fi
    echo "$root/bin" >>"$GITHUB_PATH"
    # An action that is used by its path has no repository.
    repository=${ACTION_REPOSITORY:+$GITHUB_SERVER_URL/$ACTION_REPOSITORY}
    if bash "$scripts/install/download.sh" "$repository" "$root/bin"; then exit; fi
    {
      echo "key=skillcheck-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$(bash "$scripts/install/sources.sh")"
      echo "folder=$root/bin"
    } >>"$GITHUB_OUTPUT"
    ;;
  build)
    if ! command -v cargo >/dev/null; then
      echo "::error title=skillcheck::Found neither skillcheck nor cargo on PATH. Install one of them in an earlier step."
      exit 2
    fi
    cargo install --locked --no-default-features --features network --path . --root "$root" --target-dir "$root/target"
    ;;
  *)
    echo "usage: install.sh find|build" >&2
    exit 2
    ;;
esac
