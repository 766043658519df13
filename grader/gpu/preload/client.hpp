#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "hooks/hooks.hpp"

/// The student's side of the connection. It keeps nothing that a mark depends on.
namespace warpmark::preload {

struct Message {
  protocol::Verb verb{};
  protocol::Arguments arguments{};
  std::string_view payload;
  /// The stack to report, if not the present one.
  const protocol::Stack* stack = nullptr;
  bool in_graph = false;
};

struct Answer : protocol::Reply {
  std::string payload;
};

/// False in a child of the program, which keeps the real clocks and has no GPU.
bool is_connected();
/// Whether this thread is in the middle of a request, and so cannot make another.
bool is_asking();
/// Also moves the pageable bytes of a copy. Ends the process if the virtual GPU has ended the run.
Answer ask(const Message& message);

}  // namespace warpmark::preload
