#!/bin/sh
# usage: validate.sh WARPMARK ASSIGNMENT [OPTION...]
# Validates an assignment. A part that this machine cannot run makes the test a skipped one.
warpmark=$1
shift
report=$("$warpmark" validate "$@" --quick)
status=$?
echo "$report"
case $status:$report in 0:*"skipped: "*"Not run: "*) exit 77 ;; esac
exit "$status"
