#pragma once

#include "submission/formats/image.hpp"

namespace warpmark::submission {

ImageFacts inspect_png(std::string_view bytes);
ImageFacts inspect_jpeg(std::string_view bytes);

}  // namespace warpmark::submission
