#include <cstdlib>
#include <iostream>
#include <sys/time.h>
using namespace std;

__global__ void kern(long n, double *v)
{
	long first = blockIdx.x * (long)blockDim.x + threadIdx.x;
	long step = gridDim.x * (long)blockDim.x;
	for (long i = first; i < n; i += step) v[i] += v[i];
}

double msec(timeval a, timeval b)
{
	return (b.tv_sec - a.tv_sec) * 1000.0 + (b.tv_usec - a.tv_usec) / 1000.0;
}

int main(int argc, char **argv)
{
	if (argc != 5) { cerr << "4 args" << endl; return -1; }
	long n = atol(argv[1]);
	int r = atoi(argv[2]);
	dim3 g(atoi(argv[3])), b(atoi(argv[4]));
	double *hv, *dv;
	cudaMallocHost(&hv, 8 * n);
	cudaMalloc(&dv, 8 * n);
	for (long i = 0; i < n; i++) hv[i] = i;

	timeval t[4];
	gettimeofday(&t[0], NULL);
	cudaMemcpy(dv, hv, 8 * n, cudaMemcpyHostToDevice);
	cudaDeviceSynchronize();
	gettimeofday(&t[1], NULL);
	for (int i = r; i > 0; i--) kern<<<g, b>>>(n, dv);
	cudaDeviceSynchronize();
	gettimeofday(&t[2], NULL);
	cudaMemcpy(hv, dv, 8 * n, cudaMemcpyDeviceToHost);
	gettimeofday(&t[3], NULL);

	double mb[3] = {8e-6 * n, 16e-6 * n * r, 8e-6 * n};
	cout << (double)n << "," << r << "," << g.x << "," << b.x << ",";
	for (int k = 0; k < 3; k++) cout << msec(t[k], t[k + 1]) << ",";
	for (int k = 0; k < 3; k++) cout << mb[k] / msec(t[k], t[k + 1]) << ",";
	cout << endl;
	cudaFree(dv);
	cudaFreeHost(hv);
}
