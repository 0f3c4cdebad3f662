# shellcheck shell=bash
# Installs what the other scripts need, outside the checkout. Each function does nothing if its tool is there.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=${SCALEWRIGHT_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/scalewright}
export PATH="$tools/bin:$PATH:$tools/conda/bin"
# Panic messages name source files, and must not give away the builder's folders.
export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src=crates"
cd "$root" || exit

say() { printf '==> %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null; }

# Adds packages from conda-forge to one environment. Fails where there is no micromamba.
from_conda() {
  has micromamba || return 1
  say "Installing $* from conda-forge into $tools/conda"
  local verb=create
  [ -d "$tools/conda/conda-meta" ] && verb=install
  micromamba "$verb" --yes --quiet --prefix "$tools/conda" --channel conda-forge "$@" >&2
}

from_apt() {
  has apt-get && [ "$(id -u)" = 0 ] || return 1
  say "Installing $* with apt-get"
  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

need_site_tools() {
  if ! rustup target list --installed | grep -qx wasm32-unknown-unknown; then
    say "Adding Rust's WebAssembly target"
    rustup target add wasm32-unknown-unknown
  fi
  if ! has trunk && ! from_conda trunk=0.21.14; then
    say "Building Trunk into $tools, which takes some minutes"
    cargo install --locked trunk --version 0.21.14 --root "$tools"
  fi
  if ! has wasm-opt && ! from_conda binaryen=121; then
    say "Building wasm-opt into $tools, which takes some minutes"
    cargo install --locked wasm-opt --root "$tools"
  fi
  # The program and the library must be the very same version.
  local wanted
  wanted=$(grep -A1 '^name = "wasm-bindgen"$' Cargo.lock | sed -n 's/^version = "\(.*\)"/\1/p')
  if [ "$(wasm-bindgen --version 2>/dev/null)" != "wasm-bindgen $wanted" ]; then
    say "Building wasm-bindgen $wanted into $tools, which takes a minute or two"
    # Optimising it would take far longer than it ever runs.
    CARGO_PROFILE_DEV_DEBUG=false CARGO_PROFILE_DEV_DEBUG_ASSERTIONS=false CARGO_INCREMENTAL=0 \
      cargo install wasm-bindgen-cli --debug --version "$wanted" --bin wasm-bindgen --root "$tools" --force
  fi
}

need_browser() {
  if [ ! -d tests/browser/node_modules ] || [ tests/browser/package-lock.json -nt tests/browser/node_modules ]; then
    say "Installing Playwright and the JavaScript checkers into tests/browser/node_modules"
    npm ci --prefix tests/browser --no-audit --no-fund >&2
  fi
  CHROMIUM=${CHROMIUM:-$(command -v chromium chromium-browser google-chrome | head -n 1 || true)}
  if [ -z "$CHROMIUM" ] && from_apt chromium fonts-inter; then
    CHROMIUM=$(command -v chromium)
  fi
  if [ -z "$CHROMIUM" ]; then
    say "Chromium is needed. Install it (on Debian: sudo apt-get install chromium), or set CHROMIUM to its path."
    exit 1
  fi
  export CHROMIUM
}

# A browser that cannot be had is skipped, and the test says so.
need_other_browsers() {
  has firefox-esr || has firefox || from_apt firefox-esr || from_conda firefox || true
  has WebKitWebDriver || from_apt webkit2gtk-driver xvfb xauth || true
  FIREFOX=${FIREFOX:-$(command -v firefox-esr firefox | head -n 1 || true)}
  has xvfb-run && WEBKIT_DRIVER=${WEBKIT_DRIVER:-$(command -v WebKitWebDriver || true)}
  export FIREFOX WEBKIT_DRIVER
}

# The vendors' own tools, which judge the exports. Tests that lack one are skipped and say so.
need_validators() {
  if [ ! -x "$tools/conda/bin/tofu" ] || [ ! -x "$tools/conda/bin/shellcheck" ]; then
    from_conda bicep dotnet=8 opentofu terraform-provider-azurerm actionlint shellcheck ||
      say "Without micromamba, Bicep, OpenTofu and actionlint are not installed"
  fi
  [ -x "$tools/conda/bin/tofu" ] && export SCALEWRIGHT_CONDA=$tools/conda
  has jq || from_conda jq || from_apt jq || say "Install jq, which the exported aliyun script needs"
  if ! cmp -s tests/validators/requirements.txt "$tools/python/requirements.txt" && has python3; then
    say "Installing Alibaba's SDK, Azure's command line and the Python checkers into $tools/python"
    # Only the parser of `az` is used, so the libraries of its other hundred services are left out.
    python3 -m venv "$tools/python" && "$tools/python/bin/pip" install --quiet --requirement tests/validators/requirements.txt >&2 &&
      "$tools/python/bin/pip" install --quiet --no-deps azure-cli==2.91.0 >&2 &&
      cp tests/validators/requirements.txt "$tools/python/"
  fi
  [ -x "$tools/python/bin/ruff" ] && export SCALEWRIGHT_PYTHON=$tools/python/bin/python
  return 0
}
