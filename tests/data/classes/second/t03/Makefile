vecscale: vecscale.cu
	nvcc -O3 -arch=sm_86 $< -o $@

clean:
	rm -f vecscale
