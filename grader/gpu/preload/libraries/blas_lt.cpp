// cuBLASLt's descriptors are kept within the opaque bytes that its header provides.
#include <cublasLt.h>

#include <cstring>
#include <span>

#include "blas.hpp"

using namespace warpmark::preload;
using namespace warpmark::preload::blas;

namespace {

struct LtLayout {
  cudaDataType type{};
  int32_t order = CUBLASLT_ORDER_COL;
  int32_t batches = 1;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t leading = 0;
  int64_t batch_step = 0;
};

struct LtProduct {
  cublasComputeType_t compute{};
  cudaDataType scalars{};
  int32_t pointer_mode = CUBLASLT_POINTER_MODE_HOST;
  cublasOperation_t of_a = CUBLAS_OP_N;
  cublasOperation_t of_b = CUBLAS_OP_N;
  uint32_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  int32_t bias_type = -1;
  const void* bias = nullptr;
};

static_assert(sizeof(LtLayout) <= sizeof(cublasLtMatrixLayoutOpaque_t) &&
              sizeof(LtProduct) <= sizeof(cublasLtMatmulDescOpaque_t));

template <class Contents>
Contents& contents_of(void* descriptor) {
  expect(descriptor != nullptr, "one of its descriptors is null");
  return *static_cast<Contents*>(descriptor);
}

template <class Value>
std::span<std::byte> field(Value& value) {
  return std::as_writable_bytes(std::span(&value, 1));
}

std::span<std::byte> attribute_of(cublasLtMatrixLayout_t descriptor,
                                  cublasLtMatrixLayoutAttribute_t attribute) {
  auto& layout = contents_of<LtLayout>(descriptor);
  switch (attribute) {
    case CUBLASLT_MATRIX_LAYOUT_TYPE: return field(layout.type);
    case CUBLASLT_MATRIX_LAYOUT_ORDER: return field(layout.order);
    case CUBLASLT_MATRIX_LAYOUT_ROWS: return field(layout.rows);
    case CUBLASLT_MATRIX_LAYOUT_COLS: return field(layout.columns);
    case CUBLASLT_MATRIX_LAYOUT_LD: return field(layout.leading);
    case CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT: return field(layout.batches);
    case CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET: return field(layout.batch_step);
    default: refuse_feature("cuBLASLt's layout attribute " + std::to_string(attribute)); return {};
  }
}

std::span<std::byte> attribute_of(cublasLtMatmulDesc_t descriptor,
                                  cublasLtMatmulDescAttributes_t attribute) {
  auto& product = contents_of<LtProduct>(descriptor);
  switch (attribute) {
    case CUBLASLT_MATMUL_DESC_COMPUTE_TYPE: return field(product.compute);
    case CUBLASLT_MATMUL_DESC_SCALE_TYPE: return field(product.scalars);
    case CUBLASLT_MATMUL_DESC_POINTER_MODE: return field(product.pointer_mode);
    case CUBLASLT_MATMUL_DESC_TRANSA: return field(product.of_a);
    case CUBLASLT_MATMUL_DESC_TRANSB: return field(product.of_b);
    case CUBLASLT_MATMUL_DESC_EPILOGUE: return field(product.epilogue);
    case CUBLASLT_MATMUL_DESC_BIAS_POINTER: return field(product.bias);
    case CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE: return field(product.bias_type);
    default: refuse_feature("cuBLASLt's product attribute " + std::to_string(attribute)); return {};
  }
}

template <class Descriptor, class Attribute>
cublasStatus_t set_attribute(Descriptor descriptor, Attribute attribute, const void* value,
                             size_t bytes) {
  return status_of([&] {
    const std::span<std::byte> place = attribute_of(descriptor, attribute);
    expect(value && bytes == place.size(),
           "the attribute has " + std::to_string(place.size()) + " bytes");
    std::memcpy(place.data(), value, bytes);
    return cudaSuccess;
  });
}

template <class Descriptor, class Attribute>
cublasStatus_t get_attribute(Descriptor descriptor, Attribute attribute, void* value, size_t bytes,
                             size_t* written) {
  return status_of([&] {
    const std::span<std::byte> place = attribute_of(descriptor, attribute);
    expect(bytes == 0 || (value && bytes == place.size()),
           "the attribute has " + std::to_string(place.size()) + " bytes");
    if (bytes > 0) std::memcpy(value, place.data(), bytes);
    if (written) *written = place.size();
    return cudaSuccess;
  });
}

template <class Opaque, class Contents>
cublasStatus_t create_descriptor(Opaque** descriptor, const Contents& contents) {
  return status_of([&] {
    expect(descriptor != nullptr, "the pointer for its result is null");
    new (*descriptor = new Opaque) Contents(contents);
    return cudaSuccess;
  });
}

template <class Opaque>
cublasStatus_t destroy_descriptor(Opaque* descriptor) {
  delete descriptor;
  return CUBLAS_STATUS_SUCCESS;
}

warpmark::protocol::Array matrix_of(const char* name, const void* data, const LtLayout& layout,
                                    cublasOperation_t operation) {
  if (layout.order != CUBLASLT_ORDER_COL && layout.order != CUBLASLT_ORDER_ROW)
    refuse_feature("cuBLASLt's tiled layouts");
  auto array =
      matrix(name, {data, layout.type, layout.batch_step}, layout.rows, layout.columns,
             layout.leading, layout.order == CUBLASLT_ORDER_ROW ? CUBLAS_OP_T : CUBLAS_OP_N);
  array.is_conjugated = operation == CUBLAS_OP_C ? 1 : 0;
  return operation == CUBLAS_OP_N ? array : array.transposed();
}

void add_epilogue(const LtProduct& product, cudaDataType result_type, Routine& routine) {
  const uint32_t activation = product.epilogue & ~uint32_t{CUBLASLT_EPILOGUE_BIAS};
  if (activation == CUBLASLT_EPILOGUE_RELU) routine.activation = Routine::Relu;
  if (activation == CUBLASLT_EPILOGUE_GELU) routine.activation = Routine::Gelu;
  if (routine.activation == Routine::Identity && activation > CUBLASLT_EPILOGUE_DEFAULT)
    refuse_feature("cuBLASLt's epilogue " + std::to_string(product.epilogue));
  expect(activation != product.epilogue || !product.bias,
         "it has a bias, which its epilogue does not use");
  if (activation == product.epilogue) return;
  routine.bias =
      vector("bias",
             {product.bias,
              product.bias_type < 0 ? result_type : static_cast<cudaDataType>(product.bias_type)},
             routine.d.counts[0], 1);
}

}  // namespace

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  return cublasCreate_v2(reinterpret_cast<cublasHandle_t*>(handle));
}
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  return cublasDestroy_v2(reinterpret_cast<cublasHandle_t>(handle));
}
const char* cublasLtGetStatusName(cublasStatus_t status) { return cublasGetStatusName(status); }
const char* cublasLtGetStatusString(cublasStatus_t status) { return cublasGetStatusString(status); }
size_t cublasLtGetVersion() { return CUBLAS_VERSION; }

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type,
                                          uint64_t rows, uint64_t columns, int64_t leading) {
  return create_descriptor(layout, LtLayout{.type = type,
                                            .rows = static_cast<int64_t>(rows),
                                            .columns = static_cast<int64_t>(columns),
                                            .leading = leading});
}
cublasStatus_t cublasLtMatrixLayoutInit_internal(cublasLtMatrixLayout_t layout, size_t /*bytes*/,
                                                 cudaDataType type, uint64_t rows, uint64_t columns,
                                                 int64_t leading) {
  new (layout) LtLayout{.type = type,
                        .rows = static_cast<int64_t>(rows),
                        .columns = static_cast<int64_t>(columns),
                        .leading = leading};
  return CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout) {
  return destroy_descriptor(layout);
}
cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t layout,
                                                cublasLtMatrixLayoutAttribute_t attribute,
                                                const void* value, size_t bytes) {
  return set_attribute(layout, attribute, value, bytes);
}
cublasStatus_t cublasLtMatrixLayoutGetAttribute(cublasLtMatrixLayout_t layout,
                                                cublasLtMatrixLayoutAttribute_t attribute,
                                                void* value, size_t bytes, size_t* written) {
  return get_attribute(layout, attribute, value, bytes, written);
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* product, cublasComputeType_t compute,
                                        cudaDataType scalars) {
  return create_descriptor(product, LtProduct{compute, scalars});
}
cublasStatus_t cublasLtMatmulDescInit_internal(cublasLtMatmulDesc_t product, size_t /*bytes*/,
                                               cublasComputeType_t compute, cudaDataType scalars) {
  new (product) LtProduct{compute, scalars};
  return CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t product) {
  return destroy_descriptor(product);
}
cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t product,
                                              cublasLtMatmulDescAttributes_t attribute,
                                              const void* value, size_t bytes) {
  return set_attribute(product, attribute, value, bytes);
}
cublasStatus_t cublasLtMatmulDescGetAttribute(cublasLtMatmulDesc_t product,
                                              cublasLtMatmulDescAttributes_t attribute, void* value,
                                              size_t bytes, size_t* written) {
  return get_attribute(product, attribute, value, bytes, written);
}

// There is one algorithm, which needs no workspace, so preferences change nothing.
cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) {
  return create_descriptor(preference, 0);
}
cublasStatus_t cublasLtMatmulPreferenceInit_internal(cublasLtMatmulPreference_t /*preference*/,
                                                     size_t /*bytes*/) {
  return CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t preference) {
  return destroy_descriptor(preference);
}
cublasStatus_t cublasLtMatmulPreferenceSetAttribute(
    cublasLtMatmulPreference_t /*preference*/, cublasLtMatmulPreferenceAttributes_t /*attribute*/,
    const void* /*value*/, size_t /*bytes*/) {
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(
    cublasLtHandle_t /*handle*/, cublasLtMatmulDesc_t /*product*/, cublasLtMatrixLayout_t /*a*/,
    cublasLtMatrixLayout_t /*b*/, cublasLtMatrixLayout_t /*c*/, cublasLtMatrixLayout_t /*d*/,
    cublasLtMatmulPreference_t /*preference*/, int room, cublasLtMatmulHeuristicResult_t* results,
    int* count) {
  return status_of([&] {
    expect(room > 0 && results && count, "it has no room for a result");
    *results = {.wavesCount = 1};
    return give(count, 1);
  });
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor,
                              const void* alpha, const void* a, cublasLtMatrixLayout_t of_a,
                              const void* b, cublasLtMatrixLayout_t of_b, const void* beta,
                              const void* c, cublasLtMatrixLayout_t of_c, void* d,
                              cublasLtMatrixLayout_t of_d,
                              const cublasLtMatmulAlgo_t* /*algorithm*/, void* /*workspace*/,
                              size_t /*workspace_bytes*/, cudaStream_t stream) {
  return status_of([&] {
    expect(handle != nullptr, "its handle is null", CUBLAS_STATUS_NOT_INITIALIZED);
    const auto& product = contents_of<LtProduct>(descriptor);
    const auto& left = contents_of<LtLayout>(of_a);
    const auto& right = contents_of<LtLayout>(of_b);
    const auto& result = contents_of<LtLayout>(of_d);
    if (product.pointer_mode > CUBLASLT_POINTER_MODE_DEVICE)
      refuse_feature("cuBLASLt's vectors of scalars");
    const bool is_on_device = product.pointer_mode == CUBLASLT_POINTER_MODE_DEVICE;
    Routine routine{
        .factors = arithmetic_of(product.compute, left.type, right.type, result.type).factors,
        .batches = result.batches,
        .alpha = scalar("alpha", {alpha, product.scalars}, is_on_device),
        .beta = scalar("beta", {beta, product.scalars}, is_on_device),
        .a = matrix_of("A", a, left, product.of_a),
        .b = matrix_of("B", b, right, product.of_b),
        .c = matrix_of("C", c, of_c ? contents_of<LtLayout>(of_c) : result, CUBLAS_OP_N),
        .d = matrix_of("D", d, result, CUBLAS_OP_N)};
    expect(
        routine.a.counts[1] == routine.b.counts[0] && routine.c.counts == routine.d.counts &&
            routine.d.counts == std::array<int64_t, 3>{routine.a.counts[0], routine.b.counts[1], 1},
        "the sizes of its matrices do not fit each other");
    add_epilogue(product, result.type, routine);
    const cublasContext context{stream};
    return Call(context).run(routine);
  });
}
