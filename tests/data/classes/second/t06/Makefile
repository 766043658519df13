scale: scale.cu
	nvcc -O2 -arch=sm_60 -o scale scale.cu

clean:
	rm -f scale
