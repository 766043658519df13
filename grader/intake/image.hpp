#pragma once

#include <string>
#include <string_view>

namespace warpmark::intake {

struct ImageFacts {
  /// "image/png", "image/svg+xml" or "application/pdf", told from the content; empty for anything
  /// else, and for a damaged file.
  std::string media_type;
  bool blank = true;
};

ImageFacts inspect_image(std::string_view bytes);

}  // namespace warpmark::intake
