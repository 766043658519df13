#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "marking/report/terminal.hpp"

namespace warpmark::cli {

/// The file "-" is standard output.
void save(const std::string& file, const std::string& content);

/// Returns true if a line can be redrawn in place.
bool is_capable_terminal(int descriptor);
report::Terminal terminal_of(int descriptor);

/// Shows the current step on standard error. Without a terminal, only slow steps are logged.
class ProgressLine {
 public:
  ProgressLine();
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  /// An empty step clears the line.
  void show(const std::string& step);

 private:
  void draw();

  const bool on_terminal_;
  std::mutex lock_;
  std::condition_variable_any wake_;
  std::string step_;
  std::chrono::steady_clock::time_point since_;
  bool logged_ = false;
  std::jthread ticker_;
};

}  // namespace warpmark::cli
