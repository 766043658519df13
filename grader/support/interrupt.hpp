#pragma once

namespace warpmark {

/// Unwinds the stack after Ctrl-C, so that processes end and scratch folders are removed.
struct Interrupted {
  int signal = 0;
};

void catch_interrupts();
/// Throws Interrupted if a signal has come since catch_interrupts().
void stop_if_interrupted();

/// Takes the first Ctrl-C or SIGTERM away from stop_if_interrupted(), so that a report can still be
/// made. Returns whether this call did so. A later signal stops warpmark as usual.
bool hold_interrupt();
/// The signal that is held, or 0. Whoever has made the report throws it as Interrupted.
int held_interrupt();

}  // namespace warpmark
