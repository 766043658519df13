#!/bin/sh
# Takes the host compiler's place in a confined build, to add the line tables that findings need.
PATH=${PATH#*:}
exec "${0##*/}" -g1 "$@"
