#include "sandbox/transcript.hpp"

#include <utility>

namespace warpmark::sandbox {

void Transcript::add(std::string_view bytes) {
  text_ += bytes;
  // Cutting only at twice the capacity avoids moving the tail on every call.
  if (text_.size() / 2 > room_) cut_middle();
}

void Transcript::cut_middle() {
  if (text_.size() <= room_) return;
  cut_ += text_.size() - room_;
  text_.erase(room_ / 2, text_.size() - room_);
}

std::string Transcript::take() {
  cut_middle();
  if (cut_ == 0) return std::exchange(text_, "");
  const size_t middle = room_ / 2;
  const size_t before = text_.rfind('\n', middle - 1);
  const size_t after = text_.find('\n', middle);
  const size_t from = before == std::string::npos ? middle : before;
  const size_t to = after == std::string::npos ? middle : after + 1;
  // The marker has no number in it, so it cannot be read as a result.
  return std::exchange(text_, "").replace(from, to - from, "\n[output is cut here]\n");
}

}  // namespace warpmark::sandbox
