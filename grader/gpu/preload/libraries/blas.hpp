#pragma once

#include <cublas_v2.h>

#include <functional>

#include "routines.hpp"

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
  cublasAtomicsMode_t atomics_mode = CUBLAS_ATOMICS_NOT_ALLOWED;
};

/// These turn the arguments of cuBLAS into a routine's. They throw Refused for a wrong one.
namespace warpmark::preload::blas {

template <class T>
constexpr Element element_for() {
  if constexpr (std::is_same_v<T, float>) return Element::Single;
  if constexpr (std::is_same_v<T, double>) return Element::Double;
  if constexpr (std::is_same_v<T, cuComplex>) return Element::Complex;
  if constexpr (std::is_same_v<T, cuDoubleComplex>) return Element::DoubleComplex;
  return std::is_same_v<T, int> ? Element::Int32 : Element::Half;
}

struct Pointer {
  const void* address = nullptr;
  Element element = Element::Single;
  bool is_listed = false;
  int64_t batch_step = 0;

  template <class T>
  Pointer(const T* data, int64_t step = 0)
      : address(data), element(element_for<T>()), batch_step(step) {}
  template <class T>
  Pointer(T* const* list)
      : address(list), element(element_for<std::remove_const_t<T>>()), is_listed(true) {}
  Pointer(const void* data, cudaDataType type, int64_t step = 0)
      : address(data), element(element_of(type)), batch_step(step) {}
};

void expect(bool holds, const std::string& reason,
            cublasStatus_t status = CUBLAS_STATUS_INVALID_VALUE);

protocol::Array vector(const char* name, Pointer data, int64_t count, int64_t step);
/// The matrix has so many rows and columns after the operation.
protocol::Array matrix(const char* name, Pointer data, int64_t rows, int64_t columns,
                       int64_t leading, cublasOperation_t operation = CUBLAS_OP_N);
/// The triangle is that of the matrix as it is stored.
protocol::Array triangle(const char* name, Pointer data, int64_t order, int64_t leading,
                         cublasFillMode_t side, protocol::Array::Rest rest,
                         cublasOperation_t operation = CUBLAS_OP_N);
protocol::Scalar scalar(const char* name, Pointer data, bool is_on_device);

/// Describes how a product with mixed types is computed.
struct Arithmetic {
  cudaDataType scalars = CUDA_R_32F;
  Routine::Factors factors = Routine::AsStored;
};
Arithmetic arithmetic_of(cublasComputeType_t compute, cudaDataType a, cudaDataType b,
                         cudaDataType result);

/// Turns a refusal into its status.
cublasStatus_t status_of(const std::function<cudaError_t()>& call);

/// A call gives its routine the handle's stream and modes.
class Call {
 public:
  explicit Call(const cublasContext& handle) : handle_(handle) {}

  protocol::Scalar operator()(const char* name, Pointer data) const {
    return scalar(name, data, handle_.pointer_mode == CUBLAS_POINTER_MODE_DEVICE);
  }
  cudaError_t run(Routine routine) const;
  cudaError_t reduce(Routine::Kind kind, Routine routine, Pointer result) const;

 private:
  const cublasContext& handle_;
};

template <class Body>
cublasStatus_t with_handle(cublasHandle_t handle, Body body) {
  return status_of([&] {
    expect(handle != nullptr, "its handle is null", CUBLAS_STATUS_NOT_INITIALIZED);
    return body(Call(*handle));
  });
}

}  // namespace warpmark::preload::blas

/// Defines a function of cuBLAS for each of its types.
#define WARPMARK_FOR_REAL_TYPES(DEFINE) DEFINE(S, float) DEFINE(D, double)
#define WARPMARK_FOR_COMPLEX_TYPES(DEFINE) DEFINE(C, cuComplex) DEFINE(Z, cuDoubleComplex)
#define WARPMARK_FOR_ALL_TYPES(DEFINE) \
  WARPMARK_FOR_REAL_TYPES(DEFINE) WARPMARK_FOR_COMPLEX_TYPES(DEFINE)
