#include <poll.h>

#include <iostream>
#include <thread>

#include "support/files.hpp"
#include "vgpu/run/abandoned.hpp"
#include "vgpu/runtime/server.hpp"
#include "wire/protocol.hpp"

/// LeakSanitizer has to trace the process, which the sandbox forbids.
extern "C" int __lsan_is_turned_off() { return 1; }

/// Takes the path of its settings, and writes the trace to standard output.
int main(int argc, char** argv) {
  using namespace warpmark;
  if (argc != 2) {
    std::cerr << "This is a helper of warpmark; use `warpmark run`.\n";
    return 2;
  }
  try {
    const trace::Settings settings = trace::settings_from_json(read_file(argv[1]));
    // Only `run` is interrupted for a report; the replays of marking begin when the program is
    // gone.
    if (settings.may_be_long) {
      std::thread([] {
        pollfd socket{wire::kSocket, POLLRDHUP, 0};
        vgpu::is_abandoned = poll(&socket, 1, -1) > 0;
      }).detach();
    }
    std::cout << trace::to_json(vgpu::serve(settings, wire::kSocket, wire::kSharedFile));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
