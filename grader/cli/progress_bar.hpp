#pragma once

#include <chrono>
#include <optional>

#include "course/workers/progress_text.hpp"

namespace warpmark::cli {

/// Shows a batch's progress on standard error. Without a terminal, it logs a line now and then.
class ProgressBar {
 public:
  ProgressBar();
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void show(const workers::Progress& progress);

 private:
  using Clock = std::chrono::steady_clock;

  const bool on_terminal_;
  workers::ProgressText text_;
  Clock::time_point started_ = Clock::now();
  std::optional<Clock::time_point> drawn_;
};

}  // namespace warpmark::cli
