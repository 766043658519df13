#pragma once

namespace warpmark {

/// This exception unwinds the stack after a signal, so processes and scratch folders go away.
struct Interrupted {
  int signal = 0;
};

void catch_interrupts();
void stop_if_interrupted();
/// Lets work go on after an interrupt that was caught, in order to finish in good order.
void forget_interrupt();

/// Defers the first SIGINT or SIGTERM so that a report can still be made, and returns whether this
/// call did so. A later signal stops warpmark as usual.
bool hold_interrupt();
/// Returns the deferred signal, or 0. The caller throws it as Interrupted after reporting.
int held_interrupt();

}  // namespace warpmark
