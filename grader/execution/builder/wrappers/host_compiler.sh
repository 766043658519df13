#!/bin/sh
# Takes the host compiler's place in a confined build, to add the line tables that findings need,
# and to link the runtime that can be replaced, whatever other toolkits the machine has.
# With DWARF 5, addr2line puts a file's first function into nvcc's intermediate source.
PATH=${PATH#*:}
# A tail call would leave no frame, and so no line, for a function's last call.
exec "${0##*/}" -gdwarf-4 -g1 -L/warpmark/bin "$@" -fno-optimize-sibling-calls
