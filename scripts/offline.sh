#!/bin/sh
# Runs a command in a new network namespace, where nothing but its own loopback can be reached. Linux only.
set -eu
exec unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' offline "$@"
