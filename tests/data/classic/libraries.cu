// Calls of cuBLAS, cuFFT and cuRAND.
#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <cufft.h>
#include <curand.h>

#include "timing.cuh"

std::string named(std::initializer_list<int> figures) {
  std::string name;
  for (const int figure : figures) name += (name.empty() ? "" : " x ") + std::to_string(figure);
  return name;
}

template <class In, class Out>
void products(cublasHandle_t handle, const char* name, cudaDataType in, cudaDataType out,
              cublasComputeType_t compute) {
  ladder = name;
  const In* a = filled<In>(16 * M, [](unsigned r) { return In(r / 4194304.0f - 2); });
  Out* c = filled<Out>(16 * M, [](unsigned) { return Out(0); });
  const Out one = 1, zero = 0;
  const int shapes[][3] = {{64, 64, 64},       {128, 128, 128},    {256, 256, 256},
                           {384, 384, 384},    {512, 512, 512},    {768, 768, 768},
                           {1000, 1000, 1000}, {1024, 1024, 1024}, {1536, 1536, 1536},
                           {2048, 2048, 2048}, {2048, 2048, 256},  {2048, 2048, 512},
                           {2048, 1024, 512},  {4096, 4096, 64},   {128, 128, 8192},
                           {4096, 64, 1024},   {1024, 1024, 128}};
  for (const auto& shape : shapes) {
    const int m = shape[0], n = shape[1], k = shape[2];
    measure(named({m, n, k}), [&] {
      cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, a, in, m, a, in, k, &zero, c,
                   out, m, compute, CUBLAS_GEMM_DEFAULT);
    });
  }
}

int main(int argc, char** argv) {
  start(argc, argv);
  cublasHandle_t handle;
  cublasCreate(&handle);
  products<float, float>(handle, "floats", CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  products<double, double>(handle, "doubles", CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F);
  products<half, float>(handle, "halves", CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  products<float, float>(handle, "tf32", CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
  float *a = random_floats(32 * M), *b = random_floats(32 * M), *c = random_floats(32 * M);
  const float one = 1, zero = 0, half = 0.5f;
  for (const int side : {128, 1024, 2048, 5120}) {
    const int n = side * side;
    ladder = "side " + named({side});
    float result;
    measure("axpy", [&] { cublasSaxpy(handle, n, &half, a, 1, c, 1); });
    measure("scal", [&] { cublasSscal(handle, n, &half, c, 1); });
    measure("dot", [&] { cublasSdot(handle, n, a, 1, b, 1, &result); });
    measure("nrm2", [&] { cublasSnrm2(handle, n, a, 1, &result); });
    measure("gemv", [&] {
      cublasSgemv(handle, CUBLAS_OP_N, side, side, &one, a, side, b, 1, &zero, c, 1);
    });
    measure("gemv transposed", [&] {
      cublasSgemv(handle, CUBLAS_OP_T, side, side, &one, a, side, b, 1, &zero, c, 1);
    });
    measure("geam", [&] {
      cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, side, side, &one, a, side, &zero, b, side, c,
                  side);
    });
    measure("batched", [&] {
      cublasSgemmStridedBatched(handle, CUBLAS_OP_N, CUBLAS_OP_N, 32, 32, 32, &one, a, 32, K, b, 32,
                                K, &zero, c, 32, K, n / K);
    });
    if (side <= 2048)
      measure("trsm", [&] {
        cublasStrsm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_UNIT,
                    side, side, &half, a, side, c, side);
      });
    curandGenerator_t generator;
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
    measure("uniform", [&] { curandGenerateUniform(generator, c, n); });
    if (side > 2048) continue;
    cufftHandle plans[4];
    cufftPlan1d(plans, side, CUFFT_C2C, side);
    cufftPlan1d(plans + 1, n, CUFFT_C2C, 1);
    cufftPlan2d(plans + 2, side, side, CUFFT_C2C);
    cufftPlan2d(plans + 3, side, side, CUFFT_R2C);
    for (int i = 0; i < 3; ++i)
      measure(std::vector{"rows", "line", "plane"}[i],
              [&] { cufftExecC2C(plans[i], (cufftComplex*)a, (cufftComplex*)c, CUFFT_FORWARD); });
    measure("real plane", [&] { cufftExecR2C(plans[3], a, (cufftComplex*)c); });
  }
}
