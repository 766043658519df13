#include "course/workers/progress_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace warpmark::workers {
namespace {

std::string duration_text(double seconds) {
  if (seconds < 90) return fmt::format("{:.0f} s", std::max(1.0, seconds));
  const auto minutes = std::lround(seconds / 60);
  return minutes < 90 ? fmt::format("{} min", minutes)
                      : fmt::format("{} h {} min", minutes / 60, minutes % 60);
}

}  // namespace

std::string ProgressText::describe(const Progress& progress, double now, size_t bar_cells) {
  if (!done_at_start_ || (progress.done == *done_at_start_ && !progress.waiting_for.empty())) {
    done_at_start_ = progress.done;
    start_ = now;
  }
  if (progress.done != done_) last_end_ = now;
  done_ = progress.done;

  std::string text;
  if (bar_cells > 0) {
    const size_t filled = progress.total == 0 ? bar_cells : bar_cells * done_ / progress.total;
    text = fmt::format("[{:<{}}] ", std::string(filled, '#'), bar_cells);
  }
  text += fmt::format("{}/{}", done_, progress.total);
  if (!progress.waiting_for.empty())
    return fmt::format("{}, waiting for {}", text, printable(progress.waiting_for, 200));
  if (done_ == *done_at_start_ || done_ == progress.total) return text;
  // The estimate counts down between results, by at most the time that one submission takes.
  const double pace = (last_end_ - start_) / static_cast<double>(done_ - *done_at_start_);
  const double left = pace * static_cast<double>(progress.total - done_);
  return fmt::format("{}, {} left", text, duration_text(left - std::min(pace, now - last_end_)));
}

}  // namespace warpmark::workers
