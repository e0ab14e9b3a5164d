#!/bin/sh
set -e
biome ci --error-on-warnings
tsc
node scripts/check-imports.ts
