GEN = -gencode arch=compute_80,code=sm_80 -gencode arch=compute_86,code=sm_86
ex4: ex4.cu
	nvcc $(GEN) -O3 ex4.cu -o ex4
run: ex4
	srun ./ex4 32000000 64 168 256
