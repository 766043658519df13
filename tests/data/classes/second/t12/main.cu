#include <stdlib.h>
#include "common.h"

int main(int argc, char **argv) {
    if (argc != 5) return 1;
    Array dev = {NULL, (size_t)atof(argv[1])};
    int reps = atoi(argv[2]), blocks = atoi(argv[3]), threads = atoi(argv[4]);
    size_t bytes = dev.size * sizeof(double);
    double *host = new double[dev.size];
    for (size_t i = 0; i < dev.size; i++) host[i] = 1.0 / (i + 1);
    cudaMalloc(&dev.data, bytes);

    double s = getTimeStamp();
    cudaMemcpy(dev.data, host, bytes, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    report("host2dev", getTimeStamp() - s, bytes);
    peek(dev);
    s = getTimeStamp();
    for (int r = 0; r < reps; r++) runScale(dev, blocks, threads);
    cudaDeviceSynchronize();
    report("scale", getTimeStamp() - s, 2.0 * bytes * reps);
    peek(dev);
    s = getTimeStamp();
    cudaMemcpy(host, dev.data, bytes, cudaMemcpyDeviceToHost);
    report("dev2host", getTimeStamp() - s, bytes);
    delete[] host;
    cudaFree(dev.data);
}
