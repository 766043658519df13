#include "cli/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "marking/report/recognition.hpp"
#include "support/own_files.hpp"

namespace warpmark::cli {
namespace {

constexpr int kSecondsUntilLogged = 5;

}  // namespace

void save(const std::string& file, const std::string& content) {
  if (file == "-") {
    std::cout << content;
    return;
  }
  const bool is_plain_file = fs::is_regular_file(fs::symlink_status(file));
  if (is_plain_file && !fs::is_empty(file) && !report::is_report(read_file(file)))
    std::cerr << "warpmark: note: " << keep_aside(file) << '\n';
  write_file(file, content);
}

bool is_capable_terminal(int descriptor) {
  const char* kind = std::getenv("TERM");
  return isatty(descriptor) == 1 && (!kind || std::string_view(kind) != "dumb");
}

report::Terminal terminal_of(int descriptor) {
  const char* no_colour = std::getenv("NO_COLOR");
  report::Terminal terminal{is_capable_terminal(descriptor) && (!no_colour || *no_colour == '\0')};
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
    terminal.width = std::clamp<size_t>(size.ws_col, 40, terminal.width);
  return terminal;
}

ProgressLine::ProgressLine()
    : on_terminal_(is_capable_terminal(STDERR_FILENO)),
      ticker_([this](const std::stop_token& stop) {
        std::unique_lock guard(lock_);
        while (!wake_.wait_for(guard, stop, std::chrono::milliseconds(250),
                               [&] { return stop.stop_requested(); })) {
          if (!step_.empty()) draw();
        }
      }) {}

ProgressLine::~ProgressLine() { show(""); }

void ProgressLine::show(const std::string& step) {
  const std::lock_guard guard(lock_);
  if (on_terminal_ && !step_.empty()) std::fputs("\r\x1B[K", stderr);
  step_ = step;
  since_ = std::chrono::steady_clock::now();
  logged_ = false;
  if (!step_.empty()) draw();
}

void ProgressLine::draw() {
  const auto seconds =
      std::chrono::duration_cast<std::chrono::seconds>(std::chrono::steady_clock::now() - since_)
          .count();
  if (on_terminal_) {
    const std::string line =
        fmt::format("{} …{}", step_.substr(0, terminal_of(STDERR_FILENO).width - 12),
                    seconds > 0 ? fmt::format(" {} s", seconds) : "");
    std::fputs(fmt::format("\r{}\x1B[K", line).c_str(), stderr);
  } else if (seconds >= kSecondsUntilLogged && !logged_) {
    std::fputs(fmt::format("{} …\n", step_).c_str(), stderr);
    logged_ = true;
  }
}

}  // namespace warpmark::cli
