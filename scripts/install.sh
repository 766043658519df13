# shellcheck shell=bash
# Finds or installs what warpmark needs. Sourced by ./dev, from the top of the checkout.

tools=$PWD/.deps/tools
toolkit=$PWD/.deps/cuda
openmpi5=$PWD/.deps/openmpi5
web_packages=$PWD/.deps/web
nvcc=

# What shows that it is there (a program, a header or data), its Debian package, its conda-forge package.
needs=(
  "g++ g++ gxx=12"
  "addr2line binutils binutils"
  "cmake cmake cmake"
  "make make make"
  "ninja ninja-build ninja"
  "bwrap bubblewrap bubblewrap"
  "absl/time/time.h libabsl-dev libabseil"
  "archive.h libarchive-dev libarchive"
  "CLI/CLI.hpp libcli11-dev cli11"
  "cmark-gfm.h libcmark-gfm-dev cmark-gfm"
  "cmark-gfm-core-extensions.h libcmark-gfm-extensions-dev cmark-gfm"
  "curl-config libcurl4-openssl-dev libcurl"
  "doctest/doctest.h doctest-dev doctest"
  "eigen3/Eigen/src/Core/Matrix.h libeigen3-dev eigen"
  "fmt/format.h libfmt-dev fmt"
  "jpeglib.h libjpeg-dev libjpeg-turbo"
  "microhttpd.h libmicrohttpd-dev libmicrohttpd"
  "nlohmann/json.hpp nlohmann-json3-dev nlohmann_json"
  "openssl/evp.h libssl-dev openssl"
  "png.h libpng-dev libpng"
  "pugixml.hpp libpugixml-dev pugixml"
  "qpdf/QPDF.hh libqpdf-dev qpdf"
  "seccomp.h libseccomp-dev libseccomp"
  "sqlite3.h libsqlite3-dev libsqlite"
  "unicode/ucsdet.h libicu-dev icu"
  "yaml-cpp/yaml.h libyaml-cpp-dev yaml-cpp"
  "zlib.h zlib1g-dev zlib"
  "share/zoneinfo/Europe tzdata tzdata"
)
linters=(
  "clang-format clang-format clang-format=14"
  "clang-tidy clang-tidy clang-tools=14"
  "shellcheck shellcheck shellcheck"
)

yardsticks=("oclgrind-kernel oclgrind -" "/usr/bin/time time -")

# Tests that lack one of these are reported as skipped.
browser=("chromium chromium -")
cluster=("/usr/sbin/slurmctld slurmctld -" "/usr/sbin/slurmd slurmd -" "sbatch slurm-client -" "munge munge -" "ip iproute2 -")

# For the course's optional toolchains. Parts that lack one of these are not run.
toolchains=(
  "clang++ clang -"
  "share/doc/libomp-dev libomp-dev -"
  "share/doc/libclang-rt-dev libclang-rt-dev -"
  "valgrind valgrind -"
  "CL/cl.h opencl-c-headers -"
  "share/doc/ocl-icd-opencl-dev ocl-icd-opencl-dev -"
  "share/pocl pocl-opencl-icd -"
  "oclgrind oclgrind -"
  "mpirun openmpi-bin -"
  "share/doc/libopenmpi-dev libopenmpi-dev -"
)

uses_private_tools() { [[ -d $tools/conda-meta ]]; }

is_present() {
  if [[ $1 == /* ]]; then
    [[ -e $1 ]]
  elif uses_private_tools; then
    [[ -e $tools/bin/$1 || -e $tools/include/$1 || -e $tools/$1 ]]
  elif [[ $1 == share/* ]]; then
    [[ -e /usr/$1 ]]
  elif [[ $1 == *.h* ]]; then
    [[ -e /usr/include/$1 || -e /usr/local/include/$1 ]]
  else
    command -v "$1" >/dev/null
  fi
}

as_root() { if ((EUID == 0)); then "$@"; else sudo -n "$@"; fi; }

can_use_apt() {
  [[ ${WARPMARK_INSTALLER:-} != conda ]] && ! uses_private_tools && command -v apt-get >/dev/null && as_root true 2>/dev/null
}

apt_install() {
  echo "dev: installing with apt: $*"
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  as_root "${apt[@]}" update
  as_root "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null
}

conda_client() { command -v micromamba || command -v mamba || command -v conda; }

conda_install() {
  local prefix=$1 action=create
  shift
  [[ ! -d $prefix/conda-meta ]] || action=install
  echo "dev: installing from conda-forge into $prefix: $*"
  "$(conda_client)" "$action" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

install_tools() {
  local need sign debian conda missing=() everything=()
  for need in "$@"; do
    read -r sign debian conda <<<"$need"
    # Only optional tools have no package in conda-forge.
    [[ $conda != - ]] || can_use_apt || continue
    [[ $conda == - ]] || everything+=("$conda")
    is_present "$sign" || missing+=("$debian")
  done
  if ((${#missing[@]} == 0)) && { [[ ${WARPMARK_INSTALLER:-} != conda ]] || uses_private_tools; }; then
    return
  elif can_use_apt; then
    apt_install "${missing[@]}"
  elif conda_client >/dev/null; then
    # All of them, since conda-forge's libraries need conda-forge's compiler.
    conda_install "$tools" "${everything[@]}"
  else
    echo "dev: these Debian packages are missing: ${missing[*]}" >&2
    echo "dev: install them, or run 'sudo -v' first, or put micromamba, mamba or conda on PATH." >&2
    return 1
  fi
}

find_nvcc() {
  local candidate
  for candidate in "${WARPMARK_NVCC:-}" "$toolkit/bin/nvcc" "$(command -v nvcc)" "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc"; do
    if [[ -x $candidate && $("$candidate" --version) =~ release\ 1[23]\. ]]; then
      # shellcheck disable=SC2034  # ./dev reads it
      nvcc=$candidate
      return
    fi
    # Whoever asks for conda gets its toolkit too.
    [[ ${WARPMARK_INSTALLER:-} != conda || $candidate != "$toolkit/bin/nvcc" ]] || break
  done
  return 1
}

install_toolkit() {
  if find_nvcc; then
    return
  elif conda_client >/dev/null; then
    echo "dev: the CUDA toolkit (about 3 GB on disk) comes under NVIDIA's licence; see docs/reference/virtual-gpu.md."
    conda_install "$toolkit" "cuda-version=${WARPMARK_CUDA:-13}" cuda-nvcc cuda-cudart-dev cuda-cupti-dev cuda-profiler-api \
      cuda-driver-dev cuda-nvtx-dev libcublas-dev libcufft-dev libcurand-dev
  elif can_use_apt && [[ $(apt-cache policy nvidia-cuda-toolkit) =~ Candidate:\ 1[23]\. ]]; then
    apt_install nvidia-cuda-toolkit
  fi
  find_nvcc && return
  echo "dev: there is no nvcc 12 or 13, so programs cannot be marked; the paper parts can." >&2
  echo "dev: put micromamba, mamba or conda on PATH and run this again, or install the CUDA toolkit." >&2
}

# The packages lie outside the sources, and links lead there from where they are imported.
install_web_packages() {
  local folder sources=grader/service/web
  install_tools "${needs[@]}" "npm npm nodejs=22" || return
  if ! cmp -s "$sources/package-lock.json" "$web_packages/installed.json"; then
    echo "dev: installing the pages' packages with npm into $web_packages"
    mkdir -p "$web_packages"
    cp "$sources"/package{,-lock}.json "$web_packages"
    npm ci --prefix "$web_packages" --ignore-scripts --no-audit --no-fund --loglevel=error || return
    cp "$sources/package-lock.json" "$web_packages/installed.json"
  fi
  for folder in "$sources" tests/service; do ln -sfn "$web_packages/node_modules" "$folder/node_modules"; done
}

install_test_tools() {
  install_tools "${toolchains[@]}" || echo "dev: some toolchains are missing, so their parts will be skipped." >&2
  install_tools "${browser[@]}" || echo "dev: there is no Chromium, so its test will be skipped." >&2
  [[ -x $openmpi5/bin/mpirun ]] || { conda_client >/dev/null && conda_install "$openmpi5" openmpi=5; } ||
    echo "dev: there is no Open MPI 5, so its test will be skipped." >&2
  # On a machine of a real cluster, the packages would start daemons that join it.
  if [[ -e /etc/slurm/slurm.conf ]] || command -v sbatch >/dev/null; then return; fi
  install_tools "${cluster[@]}" || echo "dev: there is no Slurm, so its test will be skipped." >&2
}

install_dependencies() {
  [[ ${1:-} != linters ]] || needs+=("${linters[@]}")
  [[ ${1:-} != yardsticks ]] || needs+=("${yardsticks[@]}")
  install_tools "${needs[@]}"
  if uses_private_tools; then PATH=$tools/bin:$PATH; fi
  install_toolkit
  # An autograder's zip has no tests, and needs no pages.
  [[ ! -d tests ]] || install_web_packages || echo "dev: without Node.js and its packages, all works but serve." >&2
}
