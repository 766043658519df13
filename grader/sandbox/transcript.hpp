#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warpmark::sandbox {

/// A job is ended once its output exceeds both this and Limits::output_bytes.
inline constexpr uint64_t kEndlessOutput = uint64_t{256} << 20;

/// Buffers a pipe's output. Beyond `room` bytes only head and tail are kept, since a program that
/// floods its output may still print its results at the end.
class Transcript {
 public:
  explicit Transcript(uint64_t room = UINT64_MAX) : room_(room) {}

  void add(std::string_view bytes);
  uint64_t received() const { return text_.size() + cut_; }
  std::string take();

 private:
  void cut_middle();

  uint64_t room_;
  uint64_t cut_ = 0;
  std::string text_;
};

}  // namespace warpmark::sandbox
