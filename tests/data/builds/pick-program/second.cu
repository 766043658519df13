__global__ void two();
int main() { two<<<1, 1>>>(); cudaDeviceSynchronize(); }
