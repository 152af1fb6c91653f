#!/usr/bin/env bash
# The hook skillcheck-binary. On first use it downloads or builds skillcheck into pre-commit's clone of this repository.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/../.." && pwd)
root=$checkout/target/hook

install() (
  # Leave the user's project, so that its rust-toolchain.toml does not apply.
  cd "$checkout"
  # By its file, because git points a hook's environment at the user's repository.
  origin=$(git config --file .git/config remote.origin.url || true)
  origin=${origin/#git@github.com:/https://github.com/}
  if bash scripts/install/download.sh "${origin%.git}" "$root/bin"; then exit; fi
  if ! command -v cargo >/dev/null; then
    echo "skillcheck: cargo is not on PATH; install Rust, or set the hook's rev to a release" >&2
    exit 2
  fi
  cargo install --quiet --locked --no-default-features --path . --root "$root" --target-dir "$root/build" || exit 2
  rm -rf "$root/build"
)

[[ -x $root/bin/skillcheck ]] || install
exec "$root/bin/skillcheck" "$@"
