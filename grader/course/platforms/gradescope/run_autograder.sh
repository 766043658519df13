#!/usr/bin/env bash
# Gradescope runs this for each submission.
set -uo pipefail
cd "$(dirname "$0")" || exit
[[ -d source ]] || cd ..

# This fallback remains if warpmark does not start. It has no score, since 0 would be a mark.
mkdir -p results
cat >results/results.json <<'JSON'
{"output": "Not run: warpmark did not start. This is no mark; please tell the teaching staff.",
 "output_format": "text", "extra_data": {"format": 1, "status": "not-run"},
 "tests": [{"name": "Not run"}, {"name": "Not final", "visibility": "hidden"}]}
JSON

# Gradescope's own time limit would give 0 and show nothing, so this one comes first.
timeout --kill-after=10 @SECONDS@ source/warpmark/build/warpmark gradescope-run @ARGUMENTS@
exit 0
