#!/usr/bin/env bash
# as_user.sh TESTS ARGUMENT...: when root runs the tests, runs some again as an ordinary user, from
# a copy that the user can reach. Ends with 77 where that cannot be done.
set -euo pipefail
skip() { echo "skipped: $1" && exit 77; }
((EUID == 0)) || skip "only root can change the user"
command -v setpriv >/dev/null || skip "there is no setpriv"
build=$(dirname "$1")
shift
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -rL "$build"/{warpmark,warpmark-tests,warpmark-attempt,libexec,share} "$copy"
chmod -R a+rX "$copy"
cd "$copy"
user=(setpriv --reuid=65534 --regid=65534 --clear-groups env HOME=/nonexistent)
# Its libraries, and the program that NEEDED_PROGRAM names, may lie in root's home.
"${user[@]}" ./warpmark --version >/dev/null 2>&1 || skip "another user cannot start warpmark"
[[ -z ${NEEDED_PROGRAM:-} ]] || "${user[@]}" test -x "$NEEDED_PROGRAM" || skip "another user cannot start $NEEDED_PROGRAM"
"${user[@]}" ./warpmark-tests "$@"
