#include <iostream>

#include "support/files.hpp"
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
    std::cout << trace::to_json(vgpu::serve(trace::settings_from_json(read_file(argv[1])),
                                            wire::kSocket, wire::kSharedFile));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
