#!/bin/sh
# Takes the host compiler's place in a confined build, to add the line tables that findings need,
# and to link the runtime that can be replaced, whatever other toolkits the machine has.
PATH=${PATH#*:}
exec "${0##*/}" -g1 -L/warpmark/bin "$@"
