#!/bin/sh
set -e
biome ci --error-on-warnings --colors=off
tsc
node scripts/check-imports.ts
