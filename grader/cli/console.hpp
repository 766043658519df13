#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "marking/report/terminal.hpp"

namespace warpmark::cli {

/// "-" is standard output.
void save(const std::string& file, const std::string& content);

/// Whether a line can be drawn again in place.
bool is_capable_terminal(int descriptor);
/// Colour only on a terminal, and not with NO_COLOR.
report::Terminal terminal_of(int descriptor);

/// Says on standard error what is being worked on: on a terminal in one line that counts the
/// seconds, and elsewhere in a line for each step that takes long.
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
