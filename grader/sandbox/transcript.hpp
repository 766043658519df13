#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warpmark::sandbox {

/// A job that prints more than this, and more than its limits keep, is ended.
inline constexpr uint64_t kEndlessOutput = uint64_t{256} << 20;

/// What came through a pipe. Of more than `room` bytes it keeps the head and the tail, since a
/// program that floods its output with debugging lines may still print its results at the end.
class Transcript {
 public:
  explicit Transcript(uint64_t room = UINT64_MAX) : room_(room) {}

  void add(std::string_view bytes);
  uint64_t received() const { return text_.size() + cut_; }
  /// A line marks the cut, which falls between lines where there are any.
  std::string take();

 private:
  void cut_middle();

  uint64_t room_;
  uint64_t cut_ = 0;
  std::string text_;
};

}  // namespace warpmark::sandbox
