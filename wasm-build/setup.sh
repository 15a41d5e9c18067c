#!/bin/sh
# Installs whichever of its arguments are missing, and says so. An argument is a tool, which comes from Debian's
# packages, or a node_modules folder, which comes from the lock file beside it. Node itself is only checked:
# node-MAJOR.MINOR names the oldest version that will do.
set -eu

has() {
  command -v "$1" >/dev/null 2>&1
}

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

# The browser tests look in the same places, in tests/web/.
has_tool() {
  case $1 in
  chromium) [ -n "${CHROMIUM:-}" ] || has chromium || has chromium-browser || has google-chrome ;;
  firefox) [ -n "${FIREFOX:-}" ] || has firefox-esr || has firefox ;;
  libfuzzer) has clang && ls "$(clang --print-runtime-dir)"/libclang_rt.fuzzer* >/dev/null 2>&1 ;;
  *) has "$1" ;;
  esac
}

package_of() {
  case $1 in
  emcc) echo emscripten ;;
  firefox) echo firefox-esr ;;
  java) echo default-jre-headless ;;
  libfuzzer) echo clang libclang-rt-dev ;;
  *) echo "$1" ;;
  esac
}

source_of() {
  case $1 in
  emcc) echo "install the Emscripten SDK (https://emscripten.org) and put emcc on PATH" ;;
  chromium) echo "install Chromium or Chrome, and put it on PATH or set CHROMIUM to its path" ;;
  firefox) echo "install Firefox, and put it on PATH or set FIREFOX to its path" ;;
  java) echo "install a Java runtime (https://openjdk.org) and put java on PATH" ;;
  z3) echo "install Z3 (https://github.com/Z3Prover/z3) and put z3 on PATH" ;;
  git) echo "install Git (https://git-scm.com) and put git on PATH" ;;
  npm) echo "it comes with Node.js (https://nodejs.org)" ;;
  *) echo "it comes with LLVM (https://llvm.org)" ;;
  esac
}

cannot_install() {
  echo "Cannot install what is missing: $1." >&2
  for tool in $missing; do echo "  $tool: $(source_of "$tool")" >&2; done
  fail "On Debian or Ubuntu, run as root: apt-get install$packages"
}

# Turns 20.16 or 20.16.1 into 20016.
version_number() {
  minor=${1#*.}
  echo $((${1%%.*} * 1000 + ${minor%%.*}))
}

check_node() {
  advice="Get Node.js $1 or later from https://nodejs.org."
  has node || fail "node is missing. $advice"
  version=$(node --version)
  [ "$(version_number "${version#v}")" -ge "$(version_number "$1")" ] || fail "node $version is too old. $advice"
}

install_tools() {
  packages=
  for tool in $missing; do packages="$packages $(package_of "$tool")"; done
  has apt-get || cannot_install "this system has no apt-get"
  as_root=
  if [ "$(id -u)" != 0 ]; then
    has sudo || cannot_install "you are not root, and there is no sudo"
    as_root=sudo
  fi
  echo "Installing with ${as_root:+sudo }apt-get:$packages"
  # One unreachable source fails the update, though the packages may well come from another.
  $as_root apt-get update -qq || true
  # shellcheck disable=SC2086 # The list is meant to be split into words.
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $packages ||
    cannot_install "apt-get failed"
}

# The copy of the lock file records a finished install, and stays right whatever a checkout does to file times.
install_node_modules() {
  project=$(dirname "$1")
  if cmp -s "$project/package-lock.json" "$1/.installed"; then return; fi
  echo "Installing the npm packages of package-lock.json into $1"
  (cd "$project" && npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error) ||
    fail "Cannot install the npm packages. Check the network, then run make again."
  cp "$project/package-lock.json" "$1/.installed"
}

missing=
folders=
for need in "$@"; do
  case $need in
  node-*) check_node "${need#node-}" ;;
  *node_modules) folders="$folders $need" ;;
  *) has_tool "$need" || missing="$missing $need" ;;
  esac
done

if [ -n "$folders" ] && ! has npm; then missing="$missing npm"; fi
if [ -n "$missing" ]; then install_tools; fi
for folder in $folders; do install_node_modules "$folder"; done
