#!/bin/bash -l
#SBATCH --gres=gpu:a40:1 -p a40 --time=00:20:00
module load cuda
make
for t in 32 64 128 256 512 1024; do
    ./vecscale 32000000 64 168 $t
done
