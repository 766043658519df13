// These are the functions of levels 2 and 3. A vector is a matrix of one column.
#include "blas.hpp"

using namespace warpmark::preload;
using namespace warpmark::preload::blas;
using warpmark::protocol::Array;

namespace {

using Operation = cublasOperation_t;
using Fill = cublasFillMode_t;

Array column(const char* name, Pointer data, int64_t count, int64_t step) {
  expect(count >= 0, "one of its sizes is negative");
  expect(step != 0, std::string("the step of ") + name + " is 0");
  return vector(name, data, count, step);
}

Array conjugated(Array array, bool conjugates = true) {
  array.is_conjugated ^= conjugates ? 1 : 0;
  return array;
}

Array::Rest rest_of(cublasDiagType_t diagonal) {
  return diagonal == CUBLAS_DIAG_UNIT ? Array::ZerosAndUnitDiagonal : Array::Zeros;
}

/// The factors are those of c = alpha a b + beta c.
Routine product(const warpmark::protocol::Scalar& alpha, const Array& a, const Array& b,
                const warpmark::protocol::Scalar& beta, const Array& c) {
  return {.alpha = alpha, .beta = beta, .a = a, .b = b, .c = c, .d = c};
}

struct Gemm {
  Operation of_a;
  Operation of_b;
  int m;
  int n;
  int k;
  int batches = 1;
  Routine::Factors factors = Routine::AsStored;

  cublasStatus_t operator()(cublasHandle_t handle, Pointer alpha, Pointer a, int lda, Pointer b,
                            int ldb, Pointer beta, Pointer c, int ldc) const {
    return with_handle(handle, [&](const Call& call) {
      Routine routine =
          product(call("alpha", alpha), matrix("A", a, m, k, lda, of_a),
                  matrix("B", b, k, n, ldb, of_b), call("beta", beta), matrix("C", c, m, n, ldc));
      routine.batches = batches;
      routine.factors = factors;
      return call.run(routine);
    });
  }

  /// The matrices' types are given apart from their pointers.
  cublasStatus_t mixed(cublasHandle_t handle, cublasComputeType_t compute, const void* alpha,
                       const void* beta, std::array<Pointer, 3> data,
                       std::array<cudaDataType, 3> types, std::array<int, 3> leading,
                       bool are_listed) {
    Arithmetic arithmetic;
    const cublasStatus_t status = status_of(
        [&] { return give(&arithmetic, arithmetic_of(compute, types[0], types[1], types[2])); });
    if (status != CUBLAS_STATUS_SUCCESS) return status;
    factors = arithmetic.factors;
    for (Pointer& each : data) each.is_listed = are_listed;
    return (*this)(handle, {alpha, arithmetic.scalars}, data[0], leading[0], data[1], leading[1],
                   {beta, arithmetic.scalars}, data[2], leading[2]);
  }
};

cublasStatus_t gemv(cublasHandle_t handle, Operation operation, int m, int n, Pointer alpha,
                    Pointer a, int lda, Pointer x, int incx, Pointer beta, Pointer y, int incy,
                    int batches) {
  if (operation != CUBLAS_OP_N) std::swap(m, n);
  return with_handle(handle, [&](const Call& call) {
    Routine routine = product(call("alpha", alpha), matrix("A", a, m, n, lda, operation),
                              vector("x", x, n, incx), call("beta", beta), column("y", y, m, incy));
    routine.batches = n == 0 ? 0 : batches;
    return call.run(routine);
  });
}

cublasStatus_t ger(cublasHandle_t handle, int m, int n, Pointer alpha, Pointer x, int incx,
                   Pointer y, int incy, Pointer a, int lda, bool conjugates) {
  return with_handle(handle, [&](const Call& call) {
    return call.run(product(call("alpha", alpha), column("x", x, m, incx),
                            conjugated(column("y", y, n, incy).transposed(), conjugates), {1},
                            matrix("A", a, m, n, lda)));
  });
}

cublasStatus_t symv(cublasHandle_t handle, Fill fill, int n, Pointer alpha, Pointer a, int lda,
                    Pointer x, int incx, Pointer beta, Pointer y, int incy, Array::Rest rest) {
  return with_handle(handle, [&](const Call& call) {
    return call.run(product(call("alpha", alpha), triangle("A", a, n, lda, fill, rest),
                            column("x", x, n, incx), call("beta", beta), column("y", y, n, incy)));
  });
}

cublasStatus_t symm(cublasHandle_t handle, cublasSideMode_t side, Fill fill, int m, int n,
                    Pointer alpha, Pointer a, int lda, Pointer b, int ldb, Pointer beta, Pointer c,
                    int ldc, Array::Rest rest) {
  return with_handle(handle, [&](const Call& call) {
    const bool is_left = side == CUBLAS_SIDE_LEFT;
    Routine routine =
        product(call("alpha", alpha), triangle("A", a, is_left ? m : n, lda, fill, rest),
                matrix("B", b, m, n, ldb), call("beta", beta), matrix("C", c, m, n, ldc));
    if (!is_left) std::swap(routine.a, routine.b);
    return call.run(routine);
  });
}

cublasStatus_t syrk(cublasHandle_t handle, Fill fill, Operation operation, int n, int k,
                    Pointer alpha, Pointer a, int lda, Pointer beta, Pointer c, int ldc,
                    Array::Rest rest) {
  return with_handle(handle, [&](const Call& call) {
    const Array factor = matrix("A", a, n, k, lda, operation);
    return call.run(product(call("alpha", alpha), factor,
                            conjugated(factor.transposed(), rest == Array::MirroredAndConjugated),
                            call("beta", beta), triangle("C", c, n, ldc, fill, rest)));
  });
}

/// A triangle on the right side is one on the left of the transposed problem.
Routine with_triangle(Routine::Kind kind, bool is_left, const Array& triangular, const Array& given,
                      const Array& result) {
  const auto turned = [&](const Array& array) { return is_left ? array : array.transposed(); };
  Routine routine{.kind = kind, .a = turned(triangular), .d = turned(result)};
  (kind == Routine::Solution ? routine.c : routine.b) = turned(given);
  return routine;
}

cublasStatus_t triangle_and_vector(Routine::Kind kind, cublasHandle_t handle, Fill fill,
                                   Operation operation, cublasDiagType_t diagonal, int n, Pointer a,
                                   int lda, Pointer x, int incx) {
  return with_handle(handle, [&](const Call& call) {
    const Array values = column("x", x, n, incx);
    return call.run(with_triangle(
        kind, true, triangle("A", a, n, lda, fill, rest_of(diagonal), operation), values, values));
  });
}

cublasStatus_t triangle_and_matrix(Routine::Kind kind, cublasHandle_t handle, cublasSideMode_t side,
                                   Fill fill, Operation operation, cublasDiagType_t diagonal, int m,
                                   int n, Pointer alpha, Pointer a, int lda, Pointer b, int ldb,
                                   Pointer c, int ldc, int batches) {
  return with_handle(handle, [&](const Call& call) {
    const bool is_left = side == CUBLAS_SIDE_LEFT;
    Routine routine = with_triangle(
        kind, is_left, triangle("A", a, is_left ? m : n, lda, fill, rest_of(diagonal), operation),
        matrix("B", b, m, n, ldb), matrix(kind == Routine::Solution ? "B" : "C", c, m, n, ldc));
    routine.alpha = call("alpha", alpha);
    routine.batches = batches;
    return call.run(routine);
  });
}

cublasStatus_t geam(cublasHandle_t handle, Operation of_a, Operation of_b, int m, int n,
                    Pointer alpha, Pointer a, int lda, Pointer beta, Pointer b, int ldb, Pointer c,
                    int ldc) {
  return with_handle(handle, [&](const Call& call) {
    const auto may_share = [&](Pointer other, Operation operation, int leading) {
      return other.address != c.address || (operation == CUBLAS_OP_N && leading == ldc);
    };
    expect(may_share(a, of_a, lda) && may_share(b, of_b, ldb),
           "it cannot transpose a matrix in place");
    return call.run({.kind = Routine::Sum,
                     .alpha = call("alpha", alpha),
                     .beta = call("beta", beta),
                     .a = matrix("A", a, m, n, lda, of_a),
                     .c = matrix("B", b, m, n, ldb, of_b),
                     .d = matrix("C", c, m, n, ldc)});
  });
}

cublasStatus_t dgmm(cublasHandle_t handle, cublasSideMode_t side, int m, int n, Pointer a, int lda,
                    Pointer x, int incx, Pointer c, int ldc) {
  return with_handle(handle, [&](const Call& call) {
    return call.run({.kind = Routine::Scaling,
                     .a = matrix("A", a, m, n, lda),
                     .b = side == CUBLAS_SIDE_LEFT ? vector("x", x, m, incx)
                                                   : vector("x", x, n, incx).transposed(),
                     .d = matrix("C", c, m, n, ldc)});
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define WARPMARK_GEMMS(X, T, SUFFIX)                                                               \
  cublasStatus_t cublas##X##gemm##SUFFIX(cublasHandle_t handle, Operation of_a, Operation of_b,    \
                                         int m, int n, int k, const T* alpha, const T* a, int lda, \
                                         const T* b, int ldb, const T* beta, T* c, int ldc) {      \
    return Gemm{of_a, of_b, m, n, k}(handle, alpha, a, lda, b, ldb, beta, c, ldc);                 \
  }                                                                                                \
  cublasStatus_t cublas##X##gemmBatched(cublasHandle_t handle, Operation of_a, Operation of_b,     \
                                        int m, int n, int k, const T* alpha, const T* const* a,    \
                                        int lda, const T* const* b, int ldb, const T* beta,        \
                                        T* const* c, int ldc, int batches) {                       \
    return Gemm{of_a, of_b, m, n, k, batches}(handle, alpha, a, lda, b, ldb, beta, c, ldc);        \
  }                                                                                                \
  cublasStatus_t cublas##X##gemmStridedBatched(                                                    \
      cublasHandle_t handle, Operation of_a, Operation of_b, int m, int n, int k, const T* alpha,  \
      const T* a, int lda, long long a_step, const T* b, int ldb, long long b_step, const T* beta, \
      T* c, int ldc, long long c_step, int batches) {                                              \
    return Gemm{of_a, of_b, m, n, k, batches}(handle, alpha, {a, a_step}, lda, {b, b_step}, ldb,   \
                                              beta, {c, c_step}, ldc);                             \
  }
WARPMARK_GEMMS(H, __half, )

#define WARPMARK_SYMMETRIC(X, KIND, T, SCALAR, REST)                                              \
  cublasStatus_t cublas##X##KIND##mv_v2(cublasHandle_t handle, Fill fill, int n, const T* alpha,  \
                                        const T* a, int lda, const T* x, int incx, const T* beta, \
                                        T* y, int incy) {                                         \
    return symv(handle, fill, n, alpha, a, lda, x, incx, beta, y, incy, Array::REST);             \
  }                                                                                               \
  cublasStatus_t cublas##X##KIND##mm_v2(cublasHandle_t handle, cublasSideMode_t side, Fill fill,  \
                                        int m, int n, const T* alpha, const T* a, int lda,        \
                                        const T* b, int ldb, const T* beta, T* c, int ldc) {      \
    return symm(handle, side, fill, m, n, alpha, a, lda, b, ldb, beta, c, ldc, Array::REST);      \
  }                                                                                               \
  cublasStatus_t cublas##X##KIND##rk_v2(cublasHandle_t handle, Fill fill, Operation operation,    \
                                        int n, int k, const SCALAR* alpha, const T* a, int lda,   \
                                        const SCALAR* beta, T* c, int ldc) {                      \
    return syrk(handle, fill, operation, n, k, alpha, a, lda, beta, c, ldc, Array::REST);         \
  }
WARPMARK_SYMMETRIC(C, he, cuComplex, float, MirroredAndConjugated)
WARPMARK_SYMMETRIC(Z, he, cuDoubleComplex, double, MirroredAndConjugated)

#define WARPMARK_OF_MATRICES(X, T)                                                                 \
  WARPMARK_GEMMS(X, T, _v2)                                                                        \
  WARPMARK_SYMMETRIC(X, sy, T, T, Mirrored)                                                        \
  cublasStatus_t cublas##X##gemv_v2(cublasHandle_t handle, Operation operation, int m, int n,      \
                                    const T* alpha, const T* a, int lda, const T* x, int incx,     \
                                    const T* beta, T* y, int incy) {                               \
    return gemv(handle, operation, m, n, alpha, a, lda, x, incx, beta, y, incy, 1);                \
  }                                                                                                \
  cublasStatus_t cublas##X##gemvStridedBatched(                                                    \
      cublasHandle_t handle, Operation operation, int m, int n, const T* alpha, const T* a,        \
      int lda, long long a_step, const T* x, int incx, long long x_step, const T* beta, T* y,      \
      int incy, long long y_step, int batches) {                                                   \
    return gemv(handle, operation, m, n, alpha, {a, a_step}, lda, {x, x_step}, incx, beta,         \
                {y, y_step}, incy, batches);                                                       \
  }                                                                                                \
  cublasStatus_t cublas##X##trmv_v2(cublasHandle_t handle, Fill fill, Operation operation,         \
                                    cublasDiagType_t diagonal, int n, const T* a, int lda, T* x,   \
                                    int incx) {                                                    \
    return triangle_and_vector(Routine::Product, handle, fill, operation, diagonal, n, a, lda, x,  \
                               incx);                                                              \
  }                                                                                                \
  cublasStatus_t cublas##X##trsv_v2(cublasHandle_t handle, Fill fill, Operation operation,         \
                                    cublasDiagType_t diagonal, int n, const T* a, int lda, T* x,   \
                                    int incx) {                                                    \
    return triangle_and_vector(Routine::Solution, handle, fill, operation, diagonal, n, a, lda, x, \
                               incx);                                                              \
  }                                                                                                \
  cublasStatus_t cublas##X##trmm_v2(cublasHandle_t handle, cublasSideMode_t side, Fill fill,       \
                                    Operation operation, cublasDiagType_t diagonal, int m, int n,  \
                                    const T* alpha, const T* a, int lda, const T* b, int ldb,      \
                                    T* c, int ldc) {                                               \
    return triangle_and_matrix(Routine::Product, handle, side, fill, operation, diagonal, m, n,    \
                               alpha, a, lda, b, ldb, c, ldc, 1);                                  \
  }                                                                                                \
  cublasStatus_t cublas##X##trsm_v2(cublasHandle_t handle, cublasSideMode_t side, Fill fill,       \
                                    Operation operation, cublasDiagType_t diagonal, int m, int n,  \
                                    const T* alpha, const T* a, int lda, T* b, int ldb) {          \
    return triangle_and_matrix(Routine::Solution, handle, side, fill, operation, diagonal, m, n,   \
                               alpha, a, lda, b, ldb, b, ldb, 1);                                  \
  }                                                                                                \
  cublasStatus_t cublas##X##geam(cublasHandle_t handle, Operation of_a, Operation of_b, int m,     \
                                 int n, const T* alpha, const T* a, int lda, const T* beta,        \
                                 const T* b, int ldb, T* c, int ldc) {                             \
    return geam(handle, of_a, of_b, m, n, alpha, a, lda, beta, b, ldb, c, ldc);                    \
  }                                                                                                \
  cublasStatus_t cublas##X##dgmm(cublasHandle_t handle, cublasSideMode_t side, int m, int n,       \
                                 const T* a, int lda, const T* x, int incx, T* c, int ldc) {       \
    return dgmm(handle, side, m, n, a, lda, x, incx, c, ldc);                                      \
  }
WARPMARK_FOR_ALL_TYPES(WARPMARK_OF_MATRICES)

#define WARPMARK_GER(NAME, T, CONJUGATES)                                                       \
  cublasStatus_t cublas##NAME##_v2(cublasHandle_t handle, int m, int n, const T* alpha,         \
                                   const T* x, int incx, const T* y, int incy, T* a, int lda) { \
    return ger(handle, m, n, alpha, x, incx, y, incy, a, lda, CONJUGATES);                      \
  }
#define WARPMARK_REAL_GER(X, T) WARPMARK_GER(X##ger, T, false)
#define WARPMARK_COMPLEX_GERS(X, T) WARPMARK_GER(X##geru, T, false) WARPMARK_GER(X##gerc, T, true)
WARPMARK_FOR_REAL_TYPES(WARPMARK_REAL_GER)
WARPMARK_FOR_COMPLEX_TYPES(WARPMARK_COMPLEX_GERS)
// NOLINTEND(bugprone-macro-parentheses)

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, Operation of_a, Operation of_b,
                                          int m, int n, int k, const void* alpha, const void* a,
                                          cudaDataType a_type, int lda, long long a_step,
                                          const void* b, cudaDataType b_type, int ldb,
                                          long long b_step, const void* beta, void* c,
                                          cudaDataType c_type, int ldc, long long c_step,
                                          int batches, cublasComputeType_t compute,
                                          cublasGemmAlgo_t /*algorithm*/) {
  return Gemm{of_a, of_b, m, n, k, batches}.mixed(
      handle, compute, alpha, beta,
      {Pointer(a, a_type, a_step), {b, b_type, b_step}, {c, c_type, c_step}},
      {a_type, b_type, c_type}, {lda, ldb, ldc}, false);
}

cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, Operation of_a, Operation of_b, int m,
                                   int n, int k, const void* alpha, const void* const* a,
                                   cudaDataType a_type, int lda, const void* const* b,
                                   cudaDataType b_type, int ldb, const void* beta, void* const* c,
                                   cudaDataType c_type, int ldc, int batches,
                                   cublasComputeType_t compute, cublasGemmAlgo_t /*algorithm*/) {
  const auto list = [](const void* const* pointers, cudaDataType type) {
    return Pointer(static_cast<const void*>(pointers), type);
  };
  return Gemm{of_a, of_b, m, n, k, batches}.mixed(
      handle, compute, alpha, beta, {list(a, a_type), list(b, b_type), list(c, c_type)},
      {a_type, b_type, c_type}, {lda, ldb, ldc}, true);
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, Operation of_a, Operation of_b, int m, int n,
                            int k, const void* alpha, const void* a, cudaDataType a_type, int lda,
                            const void* b, cudaDataType b_type, int ldb, const void* beta, void* c,
                            cudaDataType c_type, int ldc, cublasComputeType_t compute,
                            cublasGemmAlgo_t algorithm) {
  return cublasGemmStridedBatchedEx(handle, of_a, of_b, m, n, k, alpha, a, a_type, lda, 0, b,
                                    b_type, ldb, 0, beta, c, c_type, ldc, 0, 1, compute, algorithm);
}

cublasStatus_t cublasSgemmEx(cublasHandle_t handle, Operation of_a, Operation of_b, int m, int n,
                             int k, const float* alpha, const void* a, cudaDataType a_type, int lda,
                             const void* b, cudaDataType b_type, int ldb, const float* beta,
                             void* c, cudaDataType c_type, int ldc) {
  return cublasGemmEx(handle, of_a, of_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c,
                      c_type, ldc, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}
