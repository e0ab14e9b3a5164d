#!/bin/sh
# Installs whatever a job needs and is missing, then runs the rest of the command line.
# Usage: with-setup.sh code|demo|test|screenshots COMMAND...
set -eu
cd "$(dirname "$0")/.."
job=$1
shift

fail() {
  echo "$1" >&2
  exit 1
}

node_is_recent() {
  node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(a * 100 + b >= 2219 ? 0 : 1)' 2>/dev/null
}

if ! node_is_recent; then
  if [ ! -x .tools/node/bin/node ]; then
    command -v micromamba >/dev/null || fail "Install Node.js 22.19 or later (or micromamba, which can fetch it), then run this again."
    echo "Fetching Node.js 24 from conda-forge into .tools/" >&2
    micromamba create -q -y -p "$PWD/.tools/node" -c conda-forge nodejs=24 >&2 ||
      fail "Install Node.js 22.19 or later, then run this again: micromamba could not fetch it."
  fi
  PATH="$PWD/.tools/node/bin:$PATH"
fi
PATH="$PWD/node_modules/.bin:$PATH"
export PATH

if ! cmp -s package-lock.json node_modules/.installed-lock; then
  npm ci --include=dev --no-audit --no-fund >&2
  cp package-lock.json node_modules/.installed-lock
fi

node build/index.mjs

missing=""
need() { command -v "$1" >/dev/null || missing="$missing $2"; }
if [ "$job" = test ] || [ "$job" = screenshots ]; then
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
    PATH="$PATH:/sbin" ldconfig -p | grep -q libwebkit2gtk-4.1 || missing="$missing libwebkit2gtk-4.1-0"
  fi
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

exec "$@"
