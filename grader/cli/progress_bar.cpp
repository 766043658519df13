#include "cli/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "cli/console.hpp"

namespace warpmark::cli {
namespace {

constexpr std::chrono::milliseconds kRedrawEvery{200};
constexpr std::chrono::seconds kLogEvery{30};

}  // namespace

ProgressBar::ProgressBar() : on_terminal_(is_capable_terminal(STDERR_FILENO)) {}

ProgressBar::~ProgressBar() {
  if (on_terminal_ && drawn_) std::fputs("\r\x1B[K", stderr);
}

void ProgressBar::show(const workers::Progress& progress) {
  const Clock::time_point now = Clock::now();
  const size_t width = terminal_of(STDERR_FILENO).width;
  const std::string text =
      text_.describe(progress, std::chrono::duration<double>(now - started_).count(),
                     on_terminal_ ? width / 4 : 0);
  if (!on_terminal_) {
    if (now - drawn_.value_or(started_) < kLogEvery) return;
    std::fputs(fmt::format("marked {}\n", text).c_str(), stderr);
  } else if (progress.done == progress.total) {
    std::fputs("\r\x1B[K", stderr);
  } else {
    if (drawn_ && now - *drawn_ < kRedrawEvery) return;
    std::fputs(fmt::format("\r{:.{}}\x1B[K", text, width - 1).c_str(), stderr);
  }
  drawn_ = now;
}

}  // namespace warpmark::cli
