# shellcheck shell=bash
# The benchmarks of --device gpu. Sourced by run.sh.

has_card() { [[ -e /dev/nvidiactl || -e /dev/dxg ]]; }

kernel_bandwidth() { "$@" 2>/dev/null | awk '/^kernel/ { print $(NF - 1) }'; }

probe() {
  echo "the reference's kernel bandwidth under the probe and without it (target at 32e6: within 3%)"
  has_card || { echo "  left out: this machine has no NVIDIA card" && return; }
  "${nvcc:?}" -O2 -arch=native reference/gpus/scale.cu -o "${scratch:?}/bare"
  local arguments
  for arguments in "32000000 64 2112 256" "1000 64 2112 256"; do
    for _ in 1 2 3; do
      # shellcheck disable=SC2086
      echo "$(kernel_bandwidth "$scratch/bare" $arguments)" \
        "$(kernel_bandwidth build/warpmark run reference/gpus --device gpu --fast -- $arguments)"
    done | awk '{ print $2 / $1, $1, $2 }' | sort -g | awk -v size="${arguments%% *}" 'NR == 2 {
      printf "  %d elements: %.4g GB/s bare, %.4g watched, %+.1f%%\n", size, $2, $3, 100 * ($1 - 1) }'
  done
}

# Draws the pictures of docs/reference/real-gpus.md. An H100 measures anew; else the kept data is used.
overlay() {
  echo "both sweeps of the reference, measured on an H100 over simulated"
  local kept=tests/data/h100-sweeps device table
  cp -r specs "${scratch:?}/specs"
  sed -i 's/card: a40/card: h100/' "$scratch/specs/gpus/assignment.yaml"
  for device in virtual gpu; do
    mkdir "$scratch/$device"
    cp reference/gpus/scale.cu "$scratch/$device"
  done
  if has_card && nvidia-smi -L | grep -q H100; then
    echo "  measured in $(seconds build/warpmark sweep "$scratch/specs/gpus" "$scratch/gpu" --device gpu) s"
    cp "$scratch"/gpu/*.csv "$kept"
  fi
  build/warpmark sweep "$scratch/specs/gpus" "$scratch/virtual" >/dev/null
  for table in block_size problem_size; do
    build/bench/overlay "$scratch/specs/gpus" "$table.csv" "$kept" "$scratch/virtual" "docs/reference/h100-${table/_/-}.svg"
  done
}
