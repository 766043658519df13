#include "product.hpp"

void sgemm(const float* a, const float* b, float* c, int m, int n, int k);

int main(int argc, char** argv) { try_product(argc, argv, sgemm); }
