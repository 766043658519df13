// Prints what calls of cuBLAS, cuBLASLt, cuFFT and cuRAND compute and return. cuBLAS gets small
// whole numbers, so that no order of summation rounds, and whole arrays are hashed, gaps included.
// The recording leaves out the lines that cuBLAS itself prints about wrong arguments.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cufftXt.h>
#include <curand.h>

#include <cstdio>
#include <type_traits>
#include <vector>

constexpr int kCount = 4096;
constexpr cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T, C = CUBLAS_OP_C;
constexpr cublasFillMode_t kLower = CUBLAS_FILL_MODE_LOWER, kUpper = CUBLAS_FILL_MODE_UPPER;
constexpr cublasSideMode_t kLeft = CUBLAS_SIDE_LEFT, kRight = CUBLAS_SIDE_RIGHT;
constexpr cublasDiagType_t kUnit = CUBLAS_DIAG_UNIT, kGiven = CUBLAS_DIAG_NON_UNIT;
cublasHandle_t h;

template <class V>
struct Numbers {
  V* device;
  int seed;
  explicit Numbers(int seed) : seed(seed) {
    cudaMalloc(&device, kCount * sizeof(V));
    reset();
  }
  void reset() {
    std::vector<V> values(kCount);
    for (unsigned i = 0; i < kCount; ++i)
      values[i] = V(float((i + seed) * (i + 7) * 2654435761u >> 29) - 3);
    cudaMemcpy(device, values.data(), kCount * sizeof(V), cudaMemcpyHostToDevice);
  }
  std::vector<V> take() {
    std::vector<V> values(kCount);
    cudaDeviceSynchronize();
    cudaMemcpy(values.data(), device, kCount * sizeof(V), cudaMemcpyDeviceToHost);
    reset();
    return values;
  }
  operator V*() const { return device; }
  cuComplex* pairs() const { return reinterpret_cast<cuComplex*>(device); }
};

template <class V>
void print_hash(const char* name, int status, Numbers<V>& result) {
  unsigned hash = 0;
  for (V value : result.take())
    hash = (hash ^ unsigned(int(4 * float(value)))) * 16777619 + (hash >> 15);
  printf("%s: status %d, %08x\n", name, status, hash);
}
#define SHOW(result, ...) print_hash(#__VA_ARGS__, __VA_ARGS__, result)
#define VALUE(result, ...) \
  (printf("%s: status %d, ", #__VA_ARGS__, int(__VA_ARGS__)), printf("%.5g\n", double(result)))
#define STATUS(...) printf("%s: status %d\n", #__VA_ARGS__, int(__VA_ARGS__))

template <class V>
void print_near(const char* name, int status, Numbers<V>& result, double share, double floor,
                int step = 5) {
  const std::vector<V> values = result.take();
  printf("%s, status %d ~ %g %g", name, status, share, floor);
  for (int i = 0; i < 24; ++i) printf(" %.7g", double(values[i * step]));
  puts("");
}

const float two = 2, three = -3, zero = 0, one = 1;

void vectors(Numbers<float>& a, Numbers<float>& b, Numbers<float>& c) {
  float real = 0;
  int place = 0;
  cuComplex pair;
  SHOW(c, cublasSaxpy(h, 100, &two, a, 1, c, 1));
  SHOW(c, cublasSaxpy(h, 100, &two, a, -3, c, 2));
  SHOW(c, cublasSaxpy(h, -1, &two, a, 1, c, 1));
  SHOW(c, cublasSscal(h, 100, &three, c, 3));
  SHOW(c, cublasSscal(h, 100, &three, c, -1));
  SHOW(c, cublasScopy(h, 100, a, 2, c, -1));
  SHOW(c, cublasSswap(h, 100, c + 2000, 2, c, 1));
  SHOW(c, cublasSrot(h, 100, c + 2000, 2, c, 1, &two, &three));
  SHOW(c, cublasCsscal(h, 100, &two, c.pairs(), 2));
  VALUE(real, cublasSdot(h, 1000, a, 1, b, 3, &real));
  VALUE(real, cublasSdot(h, 0, a, 1, b, 1, &real));
  VALUE(real, cublasSnrm2(h, 1000, a, 2, &real));
  VALUE(real, cublasSasum(h, 1000, a, 2, &real));
  VALUE(real, cublasScasum(h, 1000, a.pairs(), 1, &real));
  VALUE(place, cublasIsamax(h, 1000, a, 3, &place));
  VALUE(place, cublasIsamin(h, 1000, b, 3, &place));
  VALUE(place, cublasIsamax(h, 0, a, 1, &place));
  VALUE(place, cublasIcamax(h, 1000, a.pairs(), 1, &place));
  VALUE(pair.y, cublasCdotc(h, 1000, a.pairs(), 1, b.pairs(), 1, &pair));
  VALUE(pair.y, cublasCdotu(h, 1000, a.pairs(), 1, b.pairs(), 1, &pair));
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
  SHOW(c, cublasSdot(h, 1000, a, 1, b, 1, c + 5));
  SHOW(c, cublasSaxpy(h, 100, b + 1, a, 1, c, 1));
  SHOW(c, cublasSgemm(h, N, N, 9, 8, 7, b + 1, a, 9, b, 7, b + 2, c, 9));
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST);
  const float host[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  float back[12] = {};
  SHOW(c, cublasSetVector(4, 4, host, 3, c, 2));
  SHOW(c, cublasSetMatrix(2, 3, 4, host, 4, c, 5));
  VALUE(back[5] + 10 * back[8], cublasGetMatrix(2, 3, 4, a, 5, back, 4));
}

void matrices(Numbers<float>& a, Numbers<float>& b, Numbers<float>& c) {
  const cuComplex i = {1, 2};
  SHOW(c, cublasSgemv(h, N, 30, 20, &two, a, 33, b, 1, &three, c, 2));
  SHOW(c, cublasSgemv(h, T, 30, 20, &two, a, 33, b, -2, &zero, c, 1));
  SHOW(c, cublasSger(h, 30, 20, &two, a, 1, b, 2, c, 31));
  SHOW(c, cublasSsymv(h, kLower, 30, &two, a, 33, b, 1, &three, c, 1));
  SHOW(c, cublasStrmv(h, kUpper, T, kGiven, 30, a, 33, c, 1));
  SHOW(c, cublasStrsv(h, kLower, N, kUnit, 7, a, 33, c, 1));
  SHOW(c, cublasSgemm(h, N, N, 30, 20, 40, &two, a, 33, b, 41, &three, c, 31));
  SHOW(c, cublasSgemm(h, T, N, 30, 20, 40, &two, a, 43, b, 41, &zero, c, 31));
  SHOW(c, cublasSgemm(h, N, T, 30, 20, 40, &one, a, 33, b, 21, &one, c, 31));
  SHOW(c, cublasSgemm(h, N, N, 30, 20, 0, &two, a, 33, b, 41, &three, c, 31));
  SHOW(c, cublasSgemm(h, N, N, 30, 20, 40, &zero, a, 33, b, 41, &three, c, 31));
  SHOW(c, cublasCgemm(h, C, T, 10, 20, 30, &i, a.pairs(), 33, b.pairs(), 21, &i, c.pairs(), 11));
  SHOW(c,
       cublasChemm(h, kLeft, kUpper, 10, 20, &i, a.pairs(), 13, b.pairs(), 11, &i, c.pairs(), 11));
  SHOW(c, cublasSsymm(h, kRight, kUpper, 30, 20, &two, a, 23, b, 31, &three, c, 31));
  SHOW(c, cublasSsyrk(h, kLower, T, 30, 20, &two, a, 23, &three, c, 31));
  SHOW(c, cublasStrmm(h, kRight, kLower, N, kGiven, 30, 20, &two, a, 23, b, 31, c, 32));
  SHOW(c, cublasStrsm(h, kLeft, kUpper, T, kUnit, 6, 20, &two, a, 23, c, 32));
  SHOW(c, cublasStrsm(h, kRight, kLower, N, kUnit, 20, 6, &two, a, 23, c, 32));
  SHOW(c, cublasSgeam(h, T, N, 30, 20, &two, a, 23, &three, b, 31, c, 32));
  SHOW(c, cublasSgeam(h, T, N, 30, 20, &one, a, 23, &zero, nullptr, 31, c, 32));
  SHOW(c, cublasSdgmm(h, kRight, 30, 20, a, 33, b, 2, c, 32));
  SHOW(c,
       cublasSgemmStridedBatched(h, N, T, 8, 9, 10, &two, a, 8, 100, b, 9, 0, &three, c, 8, 80, 5));
  float** lists;
  cudaMallocManaged(&lists, 9 * sizeof(float*));
  for (int k = 0; k < 3; ++k)
    lists[k] = a + 100 * k, lists[3 + k] = b + 7 * k, lists[6 + k] = c + 900 - 300 * k;
  SHOW(c, cublasSgemmBatched(h, N, N, 8, 9, 10, &two, lists, 8, lists + 3, 10, &three, lists + 6, 8,
                             3));

  SHOW(c, cublasSgemm(h, N, N, 30, 20, 40, &two, a, 29, b, 41, &three, c, 31));
  SHOW(c, cublasSgemm(h, N, T, 30, 20, 40, &two, a, 30, b, 19, &three, c, 31));
  SHOW(c, cublasSgemm(h, N, N, 30, 20, 40, &two, a, 30, b, 40, &three, c, 20));
  SHOW(c, cublasSgemm(h, N, N, -1, 20, 40, &two, a, 30, b, 40, &three, c, 30));
  SHOW(c, cublasSgemm(h, N, N, 0, 20, 40, &two, a, 1, b, 40, &three, c, 1));
  SHOW(c, cublasSgemm(h, cublasOperation_t(7), N, 8, 8, 8, &two, a, 8, b, 8, &three, c, 8));
  SHOW(c, cublasSgemm(nullptr, N, N, 8, 8, 8, &two, a, 8, b, 8, &three, c, 8));
  SHOW(c, cublasSgemv(h, N, 30, 20, &two, a, 33, b, 0, &three, c, 2));
  SHOW(c, cublasSgemv(h, T, 30, 20, &two, a, 20, b, 1, &three, c, 2));
  SHOW(c, cublasSgeam(h, T, N, 20, 20, &one, c, 20, &zero, b, 20, c, 20));
  printf("%s: %s\n", cublasGetStatusName(CUBLAS_STATUS_INVALID_VALUE),
         cublasGetStatusString(CUBLAS_STATUS_INVALID_VALUE));
}

template <class In, class Out, class Scalar>
void mixed(const char* name, cudaDataType in, cudaDataType out, cublasComputeType_t compute) {
  Numbers<In> a(1), b(2);
  Numbers<Out> c(3);
  const Scalar alpha = 2, beta = 1;
  print_hash(name,
             cublasGemmEx(h, T, N, 32, 24, 16, &alpha, a, in, 16, b, in, 32, &beta, c, out, 32,
                          compute, CUBLAS_GEMM_DEFAULT),
             c);
}

void precisions() {
  mixed<half, float, float>("halves into floats", CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  mixed<half, half, float>("halves by floats", CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F);
  mixed<half, half, half>("halves", CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F);
  mixed<nv_bfloat16, float, float>("bfloat16", CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  mixed<float, float, float>("tf32", CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
  mixed<signed char, int, int>("int8", CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
  mixed<double, double, double>("doubles", CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F);
  mixed<float, half, float>("floats into halves", CUDA_R_32F, CUDA_R_16F, CUBLAS_COMPUTE_32F);
  mixed<half, float, half>("halves by halves into floats", CUDA_R_16F, CUDA_R_32F,
                           CUBLAS_COMPUTE_16F);
  Numbers<half> a(1), c(3);
  const half scalar = 1;
  SHOW(c, cublasHgemm(h, N, N, 16, 8, 24, &scalar, a, 16, a, 24, &scalar, c, 16));
}

void light_product(Numbers<float>& a, Numbers<float>& b, Numbers<float>& c, bool by_rows,
                   cublasLtEpilogue_t epilogue, bool has_bias) {
  cublasLtHandle_t light;
  cublasLtCreate(&light);
  cublasLtMatmulDesc_t product;
  cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_TRANSB, &T, sizeof T);
  cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue,
                                 sizeof epilogue);
  if (has_bias)
    cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &b.device,
                                   sizeof b.device);
  cublasLtMatrixLayout_t layouts[3];
  const cublasLtOrder_t order = by_rows ? CUBLASLT_ORDER_ROW : CUBLASLT_ORDER_COL;
  for (int i = 0; i < 3; ++i) {
    cublasLtMatrixLayoutCreate(&layouts[i], CUDA_R_32F, i == 1 ? 16 : 24, i == 2 ? 16 : 8, 32);
    cublasLtMatrixLayoutSetAttribute(layouts[i], CUBLASLT_MATRIX_LAYOUT_ORDER, &order,
                                     sizeof order);
  }
  cublasLtMatmulPreference_t wishes;
  cublasLtMatmulPreferenceCreate(&wishes);
  cublasLtMatmulHeuristicResult_t choice;
  int found = 0;
  cublasLtMatmulAlgoGetHeuristic(light, product, layouts[0], layouts[1], layouts[2], layouts[2],
                                 wishes, 1, &choice, &found);
  printf("cuBLASLt, by rows %d, epilogue %d, %d found", by_rows, epilogue, found);
  print_hash("",
             cublasLtMatmul(light, product, &two, a, layouts[0], b, layouts[1], &three, a + 1024,
                            layouts[2], c, layouts[2], &choice.algo, nullptr, 0, 0),
             c);
}

void transforms(Numbers<float>& a, Numbers<float>& c) {
  cufftHandle plan;
  const auto show = [&](const char* name, int status) {
    print_near(name, status, c, 1e-5, 100);
    a.reset();
    cufftDestroy(plan);
  };
  cufftPlan1d(&plan, 32, CUFFT_C2C, 2);
  show("C2C 32 x 2", cufftExecC2C(plan, a.pairs(), c.pairs(), CUFFT_FORWARD));
  cufftPlan1d(&plan, 61, CUFFT_C2C, 1);
  show("C2C 61, inverse and in place", cufftExecC2C(plan, c.pairs(), c.pairs(), CUFFT_INVERSE));
  cufftPlan1d(&plan, 30, CUFFT_R2C, 3);
  show("R2C 30 x 3", cufftExecR2C(plan, a, c.pairs()));
  cufftPlan1d(&plan, 30, CUFFT_R2C, 3);
  show("R2C 30 x 3, in place", cufftExecR2C(plan, c, c.pairs()));
  cufftPlan2d(&plan, 6, 10, CUFFT_C2C);
  show("C2C 6 x 10", cufftExecC2C(plan, a.pairs(), c.pairs(), CUFFT_FORWARD));
  cufftPlan3d(&plan, 3, 4, 7, CUFFT_R2C);
  show("R2C 3 x 4 x 7", cufftExecR2C(plan, a, c.pairs()));
  cufftPlan2d(&plan, 8, 12, CUFFT_R2C);
  cufftExecR2C(plan, a, a.pairs() + 512);
  cufftDestroy(plan);
  cufftPlan2d(&plan, 8, 12, CUFFT_C2R);
  show("R2C and C2R 8 x 12", cufftExecC2R(plan, a.pairs() + 512, c));
  int size = 16, embedding = 16;
  cufftPlanMany(&plan, 1, &size, &embedding, 3, 1, &embedding, 1, 20, CUFFT_C2C, 3);
  show("columns", cufftExecC2C(plan, a.pairs(), c.pairs(), CUFFT_FORWARD));
  long long length = 50;
  size_t bytes = 0;
  cufftCreate(&plan);
  cufftXtMakePlanMany(plan, 1, &length, nullptr, 1, 1, CUDA_C_32F, nullptr, 1, 1, CUDA_C_32F, 1,
                      &bytes, CUDA_C_32F);
  show("a plan with long sizes", cufftExecC2C(plan, a.pairs(), c.pairs(), CUFFT_FORWARD));
  Numbers<double> wide(4), spectrum(5);
  cufftPlan1d(&plan, 128, CUFFT_D2Z, 1);
  print_near("D2Z 128",
             cufftExecD2Z(plan, wide, reinterpret_cast<cufftDoubleComplex*>(spectrum.device)),
             spectrum, 1e-6, 1);
  STATUS(cufftDestroy(plan));
  STATUS(cufftDestroy(plan));
  STATUS(cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
  STATUS(cufftPlan1d(&plan, 8, cufftType(1), 1));
}

void random_numbers(Numbers<float>& c) {
  Numbers<int> words(6);
  Numbers<double> wide(7);
  for (curandRngType_t type :
       {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_PSEUDO_MRG32K3A,
        CURAND_RNG_PSEUDO_MTGP32, CURAND_RNG_QUASI_SOBOL32}) {
    curandGenerator_t generator;
    printf("generator %d: status %d\n", type, curandCreateGenerator(&generator, type));
    STATUS(curandSetPseudoRandomGeneratorSeed(generator, 1234));
    print_near("words", curandGenerate(generator, reinterpret_cast<unsigned*>(words.device), 4000),
               words, 0, 1, 170);
    print_near("uniform", curandGenerateUniform(generator, c, 4001), c, 1e-6, 1, 170);
    print_near("normal", curandGenerateNormal(generator, c, 4000, 5, 2), c, 1e-4, 5, 170);
    print_near("doubles", curandGenerateUniformDouble(generator, wide, 4000), wide, 1e-6, 1, 170);
    STATUS(curandGenerateNormal(generator, c, 7, 0, 1));
    c.reset();
    STATUS(curandDestroyGenerator(generator));
  }
}

int main() {
  STATUS(cublasCreate(&h));
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  STATUS(cublasSetStream(h, stream));
  Numbers<float> a(1), b(2), c(3);
  vectors(a, b, c);
  matrices(a, b, c);
  precisions();
  light_product(a, b, c, false, CUBLASLT_EPILOGUE_DEFAULT, false);
  light_product(a, b, c, false, CUBLASLT_EPILOGUE_DEFAULT, true);
  light_product(a, b, c, true, CUBLASLT_EPILOGUE_DEFAULT, false);
  light_product(a, b, c, false, CUBLASLT_EPILOGUE_RELU_BIAS, true);
  transforms(a, c);
  random_numbers(c);
  STATUS(cublasDestroy(h));
  STATUS(cudaDeviceSynchronize());
}
