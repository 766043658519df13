CC = /usr/local/cuda/bin/nvcc
all: bin/task4
bin/task4: task4.cu
	mkdir -p bin
	$(CC) -O3 -arch=sm_86 -Xcompiler -Wall $< -o $@
