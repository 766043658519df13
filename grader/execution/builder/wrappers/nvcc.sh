#!/bin/bash
# Takes nvcc's place in a confined build. Whatever the build file asks for, the program gets plain
# PTX for the grader's architecture, line numbers, and a runtime that can be replaced.
# The log gets each kernel's registers and spills.
if [[ -n $WARPMARK_OPTIONS ]]; then
  mapfile -t extra <<<"$WARPMARK_OPTIONS"
  set -- "$@" "${extra[@]}"
fi
old_target='[ =\[,](sm|compute)_([1-6][0-9]|7[0-4])([] ,]|$)'
[[ " $*" =~ $old_target ]] && echo "warpmark info: asked for sm_${BASH_REMATCH[2]}" >&2
# Hopper always gets sm_90a, whose own instructions build for no other target.
# A real card of another kind could not load it.
target=("-arch=sm_$WARPMARK_ARCHITECTURE")
hopper='[ =\[,](sm|compute)_90a([] ,]|$)'
other='[ =\[,](sm|compute)_[0-9]+([] ,]|$)'
if [[ $WARPMARK_ARCHITECTURE == 90 || (" $*" =~ $hopper && -z $WARPMARK_IS_FOR_CARD && ! " $*" =~ $other) ]]; then
  target=(-gencode 'arch=compute_90a,code=[sm_90a,compute_90a]')
fi
kept=()
line_info=-lineinfo
while (($#)); do
  case $1 in
    -arch | --gpu-architecture | -code | --gpu-code | -gencode | --generate-code | -cudart | --cudart | \
      -compress-mode | --compress-mode | -Xfatbin | -ccbin | --compiler-bindir)
      shift
      ;;
    -arch=* | --gpu-architecture=* | -code=* | --gpu-code=* | -gencode=* | --generate-code=* | -cudart=* | \
      --cudart=* | -compress-mode=* | --compress-mode=* | \
      -Xfatbin=* | -ccbin=* | --compiler-bindir=* | -dlto | --dlink-time-opt | -lcudart_static | \
      -lineinfo | --generate-line-info | -no-compress | --no-compress | -res-usage | --resource-usage) ;;
    -lcublas_static | -lcublasLt_static | -lcufft_static | -lcurand_static) kept+=("${1%_static}") ;;
    -G | --device-debug) line_info=-G ;;
    *) kept+=("$1") ;;
  esac
  shift
done
exec "$WARPMARK_NVCC" "${target[@]}" -cudart shared --no-compress --resource-usage \
  "$line_info" "${kept[@]}"
