# shellcheck shell=bash
# The speed of `grade`. Sourced by run.sh, which sets these.
: "${class:?}" "${scratch:?}" "${nvcc?}"

# Status 3 may mean review, but what was not run would be marked too quickly.
grade() {
  build/warpmark grade gpus "$@" --seed 1 || (($? == 3)) && ! grep -q ',not-run,' "$3/grades.csv"
}

# Builds one submission with nothing but nvcc. A few do not build, and are timed as far as they get.
compile_alone() {
  find "$1" \( -name '*.cu' -o -name '*.c' \) -print0 |
    xargs -0 "$nvcc" -arch=sm_86 -I "$1" -I "$1/include" -o "$scratch/$(basename "$1")" || true
}

compile_class() {
  export -f compile_alone
  export nvcc scratch
  # shellcheck disable=SC2016  # for the inner shell
  printf '%s\0' "$class"/*/ | xargs -0 -n 1 -P "$(nproc)" bash -c 'compile_alone "$0"'
}

# Writes a Canvas download of so many made-up submissions, no two alike: the reference's data and
# plots, and one of the sample answer files.
make_paper_class() {
  local folder=$scratch/paper-$1
  mkdir "$folder"
  awk -v students="$1" -v folder="$folder" '
    FNR == 1 { name[++files] = FILENAME }
    { text[files] = text[files] $0 "\n" }
    END {
      for (s = 1; s <= students; ++s) for (f = 1; f <= 5; ++f) {
        target = f == 5 ? "answers.yaml" : name[f]
        sub(".*/", "", target)
        target = sprintf("%s/student_%d_%d_%s", folder, 10000 + s, 100000 + 5 * s + f, target)
        printf "%s", f == 5 ? text[5 + s % (files - 4)] "# " s "\n" : text[f] >target
        close(target)
      }
    }' reference/gpus/{block_size,problem_size}.{csv,svg} reference/gpus/answers.yaml tests/data/answers/*.yaml
  (cd "$folder" && cmake -E tar cf "$folder.zip" --format=zip -- *)
  rm -r "$folder"
}

# Prints the sum of the peak resident sizes, in MB, of the grade that runs below a job and its workers.
watch_memory() {
  local -A peaks=()
  local processes i name value children sum=0
  while kill -0 "$1" 2>/dev/null; do
    processes=("$1")
    # With builtins alone, since each new process would take from the cores that are being timed.
    for ((i = 0; i < ${#processes[@]}; ++i)); do
      children=()
      read -ra children <"/proc/${processes[i]}/task/${processes[i]}/children" || true
      processes+=("${children[@]}")
      [[ /proc/${processes[i]}/exe -ef build/warpmark ]] || continue
      while read -r name value _; do
        [[ $name != VmHWM: ]] || peaks[${processes[i]}]=$value
      done <"/proc/${processes[i]}/status" || true
    done 2>/dev/null
    sleep 0.1
  done
  for value in "${peaks[@]}"; do ((sum += value)); done
  echo $((sum * 1024 / 1000000))
}

# Sets `took` and `megabytes`.
time_paper_class() {
  seconds grade "$scratch/paper-$1.zip" --out "$scratch/$2" --part 1,2,3,5,6 >"$scratch/took" &
  local job=$!
  megabytes=$(watch_memory "$job")
  wait "$job"
  took=$(<"$scratch/took")
}

report_ratio() { awk -v n="$1" -v a="$2" -v b="$3" 'BEGIN { printf "  %-52s %6.2f s / %6.2f s = %.3f\n", n, a, b, a / b }'; }

batch() {
  echo "grade on $(nproc) cores"
  local alone cold again round took megabytes small=()
  make_paper_class 300
  make_paper_class 3000
  for round in 1 2 3; do
    time_paper_class 300 "small-$round"
    small+=("$took")
  done
  time_paper_class 3000 large
  cold=$took
  report_ratio "3,000 on paper (30 s) against 300 (at most 10)" "$cold" "$(printf '%s\n' "${small[@]}" | sort -n | sed -n 2p)"
  echo "  their memory, with the workers' (300 MB): $megabytes MB"
  time_paper_class 3000 large
  report_ratio "their unchanged rerun (at most 0.1)" "$took" "$cold"
  # Files are far quicker to remove before they have been written back.
  rm -r "$scratch"/{large,small-*}

  alone=$(seconds compile_class)
  cold=$(seconds grade "$class" --out "$scratch/quick" --quick)
  again=$(seconds grade "$class" --out "$scratch/quick" --quick)
  report_ratio "cold --quick against nvcc alone (at most 2)" "$cold" "$alone"
  report_ratio "its unchanged rerun (at most 0.1)" "$again" "$cold"
}
