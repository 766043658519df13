#include "routines.hpp"

#include "../capture.hpp"

namespace warpmark::preload {
namespace {

std::string bytes_of(Routine routine) {
  std::string name = called_function();
  name.erase(std::min(name.find("_v2"), name.size()));
  name.copy(routine.name.data(), routine.name.size() - 1);
  return {reinterpret_cast<const char*>(&routine), sizeof routine};
}

}  // namespace

int report_refusal(const Refused& refused, std::string_view status_name) {
  // The virtual GPU must not take the library's status for an error of CUDA.
  constexpr uint64_t kNoErrorOfCuda = 100'000;
  ask({protocol::Verb::Failed,
       {kNoErrorOfCuda},
       called_function() + '\0' + std::string(status_name) + '\0' + refused.reason});
  return refused.status;
}

void refuse_feature(const std::string& feature) { ask({protocol::Verb::Refuse, {}, feature}); }

cudaError_t submit(Routine routine, cudaStream_t stream, std::string_view delivered) {
  return submit(
      Work{.type = cudaGraphNodeTypeKernel, .payload = bytes_of(routine).append(delivered)},
      stream);
}

cudaError_t fetch_number(Routine routine, cudaStream_t stream, std::complex<double>& number) {
  if (const cudaError_t error = forbid_in_capture(number_of(stream)); error != cudaSuccess)
    return error;
  const std::string payload = bytes_of(routine);
  Message message{protocol::Verb::Library, {}, payload};
  message.arguments[8] = number_of(stream);
  const Answer answer = ask(message);
  number = {std::bit_cast<double>(answer.values[0]), std::bit_cast<double>(answer.values[1])};
  return answer.error == cudaSuccess ? cudaStreamSynchronize(stream) : record_error(answer.error);
}

protocol::Array array_at(std::string_view name, const void* address, Element element) {
  protocol::Array array{.address = word(address), .element = element};
  name.copy(array.name.data(), array.name.size() - 1);
  return array;
}

Element element_of(cudaDataType type) {
  switch (type) {
    case CUDA_R_16F: return Element::Half;
    case CUDA_R_16BF: return Element::BrainFloat;
    case CUDA_R_32F: return Element::Single;
    case CUDA_R_64F: return Element::Double;
    case CUDA_C_32F: return Element::Complex;
    case CUDA_C_64F: return Element::DoubleComplex;
    case CUDA_R_8I: return Element::Int8;
    case CUDA_R_32I: return Element::Int32;
    default:
      refuse_feature("the libraries' data type " + std::to_string(type));
      return Element::Byte;
  }
}

}  // namespace warpmark::preload
