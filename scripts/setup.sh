#!/usr/bin/env bash
# Installs what `make` needs and the machine lacks. Usage: setup.sh build|test|fuzz
set -euo pipefail
cd "$(dirname "$0")/.."

TRUNK_VERSION=0.22.1
WASM_SPLIT_VERSION=0.2.4
CARGO_FUZZ_VERSION=0.13.2

has() { command -v "$1" >/dev/null; }

give_up() {
  echo "setup: $1" >&2
  exit 1
}

install() {
  local what=$1
  shift
  echo "setup: installing $what"
  "$@" || give_up "could not install $what. Install it yourself, then run make again."
}

cargo_install() {
  local crate=$1 version=$2
  shift 2
  install "$crate $version (a few minutes)" \
    cargo install "$crate@$version" --locked --debug --force --root "$SAGO_TOOLS" "$@"
}

cargo_tool() {
  local program=$1 crate=$2 version=$3
  [[ $("$program" --version 2>/dev/null) == "$program $version"* ]] || cargo_install "$crate" "$version"
}

apt_get() {
  has apt-get || return
  local sudo=()
  [[ $EUID == 0 ]] || sudo=(sudo)
  "${sudo[@]}" apt-get "$@"
}

apt_install() {
  apt_get update -qq && apt_get install -y -qq "$@"
}

# Takes one program out of its package. Installing the package would start it as a service.
apt_unpack() (
  folder=$(mktemp -d) && trap 'rm -rf "$folder"' EXIT && cd "$folder" &&
    apt_get update -qq && mkdir -p "$SAGO_TOOLS/bin" &&
    apt-get download -qq "$1" && dpkg-deb --extract ./*.deb . && cp usr/*bin/"$1" "$SAGO_TOOLS/bin"
)

# A real AG-UI framework, as its recipe pins it, in a virtual environment of its own.
framework() {
  local home=$SAGO_TOOLS/$1 pins=examples/ag-ui/$1/requirements.txt
  cmp -s "$pins" "$home/requirements.txt" && "$home/bin/python" -c "" 2>/dev/null && return
  python3 -c "import ensurepip" 2>/dev/null || install "Python" apt_install python3 python3-venv
  install "a virtual environment for $1" python3 -m venv --clear "$home"
  install "$1" "$home/bin/python" -m pip install --quiet --disable-pip-version-check -r "$pins"
  cp "$pins" "$home/requirements.txt"
}

for_build() {
  has cargo || give_up "Rust is missing. See https://rustup.rs"
  has npm || give_up "Node 26 or later is missing. See https://nodejs.org"
  [[ -d $(rustc --print target-libdir --target wasm32-unknown-unknown) ]] ||
    install "Rust's wasm target" rustup target add wasm32-unknown-unknown
  [[ -d $(rustc --print sysroot)/lib/rustlib/src/rust/library ]] ||
    install "the source of Rust's standard library" rustup component add rust-src
  [[ node_modules/.package-lock.json -nt package-lock.json ]] ||
    install "the npm packages" npm ci --include=dev --ignore-scripts --no-audit --no-fund
  cargo_tool trunk trunk "$TRUNK_VERSION"
  # It has no --version, so its install record is asked.
  grep -qs "wasm_split_cli_support $WASM_SPLIT_VERSION " "$SAGO_TOOLS/.crates.toml" ||
    cargo_install wasm_split_cli_support "$WASM_SPLIT_VERSION" --features build-binary
  cargo_tool wasm-bindgen wasm-bindgen-cli \
    "$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)"
}

for_test() {
  for_build
  { cargo fmt --version && cargo clippy --version; } >/dev/null 2>&1 ||
    install "rustfmt and clippy" rustup component add rustfmt clippy
  framework pydantic-ai
  framework langgraph
  has chromium || install Chromium apt_install chromium
  has firefox-esr || install Firefox apt_install firefox-esr
  has WebKitWebDriver || install WebKitGTK apt_install webkit2gtk-driver
  has Xvfb || install Xvfb apt_install xvfb
  # The server's tests run the recipes of its docs.
  for program in curl sqlite3; do has $program || install $program apt_install $program; done
  for proxy in caddy nginx; do has $proxy || install $proxy apt_unpack $proxy; done
}

for_fuzz() {
  has c++ || install "a C++ compiler" apt_install g++
  cargo_tool cargo-fuzz cargo-fuzz "$CARGO_FUZZ_VERSION"
}

"for_$1"
