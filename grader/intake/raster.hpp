#pragma once

#include "intake/image.hpp"

namespace warpmark::intake {

ImageFacts inspect_png(std::string_view bytes);
ImageFacts inspect_jpeg(std::string_view bytes);

}  // namespace warpmark::intake
