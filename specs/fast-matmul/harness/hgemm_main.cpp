#include <cuda_fp16.h>

#include "product.hpp"

void hgemm(const half* a, const half* b, float* c, int m, int n, int k);

int main(int argc, char** argv) { try_product(argc, argv, hgemm); }
