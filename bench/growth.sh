# shellcheck shell=bash
# How time and memory grow with each kind of input. Sourced by run.sh, which sets this.
: "${scratch:?}"

# Each of these writes an input of the size $1 into the folder $2, and sets `call` to its arguments.

long_answers() {
  cp reference/gpus/answers.yaml "$2"
  seq "$1" | sed 's/.*/note&: 2 * 64 * 2.4e9 = 307.2 GFLOP\/s/' >>"$2/answers.yaml"
  call=(check gpus "$2" --part 1)
}

long_table() {
  cp reference/gpus/problem_size.svg "$2"
  awk -v rows="$1" 'NR == 1 { print; next } { row[n++] = $0 } END { for (i = 0; i < rows; ++i) print row[i % n] }' \
    reference/gpus/problem_size.csv >"$2/problem_size.csv"
  call=(check gpus "$2" --part 6)
}

many_files() {
  cp reference/gpus/answers.yaml "$2"
  (cd "$2" && seq -f 'note%g.txt' "$1" | xargs touch)
  call=(check gpus "$2" --part "1,6")
}

long_roster() {
  mkdir -p "$2/class/s1"
  cp reference/gpus/answers.yaml "$2/class/s1"
  { echo id,name && seq "$1" | sed 's/.*/s&,Student &/'; } >"$2/roster.csv"
  call=(grade gpus "$2/class" --roster "$2/roster.csv" --out "$2/marks" --part 1)
}

many_launches() { call=(run reference/gpus --discard-files -- 1000 "$1" 4 256); }

many_elements() { call=(run reference/gpus --discard-files -- "$1" 4 168 256); }

# Prints the seconds, and the kB of the largest process outside the sandbox.
cost_of() {
  local call folder
  folder=$(mktemp -d -p "$scratch")
  "$1" "$2" "$folder"
  # Lost credits and review are results like any other here.
  /usr/bin/time -f '%e %M' -o "$scratch/cost" build/warpmark "${call[@]}" >"$scratch/log" 2>&1 || (($? == 1 || $? == 3)) ||
    { cat "$scratch/log" >&2 && return 1; }
  tail -n 1 "$scratch/cost"
}

growth() {
  echo "ten times the size (target: at most ten times the time and the memory)"
  local input name size small large
  for input in long_answers:2000 long_table:15000 many_files:490 long_roster:3000 many_launches:5000 many_elements:10000000; do
    name=${input%:*} size=${input#*:}
    small=$(cost_of "$name" "$size")
    large=$(cost_of "$name" $((10 * size)))
    awk -v name="${name/_/ }" -v size="$size" '{
      printf "  %-14s %9d   %6.2f s / %5.2f s = %4.1f   %4d MB / %4d MB = %.1f\n", name, 10 * size, $3, $1, $3 / $1, $4 / 1000, $2 / 1000, $4 / $2
    }' <<<"$small $large"
  done
}
