NVFLAGS := -g -G -O0 -arch=sm_86
.PHONY: all
all: pingpong
%: %.cu
	nvcc $(NVFLAGS) -o $@ $<
