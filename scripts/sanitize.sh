# shellcheck shell=bash
# The tests and the fuzzers under ASan and UBSan. Sourced by ./dev, after install.sh.

sanitized=build/sanitized

build_sanitized() {
  install_dependencies
  install_tools "clang++-16 clang-16 -" "/usr/lib/llvm-16/lib/clang/16/include/sanitizer/asan_interface.h libclang-rt-16-dev -" "llvm-symbolizer llvm -"
  cmake -S . -B "$sanitized" -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++-16 -DWARPMARK_SANITIZE=ON -DWARPMARK_WARNINGS_AS_ERRORS=OFF
  cmake --build "$sanitized" --parallel "$(nproc)" --target "$@"
}

# usage: fuzz [SECONDS [TARGET...]]
fuzz() {
  local seconds=${1:-600} names=("${@:2}") name
  ((${#names[@]})) || names=(answers expression outputs protocol ptx quantity report)
  build_sanitized "${names[@]/#/fuzz-}"
  for name in "${names[@]}"; do
    mkdir -p "$sanitized/corpus/$name"
    "$sanitized/fuzz-$name" -max_total_time="$seconds" -timeout=20 -max_len=8192 -artifact_prefix="tests/data/fuzz/$name/" \
      "$sanitized/corpus/$name" "tests/data/fuzz/$name"
  done
}
