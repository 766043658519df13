// These are the functions of level 1. Most do nothing, and report no error, if a count or a step is
// not positive.
#include "blas.hpp"

using namespace warpmark::preload;
using namespace warpmark::preload::blas;

namespace {

cublasStatus_t add_vectors(cublasHandle_t handle, int n, const Pointer* alpha, Pointer x, int incx,
                           Pointer y, int incy) {
  return with_handle(handle, [&](const Call& call) {
    Routine routine{
        .kind = Routine::Sum, .a = vector("x", x, n, incx), .d = vector("y", y, n, incy)};
    if (!alpha || n <= 0) return call.run(routine);
    routine.alpha = call("alpha", *alpha);
    routine.beta = {1};
    routine.c = routine.d;
    return call.run(routine);
  });
}

cublasStatus_t scale_vector(cublasHandle_t handle, int n, Pointer alpha, Pointer x, int incx) {
  return with_handle(handle, [&](const Call& call) {
    const auto values = vector("x", x, incx > 0 ? n : 0, incx);
    return call.run(
        {.kind = Routine::Sum, .alpha = call("alpha", alpha), .a = values, .d = values});
  });
}

cublasStatus_t mix_vectors(cublasHandle_t handle, int n, Pointer x, int incx, Pointer y, int incy,
                           const Pointer* cosine, const Pointer* sine) {
  return with_handle(handle, [&](const Call& call) {
    Routine routine{.kind = cosine ? Routine::Rotation : Routine::Exchange,
                    .c = vector("x", x, n, incx),
                    .d = vector("y", y, n, incy)};
    if (cosine && sine)
      std::tie(routine.alpha, routine.beta) = std::pair(call("c", *cosine), call("s", *sine));
    return call.run(routine);
  });
}

cublasStatus_t dot_of(cublasHandle_t handle, int n, Pointer x, int incx, Pointer y, int incy,
                      Pointer result, bool conjugates) {
  return with_handle(handle, [&](const Call& call) {
    Routine routine{.a = vector("x", x, n, incx), .b = vector("y", y, n, incy)};
    routine.a.is_conjugated = conjugates ? 1 : 0;
    return call.reduce(Routine::Dot, routine, result);
  });
}

cublasStatus_t measure(Routine::Kind kind, cublasHandle_t handle, int n, Pointer x, int incx,
                       Pointer result) {
  return with_handle(handle, [&](const Call& call) {
    return call.reduce(kind, {.a = vector("x", x, incx > 0 ? n : 0, incx)}, result);
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define WARPMARK_SCALING(NAME, T, FACTOR)                                                       \
  cublasStatus_t cublas##NAME##scal_v2(cublasHandle_t handle, int n, const FACTOR* alpha, T* x, \
                                       int incx) {                                              \
    return scale_vector(handle, n, alpha, x, incx);                                             \
  }

#define WARPMARK_VECTOR_UPDATES(X, T)                                                         \
  WARPMARK_SCALING(X, T, T)                                                                   \
  cublasStatus_t cublas##X##axpy_v2(cublasHandle_t handle, int n, const T* alpha, const T* x, \
                                    int incx, T* y, int incy) {                               \
    const Pointer factor(alpha);                                                              \
    return add_vectors(handle, n, &factor, x, incx, y, incy);                                 \
  }                                                                                           \
  cublasStatus_t cublas##X##copy_v2(cublasHandle_t handle, int n, const T* x, int incx, T* y, \
                                    int incy) {                                               \
    return add_vectors(handle, n, nullptr, x, incx, y, incy);                                 \
  }                                                                                           \
  cublasStatus_t cublas##X##swap_v2(cublasHandle_t handle, int n, T* x, int incx, T* y,       \
                                    int incy) {                                               \
    return mix_vectors(handle, n, x, incx, y, incy, nullptr, nullptr);                        \
  }
WARPMARK_FOR_ALL_TYPES(WARPMARK_VECTOR_UPDATES)
WARPMARK_SCALING(Cs, cuComplex, float)
WARPMARK_SCALING(Zd, cuDoubleComplex, double)

#define WARPMARK_DOT(NAME, T, CONJUGATES)                                                          \
  cublasStatus_t cublas##NAME##_v2(cublasHandle_t handle, int n, const T* x, int incx, const T* y, \
                                   int incy, T* result) {                                          \
    return dot_of(handle, n, x, incx, y, incy, result, CONJUGATES);                                \
  }

#define WARPMARK_OF_REAL_VECTORS(X, T)                                                           \
  WARPMARK_DOT(X##dot, T, false)                                                                 \
  cublasStatus_t cublas##X##rot_v2(cublasHandle_t handle, int n, T* x, int incx, T* y, int incy, \
                                   const T* c, const T* s) {                                     \
    const Pointer cosine(c);                                                                     \
    const Pointer sine(s);                                                                       \
    return mix_vectors(handle, n, x, incx, y, incy, &cosine, &sine);                             \
  }
WARPMARK_FOR_REAL_TYPES(WARPMARK_OF_REAL_VECTORS)

#define WARPMARK_OF_COMPLEX_VECTORS(X, T) \
  WARPMARK_DOT(X##dotu, T, false) WARPMARK_DOT(X##dotc, T, true)
WARPMARK_FOR_COMPLEX_TYPES(WARPMARK_OF_COMPLEX_VECTORS)

#define WARPMARK_MEASURE(NAME, KIND, T, RESULT)                                        \
  cublasStatus_t cublas##NAME##_v2(cublasHandle_t handle, int n, const T* x, int incx, \
                                   RESULT* result) {                                   \
    return measure(Routine::KIND, handle, n, x, incx, result);                         \
  }

#define WARPMARK_MEASURES(SIZE, PLACE, T, REAL)         \
  WARPMARK_MEASURE(SIZE##nrm2, Length, T, REAL)         \
  WARPMARK_MEASURE(SIZE##asum, SumOfSizes, T, REAL)     \
  WARPMARK_MEASURE(PLACE##amax, PlaceOfLargest, T, int) \
  WARPMARK_MEASURE(PLACE##amin, PlaceOfSmallest, T, int)
WARPMARK_MEASURES(S, Is, float, float)
WARPMARK_MEASURES(D, Id, double, double)
WARPMARK_MEASURES(Sc, Ic, cuComplex, float)
WARPMARK_MEASURES(Dz, Iz, cuDoubleComplex, double)
// NOLINTEND(bugprone-macro-parentheses)
