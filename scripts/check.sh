#!/bin/sh
set -e
biome ci --error-on-warnings --colors=off
tsc
node build/index.mjs
node scripts/check-imports.ts
