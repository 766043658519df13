#include <poll.h>

#include <iostream>
#include <thread>

#include "gpu/protocol/protocol.hpp"
#include "gpu/vgpu/run/abandoned.hpp"
#include "gpu/vgpu/runtime/server.hpp"
#include "support/files.hpp"

/// LeakSanitizer has to trace the process, which the sandbox forbids.
extern "C" int __lsan_is_turned_off() { return 1; }

int main(int argc, char** argv) {
  using namespace warpmark;
  if (argc != 2) {
    std::cerr << "This is a helper of warpmark; use `warpmark run`.\n";
    return 2;
  }
  try {
    const trace::Settings settings = trace::settings_from(read_file(argv[1]));
    // Only `warpmark run` interrupts a kernel; marking runs its replays after the program has gone.
    if (settings.may_be_long) {
      std::thread([] {
        pollfd socket{protocol::kSocket, POLLRDHUP, 0};
        vgpu::is_abandoned = poll(&socket, 1, -1) > 0;
      }).detach();
    }
    std::cout << trace::to_bytes(vgpu::serve(settings, protocol::kSocket, protocol::kSharedFile));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
