#pragma once

#include <string>
#include <string_view>

namespace warpmark::submission {

struct ImageFacts {
  enum State { Drawn, Blank, Invalid, Unread };
  State state = Invalid;
  /// The type is detected from the content, and is empty for Invalid and Unread.
  std::string media_type;
  std::string problem;

  static ImageFacts unread(std::string why) { return {Unread, "", std::move(why)}; }
};

inline constexpr size_t kMostImageBytes = 16 << 20;

ImageFacts inspect_image(std::string_view bytes);

}  // namespace warpmark::submission
