#pragma once

#include <library_types.h>

#include <complex>

#include "../cuda_api.hpp"
#include "gpu/protocol/routine.hpp"

namespace warpmark::preload {

using protocol::Element;
using protocol::Routine;

/// A function of a library checks its arguments one by one, and reports the first that is wrong.
struct Refused {
  int status = 0;
  std::string reason;
};

/// Reports the failure of the library's function that the program called, and returns its status.
int report_refusal(const Refused& refused, std::string_view status_name);
/// Ends the run, with the name of what the stand-in lacks.
void refuse_feature(const std::string& feature);

/// Runs the routine or captures it, under the name of the function that the program called.
cudaError_t submit(Routine routine, cudaStream_t stream, std::string_view delivered = {});
/// Runs a routine that gives a number, and waits for that.
cudaError_t fetch_number(Routine routine, cudaStream_t stream, std::complex<double>& number);

protocol::Array array_at(std::string_view name, const void* address, Element element);
Element element_of(cudaDataType type);

}  // namespace warpmark::preload
