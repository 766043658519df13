#pragma once

#include "submission/formats/number_array.hpp"

namespace warpmark::submission {

/// Reads PNG, PPM or PGM by its content. An alpha channel that is opaque everywhere is dropped.
/// Throws UnreadableArray, also for more than `most_pixels`.
NumberArray read_picture(const Bytes& file, size_t most_pixels);

/// `rgb` has three bytes a pixel.
std::string to_png(std::string_view rgb, size_t columns, size_t rows);

}  // namespace warpmark::submission
