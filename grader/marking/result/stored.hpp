#pragma once

#include <string>
#include <string_view>

#include "marking/result/result.hpp"

namespace warpmark::result {

/// Returns versioned, lossless CBOR, in which results are stored and passed between processes.
std::string to_stored(const Result& result);
/// Throws CannotRun if the bytes are damaged, or a newer release wrote them.
Result from_stored(std::string_view bytes);

}  // namespace warpmark::result
