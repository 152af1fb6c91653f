#!/usr/bin/env bash
# download.sh REPOSITORY_URL FOLDER, run at the top of a checkout. Use only bash 3.2, which macOS has.
# Puts the binary of the release that was built from this checkout into FOLDER. If it cannot, it says why and fails.
set -euo pipefail

give_up() {
  echo "skillcheck: $1, so it is built from source" >&2
  exit 1
}

repository=${1%/}
folder=$2
version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)

protocol=https
if [[ $repository =~ ^http://(127\.0\.0\.1|localhost)(:[0-9]+)?(/|$) ]]; then
  protocol=http
elif [[ $repository != https://* ]]; then
  give_up "its repository has no HTTPS address"
fi

binary=skillcheck extension=tar.gz
case $(uname -s) in
  Linux) system=unknown-linux-gnu ;;
  Darwin) system=apple-darwin ;;
  MINGW* | MSYS* | CYGWIN*) system=pc-windows-msvc binary=skillcheck.exe extension=zip ;;
  *) give_up "no release has a binary for this system" ;;
esac
processor=$(uname -m)
name=skillcheck-$version-${processor/arm64/aarch64}-$system
archive=$name.$extension

# Beside the destination, so that the last step is a rename and no run sees half a binary.
mkdir -p "$folder"
scratch=$(mktemp -d "$folder/download.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

download() {
  curl --fail --silent --location --proto "=$protocol" --connect-timeout 10 --max-time 120 \
    --output "$scratch/$1" "$repository/releases/download/v$version/$1"
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi
}

download SOURCES || give_up "release $version cannot be downloaded"
[[ $(cat "$scratch/SOURCES") == "$(bash "$(dirname "$0")/sources.sh")" ]] ||
  give_up "this checkout differs from release $version"
{ download SHA256SUMS && download "$archive"; } || give_up "$archive cannot be downloaded"
digest=$(sha256 <"$scratch/$archive")
grep -qFx "${digest%% *}  $archive" "$scratch/SHA256SUMS" || give_up "warning: $archive does not match its checksum"

if [[ $extension == zip ]]; then
  unzip -q "$scratch/$archive" "$name/$binary" -d "$scratch"
else
  tar -xzf - -C "$scratch" "$name/$binary" <"$scratch/$archive"
fi || give_up "$archive cannot be unpacked"
# For example, a system with an older glibc, or with none.
"$scratch/$name/$binary" --version >/dev/null 2>&1 || give_up "the binary in $archive does not run here"
mv "$scratch/$name/$binary" "$folder/$binary"
