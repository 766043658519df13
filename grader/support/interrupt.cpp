#include "support/interrupt.hpp"

#include <csignal>
#include <initializer_list>

namespace warpmark {
namespace {

volatile std::sig_atomic_t caught = 0;

}  // namespace

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    // A signal that the caller ignores, as nohup does, stays ignored.
    if (std::signal(number, [](int signal) { caught = signal; }) == SIG_IGN)
      std::signal(number, SIG_IGN);
  }
}

void stop_if_interrupted() {
  if (caught != 0) throw Interrupted{caught};
}

}  // namespace warpmark
