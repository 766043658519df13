CUDA_HOME ?= /usr/local/cuda
benchmark: host.o device.o
	g++ -o $@ $^ -L$(CUDA_HOME)/lib64 -Wl,-rpath,$(CUDA_HOME)/lib64 -lcudart
host.o: host.cpp
	g++ -O2 -I$(CUDA_HOME)/include -c host.cpp
device.o: device.cu
	nvcc -O2 -arch=sm_86 -c device.cu
