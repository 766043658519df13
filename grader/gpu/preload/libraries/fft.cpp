#include <cufftXt.h>

#include <algorithm>
#include <functional>
#include <map>
#include <mutex>

#include "routines.hpp"

using namespace warpmark::preload;

namespace {

/// A plan without sizes has only been created.
struct FftPlan {
  /// An embedding is empty if its side has the basic layout.
  struct Side {
    std::vector<int64_t> embedding;
    int64_t step = 1;
    int64_t distance = 0;
  };

  /// The last size is the innermost.
  std::vector<int64_t> sizes;
  Side input;
  Side output;
  cufftType type = CUFFT_C2C;
  int64_t batches = 1;
  cudaStream_t stream = nullptr;
};

struct FftPlans {
  std::mutex lock;
  std::map<cufftHandle, FftPlan> all;
  cufftHandle last = 0;
};

void expect_in_fft(bool holds, cufftResult status, const char* reason) {
  if (!holds) throw Refused{status, reason};
}

cufftResult with_plans(const std::function<void(FftPlans&)>& use) {
  auto& plans = never_destroyed<FftPlans>();
  const std::lock_guard guard(plans.lock);
  try {
    use(plans);
    return CUFFT_SUCCESS;
  } catch (const Refused& refused) {
    const std::map<int, const char*> names{
        {CUFFT_INVALID_PLAN, "CUFFT_INVALID_PLAN"}, {CUFFT_INVALID_VALUE, "CUFFT_INVALID_VALUE"},
        {CUFFT_INVALID_TYPE, "CUFFT_INVALID_TYPE"}, {CUFFT_INVALID_SIZE, "CUFFT_INVALID_SIZE"},
        {CUFFT_EXEC_FAILED, "CUFFT_EXEC_FAILED"},   {CUFFT_INTERNAL_ERROR, "CUFFT_INTERNAL_ERROR"}};
    return static_cast<cufftResult>(report_refusal(refused, names.at(refused.status)));
  }
}

cufftResult with_plan(cufftHandle handle, const std::function<void(FftPlan&)>& use) {
  return with_plans([&](FftPlans& plans) {
    expect_in_fft(plans.all.contains(handle), CUFFT_INVALID_PLAN,
                  "its plan was never made, or has been destroyed");
    use(plans.all.at(handle));
  });
}

/// Returns the types of the input and of the output.
std::array<Element, 2> elements_of(cufftType type) {
  switch (type) {
    case CUFFT_C2C: return {Element::Complex, Element::Complex};
    case CUFFT_R2C: return {Element::Single, Element::Complex};
    case CUFFT_C2R: return {Element::Complex, Element::Single};
    case CUFFT_Z2Z: return {Element::DoubleComplex, Element::DoubleComplex};
    case CUFFT_D2Z: return {Element::Double, Element::DoubleComplex};
    case CUFFT_Z2D: return {Element::DoubleComplex, Element::Double};
    default: throw Refused{CUFFT_INVALID_TYPE, "its type is no cufftType"};
  }
}

warpmark::protocol::Array signal_of(const FftPlan& plan, bool is_input, const void* data,
                                    bool is_in_place) {
  const std::array<Element, 2> elements = elements_of(plan.type);
  const Element element = elements.at(is_input ? 0 : 1);
  const FftPlan::Side& side = is_input ? plan.input : plan.output;
  const bool is_complex = warpmark::protocol::is_complex(element);
  const bool has_real_side = elements[0] != elements[1];
  const int64_t half = plan.sizes.back() / 2 + 1;
  auto array = array_at(is_input ? "idata" : "odata", data, element);
  int64_t step = side.embedding.empty() ? 1 : side.step;
  for (size_t axis = 0; axis < plan.sizes.size(); ++axis) {
    const size_t index = plan.sizes.size() - 1 - axis;
    array.counts.at(axis) = axis == 0 && has_real_side && is_complex ? half : plan.sizes[index];
    array.steps.at(axis) = step;
    // A real row is padded to the length of the spectrum that replaces it.
    const int64_t basic =
        axis == 0 && is_in_place && !is_complex ? 2 * half : array.counts.at(axis);
    step *= side.embedding.empty() ? basic : side.embedding[index];
  }
  array.batch_step = side.embedding.empty() ? step : side.distance;
  return array;
}

cufftResult execute_plan(cufftHandle handle, cufftType type, const void* input, const void* output,
                         int direction) {
  return with_plan(handle, [&](const FftPlan& plan) {
    expect_in_fft(!plan.sizes.empty(), CUFFT_INVALID_PLAN,
                  "its plan has been created, but not made");
    expect_in_fft(input && output, CUFFT_INVALID_VALUE, "one of its pointers is null");
    expect_in_fft(plan.type == type, CUFFT_EXEC_FAILED,
                  "its plan is for another type of transform");
    const Routine routine{.library = Routine::Fft,
                          .kind = direction == CUFFT_FORWARD ? Routine::Forward : Routine::Backward,
                          .batches = plan.batches,
                          .a = signal_of(plan, true, input, input == output),
                          .d = signal_of(plan, false, output, input == output)};
    expect_in_fft(submit(routine, plan.stream) == cudaSuccess, CUFFT_EXEC_FAILED,
                  "CUDA is in error");
  });
}

cufftResult make_plan(cufftHandle handle, FftPlan made, size_t* work_bytes) {
  return with_plan(handle, [&](FftPlan& plan) {
    expect_in_fft(!made.sizes.empty() && std::ranges::min(made.sizes) > 0 && made.batches > 0,
                  CUFFT_INVALID_SIZE, "it needs 1 to 3 positive sizes, and a positive batch");
    elements_of(made.type);
    made.stream = plan.stream;
    plan = std::move(made);
    if (work_bytes) *work_bytes = 0;
  });
}

template <class Size>
FftPlan plan_of_many(int rank, Size* sizes, Size* input_embedding, Size input_step,
                     Size input_distance, Size* output_embedding, Size output_step,
                     Size output_distance, cufftType type, Size batches) {
  const auto listed = [&](const Size* values) {
    return values && rank > 0 && rank <= 3 ? std::vector<int64_t>(values, values + rank)
                                           : std::vector<int64_t>();
  };
  const bool is_basic = !input_embedding || !output_embedding;
  return {listed(sizes),
          {listed(is_basic ? nullptr : input_embedding), input_step, input_distance},
          {listed(is_basic ? nullptr : output_embedding), output_step, output_distance},
          type,
          batches};
}

cufftResult create_and_make(cufftHandle* handle,
                            const std::function<cufftResult(cufftHandle)>& make) {
  const cufftResult status = cufftCreate(handle);
  return status == CUFFT_SUCCESS ? make(*handle) : status;
}

}  // namespace

cufftResult cufftCreate(cufftHandle* handle) {
  return with_plans([&](FftPlans& plans) {
    expect_in_fft(handle != nullptr, CUFFT_INVALID_VALUE, "the pointer for its result is null");
    plans.all[*handle = ++plans.last];
  });
}

cufftResult cufftDestroy(cufftHandle handle) {
  return with_plan(handle, [&](FftPlan&) { never_destroyed<FftPlans>().all.erase(handle); });
}

cufftResult cufftMakePlanMany(cufftHandle handle, int rank, int* sizes, int* input_embedding,
                              int input_step, int input_distance, int* output_embedding,
                              int output_step, int output_distance, cufftType type, int batches,
                              size_t* work_bytes) {
  return make_plan(handle,
                   plan_of_many(rank, sizes, input_embedding, input_step, input_distance,
                                output_embedding, output_step, output_distance, type, batches),
                   work_bytes);
}

cufftResult cufftXtMakePlanMany(cufftHandle handle, int rank, long long* sizes,
                                long long* input_embedding, long long input_step,
                                long long input_distance, cudaDataType input_type,
                                long long* output_embedding, long long output_step,
                                long long output_distance, cudaDataType output_type,
                                long long batches, size_t* work_bytes,
                                cudaDataType /*arithmetic*/) {
  const std::map<std::pair<cudaDataType, cudaDataType>, cufftType> types{
      {{CUDA_C_32F, CUDA_C_32F}, CUFFT_C2C}, {{CUDA_R_32F, CUDA_C_32F}, CUFFT_R2C},
      {{CUDA_C_32F, CUDA_R_32F}, CUFFT_C2R}, {{CUDA_C_64F, CUDA_C_64F}, CUFFT_Z2Z},
      {{CUDA_R_64F, CUDA_C_64F}, CUFFT_D2Z}, {{CUDA_C_64F, CUDA_R_64F}, CUFFT_Z2D}};
  if (!types.contains({input_type, output_type})) refuse_feature("cuFFT's transforms of halves");
  return make_plan(
      handle,
      plan_of_many(rank, sizes, input_embedding, input_step, input_distance, output_embedding,
                   output_step, output_distance, types.at({input_type, output_type}), batches),
      work_bytes);
}

cufftResult cufftMakePlan1d(cufftHandle handle, int x, cufftType type, int batches,
                            size_t* work_bytes) {
  return make_plan(handle, {.sizes = {x}, .type = type, .batches = batches}, work_bytes);
}
cufftResult cufftMakePlan2d(cufftHandle handle, int x, int y, cufftType type, size_t* work_bytes) {
  return make_plan(handle, {.sizes = {x, y}, .type = type}, work_bytes);
}
cufftResult cufftMakePlan3d(cufftHandle handle, int x, int y, int z, cufftType type,
                            size_t* work_bytes) {
  return make_plan(handle, {.sizes = {x, y, z}, .type = type}, work_bytes);
}

cufftResult cufftPlanMany(cufftHandle* handle, int rank, int* sizes, int* input_embedding,
                          int input_step, int input_distance, int* output_embedding,
                          int output_step, int output_distance, cufftType type, int batches) {
  return create_and_make(handle, [&](cufftHandle made) {
    return cufftMakePlanMany(made, rank, sizes, input_embedding, input_step, input_distance,
                             output_embedding, output_step, output_distance, type, batches,
                             nullptr);
  });
}
cufftResult cufftPlan1d(cufftHandle* handle, int x, cufftType type, int batches) {
  return create_and_make(
      handle, [&](cufftHandle made) { return cufftMakePlan1d(made, x, type, batches, nullptr); });
}
cufftResult cufftPlan2d(cufftHandle* handle, int x, int y, cufftType type) {
  return create_and_make(
      handle, [&](cufftHandle made) { return cufftMakePlan2d(made, x, y, type, nullptr); });
}
cufftResult cufftPlan3d(cufftHandle* handle, int x, int y, int z, cufftType type) {
  return create_and_make(
      handle, [&](cufftHandle made) { return cufftMakePlan3d(made, x, y, z, type, nullptr); });
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream) {
  return with_plan(handle, [&](FftPlan& plan) { plan.stream = stream; });
}
// No plan needs a work area here.
cufftResult cufftGetSize(cufftHandle handle, size_t* work_bytes) {
  return with_plan(handle, [&](FftPlan&) { give(work_bytes, 0); });
}
cufftResult cufftSetAutoAllocation(cufftHandle handle, int /*allocates*/) {
  return with_plan(handle, [](FftPlan&) {});
}
cufftResult cufftSetWorkArea(cufftHandle handle, void* /*area*/) {
  return with_plan(handle, [](FftPlan&) {});
}
cufftResult cufftGetVersion(int* version) {
  return with_plans([&](FftPlans&) { give(version, CUFFT_VERSION); });
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* input, cufftComplex* output,
                         int direction) {
  return execute_plan(plan, CUFFT_C2C, input, output, direction);
}
cufftResult cufftExecR2C(cufftHandle plan, cufftReal* input, cufftComplex* output) {
  return execute_plan(plan, CUFFT_R2C, input, output, CUFFT_FORWARD);
}
cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* input, cufftReal* output) {
  return execute_plan(plan, CUFFT_C2R, input, output, CUFFT_INVERSE);
}
cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* input, cufftDoubleComplex* output,
                         int direction) {
  return execute_plan(plan, CUFFT_Z2Z, input, output, direction);
}
cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* input, cufftDoubleComplex* output) {
  return execute_plan(plan, CUFFT_D2Z, input, output, CUFFT_FORWARD);
}
cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* input, cufftDoubleReal* output) {
  return execute_plan(plan, CUFFT_Z2D, input, output, CUFFT_INVERSE);
}
