#include "support/interrupt.hpp"

#include <chrono>
#include <csignal>
#include <initializer_list>

namespace warpmark {
namespace {

volatile std::sig_atomic_t caught = 0;
int held = 0;
/// Signals before this time count as repeats: `timeout` signals twice, and users press twice.
std::chrono::steady_clock::time_point end_of_repeats;

}  // namespace

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    if (std::signal(number, [](int signal) { caught = signal; }) == SIG_IGN)
      std::signal(number, SIG_IGN);
  }
}

void stop_if_interrupted() {
  if (held != 0 && std::chrono::steady_clock::now() < end_of_repeats) caught = 0;
  if (caught != 0) throw Interrupted{caught};
}

void forget_interrupt() { caught = 0; }

bool hold_interrupt() {
  if (held != 0 || (caught != SIGINT && caught != SIGTERM)) return false;
  held = caught;
  caught = 0;
  end_of_repeats = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  return true;
}

int held_interrupt() { return held; }

}  // namespace warpmark
