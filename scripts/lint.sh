# shellcheck shell=bash
# The formatter and the linters. Sourced by ./dev, after install.sh.

tidy_prefix=$PWD/.deps/tidy
tidy_build=build/tidy

sources() {
  find grader reference student_template examples specs scripts tests bench -type f \( "$@" \) -not -path 'tests/data/*' -print0
}

# From version 22 on it leaves system headers alone. With those precompiled too, it takes a quarter
# of the time of Debian's, which stands in where conda-forge is out of reach.
install_quick_tidy() {
  [[ -x $tidy_prefix/bin/clang-tidy ]] || { conda_client >/dev/null && conda_install "$tidy_prefix" clang-tools=22 clang-22; }
}

tidy() {
  local linter=(clang-tidy) headers=$tidy_build/system_headers
  if install_quick_tidy; then
    local options=(-std=c++20 -O1 -fPIC)
    printf '#include <%s>\n' algorithm array chrono cmath deque filesystem fmt/format.h fstream functional \
      iostream map memory mutex optional set span string thread variant vector >"$headers.hpp"
    "$tidy_prefix/bin/clang++-22" --sysroot=/ "${options[@]}" -idirafter "${tools:?}/include" -fpch-instantiate-templates \
      "$headers.hpp" -o "$headers.pch"
    # The targets' options differ in ways that these headers do not notice.
    options+=(-include-pch "$PWD/$headers.pch" -Xclang -fno-validate-pch)
    # For doctest's __COUNTER__, and for a call inside GCC 12's std::stable_sort.
    options+=(-Wno-c2y-extensions -Wno-deprecated-declarations)
    linter=("$tidy_prefix/bin/clang-tidy" "${options[@]/#/--extra-arg=}")
  fi
  xargs -0 -n 1 -P "$(nproc)" "${linter[@]}" -p "$tidy_build" --quiet 2> >(grep -v 'generated\.$' >&2)
}

lint_scripts() {
  local web=grader/service/web
  local programs=$web/node_modules/.bin
  sources -name '*.ts' -o -name '*.mjs' | xargs -0 "$programs/prettier" --print-width 120 --log-level warn --check
  sources -name '*.ts' -o -name '*.mjs' | xargs -0 "$programs/eslint" --config "$web/eslint.config.mjs" --max-warnings 0
  "$programs/tsc" --project "$web"
}

lint() {
  lint_scripts
  sources -name '*.cpp' -o -name '*.hpp' -o -name '*.cu' -o -name '*.cuh' | xargs -0 clang-format --dry-run --Werror
  sources -name '*.sh' | xargs -0 shellcheck --external-sources --check-sourced dev .ci/run
  # Only for its list of commands, as clang cannot read the headers that GCC precompiled.
  configure "$tidy_build" -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON
  # Exercises are compiled by their own toolchains, and are not in this list.
  sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' "$tidy_build/compile_commands.json" | sort -u | tr '\n' '\0' | tidy
}
