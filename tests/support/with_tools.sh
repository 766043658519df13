#!/bin/sh
# usage: with_tools.sh FOLDER COMMAND...
# Runs the command with the folder first on PATH, or skips it if the folder is not there.
[ -d "$1" ] || { echo "skipped: $1 is not installed" && exit 77; }
PATH=$1:$PATH
shift
exec "$@"
