#!/usr/bin/env bash
# Installs the last commit from git, from the crate, from the wheel, from the release archive and with npm, each outside
# the checkout, then lints and packs a skill with each. Needs git, Rust, Python and Node; the builds share CARGO_TARGET_DIR.
set -euo pipefail
cd "$(dirname "$0")/.."

checkout=$PWD
mkdir -p "${CARGO_TARGET_DIR:=target/packages}"
CARGO_TARGET_DIR=$(cd "$CARGO_TARGET_DIR" && pwd)
export CARGO_TARGET_DIR
commit=$(git rev-parse HEAD)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

git clone --quiet "$checkout" source
git -C source checkout --quiet "$commit"
cp -R source/skills skills
cp -R source/testdata/demo/skills/report-writer skills

# Only dependencies are shared: a package that lacks a file must not pass on another package's build.
forget_build() {
  cargo clean --quiet --release --package skillcheck --manifest-path source/Cargo.toml
}

echo "==> git"
cargo install --quiet --locked --git "file://$checkout" --rev "$commit" --root git skillcheck

echo "==> crate"
(cd source && cargo package --quiet --locked --no-verify --target-dir "$scratch/packaged")
mkdir unpacked
tar -xzf packaged/package/skillcheck-*.crate -C unpacked --strip-components 1
for notice in LICENSE-APACHE LICENSE-MIT THIRD-PARTY-NOTICES.txt src/tokens/vocabulary/LICENSE; do
  cmp "source/$notice" "unpacked/$notice"
done
forget_build
cargo install --quiet --locked --path unpacked --root crate

echo "==> wheel"
forget_build
python3 -m venv wheel
wheel/bin/pip wheel --quiet --wheel-dir wheels ./source
wheel/bin/pip install --quiet --no-index wheels/skillcheck_cli-*.whl

echo "==> archive"
# This fails if the wheel lacks a notice.
python3 source/scripts/release_archive.py wheels/*.whl "$(rustc --print host-tuple)" --out archives
mkdir -p archive/bin
tar -xzf archives/*.tar.gz -C archive/bin --strip-components 1
cmp source/src/tokens/vocabulary/LICENSE archive/bin/LICENSE-ctok
cmp source/THIRD-PARTY-NOTICES.txt archive/bin/THIRD-PARTY-NOTICES.txt

echo "==> npm"
python3 source/scripts/npm_packages.py archives/*.tar.gz --out tarballs
npm install --silent --global --offline --ignore-scripts --prefix npm ./tarballs/*.tgz

rm -rf source unpacked
for package in git crate wheel archive npm; do
  echo "==> running the install from: $package"
  skillcheck=$package/bin/skillcheck
  "$skillcheck" lint skills/writing-skills --target all --strict
  status=0
  "$skillcheck" lint skills/report-writer >/dev/null || status=$?
  if [[ $status != 1 ]]; then
    echo "lint of an invalid skill exited with $status, not 1" >&2
    exit 1
  fi
  "$skillcheck" pack skills/writing-skills --out "$package/dist"
  python3 -m zipfile --extract "$package/dist/writing-skills.zip" "$package/unzipped"
  diff -r skills/writing-skills "$package/unzipped/writing-skills"
  cmp git/dist/writing-skills.zip "$package/dist/writing-skills.zip"
done
echo "All five packages work."
