#pragma once

#include <string>
#include <string_view>

#include "marking/result/result.hpp"

/// The form in which results are kept and passed between processes.
namespace warpmark::result {

/// Versioned JSON that loses nothing: no byte of a string and no bit of a number.
std::string to_stored(const Result& result);
/// Throws CannotRun for text that is damaged, or that a newer release wrote.
Result from_stored(std::string_view bytes);

}  // namespace warpmark::result
