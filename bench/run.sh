#!/usr/bin/env bash
# Measures speed and memory, each beside a yardstick taken in the same run.
# usage: bench/run.sh [quick] [huge] [sweep] [speed] [timing] [batch] [reference] [probe]
#                     [overlay] [intake] [gradescope] [course] [growth] [service]
set -euo pipefail
cd "$(dirname "$0")/.."
class=tests/data/classes/first
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
nvcc=$(sed -n 's/^CUDAToolkit_NVCC_EXECUTABLE:FILEPATH=//p' build/CMakeCache.txt)
# shellcheck source=bench/batch.sh
. bench/batch.sh
# shellcheck source=bench/card.sh
. bench/card.sh
# shellcheck source=bench/growth.sh
. bench/growth.sh

# Prints the seconds that a command takes.
seconds() {
  local start=$EPOCHREALTIME
  "$@" >"$scratch/log" 2>&1 || { cat "$scratch/log" >&2 && return 1; }
  awk -v a="$start" -v b="$EPOCHREALTIME" 'BEGIN { printf "%.2f", b - a }'
}

median_of_five() { for _ in 1 2 3 4 5; do seconds "$@" && echo; done | sort -n | sed -n 3p; }

available_kb() { awk '/^MemAvailable/ { print $2 }' /proc/meminfo; }

quick() {
  echo "check --quick against nvcc alone (target: at most 2.5 times)"
  local source alone check
  for source in "$class"/{s02,s15,s19,s22,s06}/*.cu; do
    alone=$(median_of_five "$nvcc" -arch=sm_86 "$source" -o "$scratch/program")
    check=$(median_of_five build/warpmark check gpus "$(dirname "$source")" --part 4 --quick)
    awk -v n="$(basename "$source")" -v a="$alone" -v c="$check" 'BEGIN { printf "  %-28s %6.2f s / %6.2f s = %.2f\n", n, c, a, c / a }'
  done
}

course() {
  echo "check --quick of each further assignment's reference (target: 30 s on 2 cores)"
  local name took
  for name in cuda-memory openmp mpi portability distributed fast-matmul; do
    took=$(seconds check_reference "$name")
    printf '  %-12s %6s s\n' "$name" "$took"
  done
}

# Status 3 stands for a marker's questions, or for a toolchain that is not installed.
check_reference() { build/warpmark check "$1" "reference/$1" --quick || (($? == 3)); }

huge() {
  echo "the huge case, beside a native program that only touches as much memory (target: 30 s and 10 GB more)"
  local folder quick touch before least job
  for folder in "$class"/{s15,s19,s03}; do
    quick=$(seconds build/warpmark check gpus "$folder" --part 4 --quick)
    # In a virtual machine, memory that was free for a while is far slower to touch again.
    sleep 15
    touch=$(seconds build/bench/touch_memory 8589934592)
    sleep 15
    before=$(available_kb)
    least=$before
    seconds build/warpmark check gpus "$folder" --part 4 >"$scratch/full" &
    job=$!
    while kill -0 "$job" 2>/dev/null; do
      least=$(($(available_kb) < least ? $(available_kb) : least))
      sleep 0.2
    done
    wait "$job"
    awk -v n="$(basename "$folder")" -v q="$quick" -v t="$touch" -v kb=$((before - least)) \
      '{ printf "  %s  +%.1f s / %.1f s = %.2f   +%.1f GB\n", n, $1 - q, t, ($1 - q) / t, kb * 1024 / 1e9 }' "$scratch/full"
  done
}

sweep() {
  echo "both sweeps (target: 180 s)"
  local folder
  for folder in reference/gpus "$class"/s19; do
    rm -rf "$scratch/work"
    cp -r "$folder" "$scratch/work"
    echo "  $folder  $(seconds build/warpmark sweep gpus "$scratch/work") s, $(grep -c extrapolated "$scratch/work/problem_size.csv" || true) extrapolated"
  done
}

# Prints the elements a second that Oclgrind doubles, with the given options.
oclgrind_rate() {
  local elements times=()
  # Once to bring it into the file cache.
  oclgrind-kernel --version >/dev/null
  for elements in 256 2097152; do
    printf '%s\n' "$PWD/bench/doubling.cl" doubling "21504 1 1" "256 1 1" "<size=$((8 * elements)) fill=1 double>" \
      "<size=8 ulong> $elements" >"$scratch/doubling.sim"
    times+=("$(seconds oclgrind-kernel "$@" "$scratch/doubling.sim")")
  done
  awk -v a="${times[0]}" -v b="${times[1]}" -v n="$elements" 'BEGIN { print n / (b - a) }'
}

speed() {
  echo "the virtual GPU beside a native OpenMP loop (docs/reference/performance.md has the targets)"
  local rates=()
  if command -v oclgrind-kernel >/dev/null; then
    rates=("$(oclgrind_rate)" "$(oclgrind_rate --data-races)")
  else
    echo "  Oclgrind is not installed, and is left out"
  fi
  build/bench/speed build/bench/kernels.ptx "${rates[@]}"
}

timing() {
  echo "the timing model against measurements, with the largest sizes"
  WARPMARK_ALL_SIZES=1 build/warpmark-tests --test-suite=timing,classic | sed -n 's/.*MESSAGE: /  /p'
}

reference() {
  echo "the reference solution on a real card, with 2^28 doubles"
  if ! has_card; then
    echo "  left out: this machine has no NVIDIA card"
  elif ! "$nvcc" -E -x cu -include cublas_v2.h /dev/null >/dev/null 2>&1; then
    echo "  left out: the toolkit of $nvcc has no cuBLAS (libcublas-dev)"
  else
    "$nvcc" -O2 -arch=native bench/reference_speed.cu -lcublas -o "$scratch/reference_speed"
    LD_LIBRARY_PATH=$(dirname "$nvcc")/../lib64:$(dirname "$nvcc")/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} \
      "$scratch/reference_speed"
  fi
}

intake() {
  echo "a Moodle download opened, and opened again, beside unpacking it with cmake -E tar"
  local students first again megabytes plain
  for students in 300 3000; do
    mkdir -p "$scratch/$students/plain"
    read -r first again megabytes < <(build/bench/intake "$students" "$scratch/$students")
    plain=$(seconds cmake -E chdir "$scratch/$students/plain" cmake -E tar xf ../download.zip)
    printf '  %4d students  %s s, again %s s / %s s   %s MB\n' "$students" "$first" "$again" "$plain" "$megabytes"
  done
}

# In kB, of a process and all below it.
resident() {
  ps -e -o pid=,ppid=,rss= | awk -v root="$1" '{ parent[$1] = $2; size[$1] = $3 }
    END { for (p in size) { for (q = p; q in parent && q != root; q = parent[q]); if (q == root) sum += size[p] } print sum + 0 }'
}

gradescope() {
  echo "the autograder's peak memory (target: 768 MB)"
  local root=$scratch/autograder folder job now most
  build/warpmark gradescope gpus --out "$root/source/autograder.zip" >/dev/null
  cmake -E chdir "$root/source" cmake -E tar xf autograder.zip
  ln -s "$PWD/build" "$root/source/warpmark/build"
  for folder in reference/gpus "$class"/{s12,s06} tests/data/classes/second/t28; do
    rm -rf "$root/submission"
    cp -r "$folder" "$root/submission"
    bash "$root/source/run_autograder" >/dev/null &
    job=$! most=0
    while kill -0 "$job" 2>/dev/null; do
      now=$(resident "$job")
      most=$((now > most ? now : most))
    done
    grep -A4 '"number": "4"' "$root/results/results.json" | grep -q passed
    printf '  %-6s %4d MB\n' "$(basename "$folder")" $((most * 1024 / 1000000))
  done
}

(($#)) || set -- quick huge sweep speed timing batch reference probe intake gradescope course growth service
for benchmark in "$@"; do
  case $benchmark in
    quick) quick ;;
    huge) huge ;;
    sweep) sweep ;;
    speed) speed ;;
    timing) timing ;;
    batch) batch ;;
    reference) reference ;;
    probe) probe ;;
    overlay) overlay ;;
    intake) intake ;;
    gradescope) gradescope ;;
    course) course ;;
    growth) growth ;;
    service) node bench/service.mjs ;;
    *) echo "unknown benchmark: $benchmark" >&2 && exit 2 ;;
  esac
done
