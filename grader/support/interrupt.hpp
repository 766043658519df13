#pragma once

namespace warpmark {

/// Unwinds the stack after Ctrl-C, so that processes end and scratch folders are removed.
struct Interrupted {
  int signal = 0;
};

void catch_interrupts();
/// Throws Interrupted if a signal has come since catch_interrupts().
void stop_if_interrupted();

}  // namespace warpmark
