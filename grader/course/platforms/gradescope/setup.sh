#!/usr/bin/env bash
# Gradescope runs this once, as root and with a network, when it builds the image.
set -euo pipefail
cd "$(dirname "$0")/warpmark"

# Everything comes from conda-forge, since the compiler of Ubuntu 22.04 is too old.
if ! command -v micromamba >/dev/null; then
  if command -v apt-get >/dev/null; then
    apt-get -qq update
    DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends bzip2 ca-certificates curl
  fi
  curl -fsSL --retry 3 https://micro.mamba.pm/api/micromamba/linux-64/latest | tar -xj -C /usr/local bin/micromamba
fi

export MAMBA_ROOT_PREFIX=$PWD/.deps/downloads
WARPMARK_INSTALLER=conda WARPMARK_WARNINGS_AS_ERRORS=OFF bash ./dev build
test -x .deps/cuda/bin/nvcc
rm -rf "$MAMBA_ROOT_PREFIX"
