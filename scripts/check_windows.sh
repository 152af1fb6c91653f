#!/usr/bin/env bash
# Builds for Windows, runs the tests under Wine, and checks that findings and archives are those of Linux.
# Run it before a release.
# Wine is not Windows: this does not show how the MSVC build, NTFS or a real console behave.
#
# Usage: scripts/check_windows.sh LINUX_BINARY REPOSITORY...
# Needs micromamba, and Debian's gcc-mingw-w64-x86-64-win32, wine and wine64.
set -euo pipefail
linux=$(realpath "$1")
shift
checkout=$(realpath "$(dirname "$0")/..")
tools=$checkout/target/windows
export WINEPREFIX=$tools/wine WINEDEBUG=-all LANG=C.UTF-8

# The standard library is built from its source, so that rustup is not needed.
if [[ ! -d $tools/rust ]]; then
  version=$(rustc --version | cut -d ' ' -f 2 | cut -d . -f 1,2)
  micromamba create --quiet --yes --prefix "$tools/rust" --channel conda-forge "rust-src=$version"
fi
cargo_for_windows() {
  RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$tools/rust/lib/rustlib/src/rust/library \
    CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine INSTA_WORKSPACE_ROOT=$checkout \
    cargo "$1" --locked -Zbuild-std --target x86_64-pc-windows-gnu \
    --manifest-path "$checkout/Cargo.toml" --target-dir "$tools/build" "${@:2}"
}
cargo_for_windows test --no-run
windows=$tools/build/x86_64-pc-windows-gnu/debug/skillcheck.exe

if [[ ! -d $WINEPREFIX ]]; then
  WINEDLLOVERRIDES='mscoree,mshtml=' wineboot --init
  wineserver --wait
  # Wine 8 lacks the library from which Rust takes random numbers.
  printf '%s\n' '#include <windows.h>' 'BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);' \
    '__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE p, SIZE_T n) { return SystemFunction036(p, n); }' |
    x86_64-w64-mingw32-gcc -shared -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" -x c - -ladvapi32
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Prints the findings and the archives' checksums. Exit code 1 only means that there are errors.
results() {
  rm -rf "$scratch/dist"
  "$@" lint --format concise || [[ $? == 1 ]]
  "$@" pack --adapt --quiet --out "$scratch/dist" >/dev/null || [[ $? == 1 ]]
  [[ ! -d $scratch/dist ]] || cat "$scratch/dist/SHA256SUMS"
}

# Wine cannot delete a folder that a program watches.
cargo_for_windows test --no-fail-fast --lib --test cli -- --skip it_follows_edits_and_folders_that_come_and_go \
  --skip set_rules_see_the_skills_that_are_not_open >"$scratch/tests" </dev/null || true
passed=$(grep -c '^test .* ok$' "$scratch/tests")
failed=$(grep -c '^test .* FAILED$' "$scratch/tests") || true
# To run these too, install Git for Windows in $WINEPREFIX.
without_git=$(grep -c '^this test needs git' "$scratch/tests") || true
echo "tests: $passed passed, $((failed - without_git)) failed, $without_git need git"

status=0
if ((failed > without_git || $(grep -c '^test result' "$scratch/tests") < 2)); then
  cat "$scratch/tests"
  status=1
fi

for repository in "$@"; do
  (cd "$repository" && results "$linux") >"$scratch/linux"
  (cd "$repository" && results wine "$windows") >"$scratch/windows"
  if diff "$scratch/linux" "$scratch/windows"; then
    echo "same: $repository ($(wc -l <"$scratch/linux") lines)"
  else
    echo "DIFFERENT: $repository"
    status=1
  fi
done
exit $status
