#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "hooks/hooks.hpp"

/// The client runs in the student's process, so it keeps nothing that a mark depends on.
namespace warpmark::preload {

struct Message {
  protocol::Verb verb{};
  protocol::Arguments arguments{};
  std::string_view payload;
  /// Null reports the current stack.
  const protocol::Stack* stack = nullptr;
  bool in_graph = false;
};

struct Answer : protocol::Reply {
  std::string payload;
};

/// Returns false in a child of the program, which keeps the real clocks and has no GPU.
bool is_connected();
/// Returns whether this thread is inside a request, and so cannot make another.
bool is_asking();
/// Leaves this thread's CPU time since `began` out of the program's, as that of work for the GPU.
void disregard_cpu_time(uint64_t began);
/// Sends a request, with a copy's pageable bytes. Exits if the virtual GPU has ended the run.
Answer ask(const Message& message);

}  // namespace warpmark::preload
