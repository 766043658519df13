scale: scale.cu
	nvcc -O2 -arch=sm_86 -o $@ $<
