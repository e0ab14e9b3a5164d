#!/bin/sh
# Installs whatever a job needs and is missing, brings the build up to date, then runs the rest of the command line.
# Usage: with-setup.sh code|demo|bench|screenshots|test|clients COMMAND...
set -eu
cd "$(dirname "$0")/.."
job=$1
shift

fail() {
  echo "$1" >&2
  exit 1
}

# Usage: fetch FOLDER PROGRAM PACKAGE. Puts a conda-forge package in .tools/FOLDER, unless its program is there.
fetch() {
  [ -x ".tools/$1/bin/$2" ] && return
  command -v micromamba >/dev/null || fail "This needs $3. Install micromamba, which can fetch it, then run this again."
  echo "Fetching $3 from conda-forge into .tools/$1" >&2
  micromamba create -q -y -p "$PWD/.tools/$1" -c conda-forge "$3" >&2 || fail "micromamba could not fetch $3."
}

# Usage: install_locked FOLDER OPTION... Runs `npm ci` there, unless that lock file is installed already.
install_locked() (
  cd "$1"
  shift
  cmp -s package-lock.json node_modules/.installed-lock && return
  npm ci --no-audit --no-fund "$@" >&2
  cp package-lock.json node_modules/.installed-lock
)

# Usage: install_tools FROM NAME OPTION... Installs the packages that the folder FROM locks in .tools/NAME.
install_tools() (
  into=".tools/$2"
  mkdir -p "$into"
  cp "$1/package.json" "$1/package-lock.json" "$into"
  shift 2
  install_locked "$into" "$@"
)

node_is_recent() {
  node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(a * 100 + b >= 2219 ? 0 : 1)' 2>/dev/null
}

if ! node_is_recent; then
  command -v micromamba >/dev/null || [ -x .tools/node/bin/node ] ||
    fail "Install Node.js 22.19 or later (or micromamba, which can fetch it), then run this again."
  fetch node node nodejs=24
  PATH="$PWD/.tools/node/bin:$PATH"
fi
PATH="$PWD/node_modules/.bin:$PATH:/usr/sbin:/sbin:$PWD/.tools/ntfy/bin"
export PATH

install_locked . --include=dev
node build/index.mjs

missing=""
need() { command -v "$1" >/dev/null || missing="$missing $2"; }
if [ "$job" != code ] && [ "$job" != demo ] && [ "$job" != clients ]; then
  need git git
  need tmux tmux
  need rg ripgrep
  need chromium chromium
  if [ "$(uname)" = Linux ]; then
    need fdfind fd-find
    need ps procps
    need Xvfb xvfb
    need xdotool xdotool
    need openbox openbox
    need wmctrl wmctrl
    ldconfig -p | grep -q libwebkit2gtk-4.1 || missing="$missing libwebkit2gtk-4.1-0"
  fi
fi
if [ "$job" = test ]; then
  need firefox-esr firefox-esr
  need xclip xclip
  need openssl openssl
  need sshd openssh-server
  need jq jq
fi
if [ "$job" = test ] || [ "$job" = clients ] || [ "$job" = bench ]; then
  need ip iproute2
  need unshare util-linux
fi
if [ "$job" = clients ]; then
  need tmux tmux
  need git git
  need rg ripgrep
fi
if [ "$job" = screenshots ]; then
  need xterm xterm
  need import imagemagick
  fc-list 2>/dev/null | grep -q Inter || missing="$missing fonts-inter"
fi
if [ -n "$missing" ]; then
  [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null || fail "Install these system packages (Debian names), then run this again:$missing"
  apt-get update -qq >&2
  # shellcheck disable=SC2086
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing fonts-dejavu-core >&2
fi

if [ "$job" = test ]; then
  command -v ntfy >/dev/null || fetch ntfy ntfy ntfy
  fetch node22 node "nodejs=22"
  # Their peers are Pi's packages, which the Pi under test provides.
  install_tools test/packages packages --legacy-peer-deps
fi
if [ "$job" = clients ] || [ "$job" = bench ]; then
  install_tools test/clients/packages clients
fi

exec "$@"
