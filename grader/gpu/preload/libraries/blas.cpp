#include "blas.hpp"

#include <cstring>

namespace warpmark::preload::blas {
namespace {

using protocol::Array;

Array array_of(const char* name, Pointer data) {
  Array array = array_at(name, data.address, data.element);
  array.is_listed = data.is_listed ? 1 : 0;
  array.batch_step = data.batch_step;
  return array;
}

template <class T>
void put_number(const void* place, T value) {
  std::memcpy(const_cast<void*>(place), &value, sizeof value);
}

template <class T>
T number_at(const void* place) {
  T value;
  std::memcpy(static_cast<void*>(&value), place, sizeof value);
  return value;
}

/// A half's bits, moved to a float's places, differ from its value by a power of two.
double half_at(const void* place) {
  const auto bits = number_at<uint16_t>(place);
  return std::bit_cast<float>((bits & 0x8000U) << 16 | (bits & 0x7FFFU) << 13) * 0x1p112;
}

}  // namespace

void expect(bool holds, const std::string& reason, cublasStatus_t status) {
  if (!holds) throw Refused{status, reason};
}

Array vector(const char* name, Pointer data, int64_t count, int64_t step) {
  Array array = array_of(name, data);
  array.counts[0] = std::max<int64_t>(count, 0);
  array.steps[0] = step;
  // With a negative step, the first element is the last in memory.
  if (step < 0 && count > 0) array.address += (1 - count) * step * protocol::bytes_of(data.element);
  return array;
}

Array matrix(const char* name, Pointer data, int64_t rows, int64_t columns, int64_t leading,
             cublasOperation_t operation) {
  expect(operation >= CUBLAS_OP_N && operation <= CUBLAS_OP_C,
         std::string("the operation on ") + name + " is no cublasOperation_t");
  expect(rows >= 0 && columns >= 0, "one of its sizes is negative");
  if (operation != CUBLAS_OP_N) std::swap(rows, columns);
  expect(leading >= std::max<int64_t>(rows, 1),
         std::string("the leading dimension of ") + name + " is " + std::to_string(leading) +
             ", and a column as it is stored has " + std::to_string(rows) +
             " elements. cuBLAS stores matrices column by column");
  Array array = array_of(name, data);
  array.counts = {rows, columns, 1};
  array.steps = {1, leading, 0};
  array.is_conjugated = operation == CUBLAS_OP_C ? 1 : 0;
  return operation == CUBLAS_OP_N ? array : array.transposed();
}

Array triangle(const char* name, Pointer data, int64_t order, int64_t leading,
               cublasFillMode_t side, Array::Rest rest, cublasOperation_t operation) {
  expect(side == CUBLAS_FILL_MODE_LOWER || side == CUBLAS_FILL_MODE_UPPER,
         "its fill mode is neither lower nor upper");
  Array array = matrix(name, data, order, order, leading, operation);
  array.triangle =
      (side == CUBLAS_FILL_MODE_LOWER) == (operation == CUBLAS_OP_N) ? Array::Lower : Array::Upper;
  array.rest = rest;
  return array;
}

protocol::Scalar scalar(const char* name, Pointer data, bool is_on_device) {
  expect(data.address != nullptr, std::string(name) + " is null");
  if (is_on_device) return {.place = array_of(name, data)};
  switch (data.element) {
    case Element::Half: return {half_at(data.address)};
    case Element::Double: return {number_at<double>(data.address)};
    case Element::Complex:
      return {number_at<cuComplex>(data.address).x, number_at<cuComplex>(data.address).y};
    case Element::DoubleComplex:
      return {number_at<cuDoubleComplex>(data.address).x,
              number_at<cuDoubleComplex>(data.address).y};
    case Element::Int32: return {static_cast<double>(number_at<int32_t>(data.address))};
    default: return {number_at<float>(data.address)};
  }
}

Arithmetic arithmetic_of(cublasComputeType_t compute, cudaDataType a, cudaDataType b,
                         cudaDataType result) {
  const auto allow = [&](bool fits) {
    expect(a == b && fits, "the types of its matrices do not fit each other, or its compute type",
           CUBLAS_STATUS_NOT_SUPPORTED);
  };
  const bool is_single = a == result && (a == CUDA_R_32F || a == CUDA_C_32F);
  const bool is_short = a == CUDA_R_16F || a == CUDA_R_16BF;
  switch (compute) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC: allow(a == CUDA_R_16F && result == a); return {a};
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
      allow(a == result && (a == CUDA_R_64F || a == CUDA_C_64F));
      return {a};
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC:
      allow(a == CUDA_R_8I && result == CUDA_R_32I);
      return {result};
    default:
      allow(is_single || (is_short && result == a) ||
            ((is_short || a == CUDA_R_8I) && result == CUDA_R_32F));
  }
  if (!is_single) return {};
  if (compute == CUBLAS_COMPUTE_32F_FAST_TF32) return {a, Routine::Tf32};
  if (compute == CUBLAS_COMPUTE_32F_FAST_16F) return {a, Routine::Halves};
  return {a, compute == CUBLAS_COMPUTE_32F_FAST_16BF ? Routine::BrainFloats : Routine::AsStored};
}

cublasStatus_t status_of(const std::function<cudaError_t()>& call) {
  try {
    return call() == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
  } catch (const Refused& refused) {
    return static_cast<cublasStatus_t>(
        report_refusal(refused, cublasGetStatusName(static_cast<cublasStatus_t>(refused.status))));
  }
}

cudaError_t Call::run(Routine routine) const {
  expect(routine.batches >= 0, "its batch count is negative");
  if (routine.batches == 0 || routine.d.counts[0] == 0 || routine.d.counts[1] == 0)
    return cudaSuccess;
  const bool is_of_singles =
      routine.a.element == Element::Single || routine.a.element == Element::Complex;
  const bool is_of_matrices =
      routine.kind == Routine::Product && routine.d.counts[1] > 1 && routine.a.counts[1] > 1;
  const auto mode = static_cast<cublasMath_t>(handle_.math_mode &
                                              ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
  if (is_of_singles && is_of_matrices && routine.factors == Routine::AsStored &&
      device_facts().major >= 8) {
    if (mode == CUBLAS_TF32_TENSOR_OP_MATH) routine.factors = Routine::Tf32;
    if (mode == CUBLAS_TENSOR_OP_MATH) routine.factors = Routine::Halves;
  }
  return submit(routine, handle_.stream);
}

cudaError_t Call::reduce(Routine::Kind kind, Routine routine, Pointer result) const {
  expect(result.address != nullptr, "the pointer for its result is null");
  routine.kind = kind;
  if (handle_.pointer_mode == CUBLAS_POINTER_MODE_DEVICE) {
    routine.d = array_of("result", result);
    return submit(routine, handle_.stream);
  }
  std::complex<double> number;
  const cudaError_t error = fetch_number(routine, handle_.stream, number);
  if (result.element == Element::Single)
    put_number(result.address, static_cast<float>(number.real()));
  if (result.element == Element::Double) put_number(result.address, number.real());
  if (result.element == Element::Complex) put_number(result.address, std::complex<float>(number));
  if (result.element == Element::DoubleComplex) put_number(result.address, number);
  if (result.element == Element::Int32)
    put_number(result.address, static_cast<int32_t>(number.real()));
  return error;
}

}  // namespace warpmark::preload::blas
