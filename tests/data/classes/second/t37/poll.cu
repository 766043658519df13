#include <cstdio>
#include <cstdlib>
#include <ctime>

struct Result { double ms; unsigned long polls; };
static cudaEvent_t done;

__global__ void k_scale(double *buf, long n)
{
    long step = (long)gridDim.x * blockDim.x;
    for (long i = (long)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += step) buf[i] *= 2.0;
}

static Result finish(const timespec &from)
{
    Result r = {0, 0};
    cudaEventRecord(done);
    while (cudaEventQuery(done) == cudaErrorNotReady) r.polls++;
    timespec to;
    timespec_get(&to, TIME_UTC);
    r.ms = (to.tv_sec - from.tv_sec) * 1e3 + (to.tv_nsec - from.tv_nsec) * 1e-6;
    return r;
}

int main(int argc, char **argv)
{
    if (argc != 5) return 1;
    long n = atol(argv[1]);
    int reps = atoi(argv[2]), nb = atoi(argv[3]), nt = atoi(argv[4]);
    size_t len = n * sizeof(double);
    double *h, *d;
    cudaMallocHost(&h, len);
    cudaMalloc(&d, len);
    cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
    for (long i = 0; i < n; i++) h[i] = 1 + (i & 255);

    timespec t;
    Result res[3];
    timespec_get(&t, TIME_UTC);
    cudaMemcpyAsync(d, h, len, cudaMemcpyHostToDevice);
    res[0] = finish(t);
    timespec_get(&t, TIME_UTC);
    for (int r = 0; r < reps; r++) k_scale<<<nb, nt>>>(d, n);
    res[1] = finish(t);
    timespec_get(&t, TIME_UTC);
    cudaMemcpyAsync(h, d, len, cudaMemcpyDeviceToHost);
    res[2] = finish(t);

    for (int s = 0; s < 3; s++)
        printf("step %d: %.5f ms, %.5g MiB/s, polled %lu times\n", s + 1, res[s].ms,
               (s == 1 ? 2.0 * reps : 1.0) * len / 1048576 / (res[s].ms / 1000), res[s].polls);
    cudaFree(d);
    cudaFreeHost(h);
}
