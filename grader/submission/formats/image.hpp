#pragma once

#include <string>
#include <string_view>

namespace warpmark::submission {

struct ImageFacts {
  enum State { Drawn, Blank, Invalid, Unread };
  State state = Invalid;
  /// Told from the content: PNG, JPEG, SVG or PDF. Empty if it is invalid or unread.
  std::string media_type;
  /// For Unread: why, such as the limit that it is past.
  std::string problem;

  static ImageFacts unread(std::string why) { return {Unread, "", std::move(why)}; }
};

inline constexpr size_t kMostImageBytes = 16 << 20;

ImageFacts inspect_image(std::string_view bytes);

}  // namespace warpmark::submission
