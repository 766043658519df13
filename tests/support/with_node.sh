#!/usr/bin/env bash
# Runs one file of tests/service. Status 77: Node.js, its packages or Chromium are missing.
# usage: with_node.sh WARPMARK FILE
set -euo pipefail
skip() { echo "skipped: $1" && exit 77; }
command -v node >/dev/null || skip "there is no Node.js"
[[ -d $(dirname "$2")/node_modules ]] || skip "the packages of the service's tests are missing"
if grep -q support/browser.mjs "$2" && ! command -v "${CHROMIUM:-chromium}" >/dev/null; then skip "there is no Chromium"; fi
WARPMARK=$1 exec node --test --test-reporter=spec "$2"
