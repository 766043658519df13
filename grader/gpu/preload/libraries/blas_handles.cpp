#include "../work.hpp"
#include "blas.hpp"

using namespace warpmark::preload;
using namespace warpmark::preload::blas;

namespace {

template <class Value>
cublasStatus_t set_in(cublasHandle_t handle, Value cublasContext::*setting, Value value) {
  return with_handle(handle, [&](const Call&) { return give(&(handle->*setting), value); });
}

template <class Value>
cublasStatus_t get_from(cublasHandle_t handle, Value cublasContext::*setting, Value* value) {
  return with_handle(handle, [&](const Call&) {
    expect(value != nullptr, "the pointer for its result is null");
    return give(value, handle->*setting);
  });
}

/// A vector is a matrix of one row, whose leading dimension is its step.
cublasStatus_t copy_columns(int rows, int columns, int element_bytes, const void* source,
                            int source_leading, void* target, int target_leading,
                            std::optional<cudaStream_t> stream) {
  return status_of([&] {
    expect(
        rows >= 0 && columns >= 0 && std::min({element_bytes, source_leading, target_leading}) > 0,
        "one of its sizes or steps is not positive");
    const auto bytes = [&](int count) { return static_cast<uint64_t>(count) * element_bytes; };
    const bool is_dense = rows == source_leading && rows == target_leading;
    const cudaError_t error =
        is_dense
            ? copy_box(word(target), word(source), bytes(rows) * columns, cudaMemcpyDefault, stream)
            : copy_box(word(target), word(source), bytes(rows), cudaMemcpyDefault, stream,
                       {static_cast<uint64_t>(columns),
                        1,
                        {bytes(target_leading)},
                        {bytes(source_leading)}});
    expect(error == cudaSuccess, "its copy failed", CUBLAS_STATUS_MAPPING_ERROR);
    return error;
  });
}

std::array<const char*, 2> texts_of(cublasStatus_t status) {
  switch (status) {
    case CUBLAS_STATUS_SUCCESS: return {"CUBLAS_STATUS_SUCCESS", "success"};
    case CUBLAS_STATUS_NOT_INITIALIZED:
      return {"CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized"};
    case CUBLAS_STATUS_INVALID_VALUE:
      return {"CUBLAS_STATUS_INVALID_VALUE",
              "an unsupported value or parameter was passed to the function"};
    case CUBLAS_STATUS_MAPPING_ERROR:
      return {"CUBLAS_STATUS_MAPPING_ERROR", "an access to GPU memory space failed"};
    case CUBLAS_STATUS_EXECUTION_FAILED:
      return {"CUBLAS_STATUS_EXECUTION_FAILED", "the function failed to launch on the GPU"};
    case CUBLAS_STATUS_NOT_SUPPORTED:
      return {"CUBLAS_STATUS_NOT_SUPPORTED", "the requested functionality is not supported"};
    default: return {"CUBLAS_STATUS_INTERNAL_ERROR", "an internal operation failed"};
  }
}

}  // namespace

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  return status_of([&] {
    expect(handle != nullptr, "the pointer for its result is null");
    return give(handle, new cublasContext);
  });
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  return with_handle(handle, [&](const Call&) {
    delete handle;
    return cudaDeviceSynchronize();
  });
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t /*handle*/, int* version) {
  return status_of([&] { return give(version, CUBLAS_VERSION); });
}

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* /*workspace*/, size_t /*bytes*/) {
  return with_handle(handle, [](const Call&) { return cudaSuccess; });
}

const char* cublasGetStatusName(cublasStatus_t status) { return texts_of(status)[0]; }
const char* cublasGetStatusString(cublasStatus_t status) { return texts_of(status)[1]; }

#define WARPMARK_SETTING(NAME, TYPE, MEMBER)                                              \
  cublasStatus_t cublasSet##NAME(cublasHandle_t handle, TYPE value) {                     \
    return set_in(handle, &cublasContext::MEMBER, value);                                 \
  }                                                                                       \
  cublasStatus_t cublasGet##NAME(cublasHandle_t handle, std::add_pointer_t<TYPE> value) { \
    return get_from(handle, &cublasContext::MEMBER, value);                               \
  }
WARPMARK_SETTING(Stream_v2, cudaStream_t, stream)
WARPMARK_SETTING(PointerMode_v2, cublasPointerMode_t, pointer_mode)
WARPMARK_SETTING(MathMode, cublasMath_t, math_mode)
WARPMARK_SETTING(AtomicsMode, cublasAtomicsMode_t, atomics_mode)

#define WARPMARK_COPIES(WAY)                                                                   \
  cublasStatus_t cublas##WAY##Vector(int n, int bytes, const void* x, int incx, void* y,       \
                                     int incy) {                                               \
    return copy_columns(1, n, bytes, x, incx, y, incy, std::nullopt);                          \
  }                                                                                            \
  cublasStatus_t cublas##WAY##VectorAsync(int n, int bytes, const void* x, int incx, void* y,  \
                                          int incy, cudaStream_t stream) {                     \
    return copy_columns(1, n, bytes, x, incx, y, incy, stream);                                \
  }                                                                                            \
  cublasStatus_t cublas##WAY##Matrix(int m, int n, int bytes, const void* a, int lda, void* b, \
                                     int ldb) {                                                \
    return copy_columns(m, n, bytes, a, lda, b, ldb, std::nullopt);                            \
  }                                                                                            \
  cublasStatus_t cublas##WAY##MatrixAsync(int m, int n, int bytes, const void* a, int lda,     \
                                          void* b, int ldb, cudaStream_t stream) {             \
    return copy_columns(m, n, bytes, a, lda, b, ldb, stream);                                  \
  }
WARPMARK_COPIES(Set)
WARPMARK_COPIES(Get)
