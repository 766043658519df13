#include <cstring>
#include <string>

#include "gpu/vgpu/pages.hpp"

/// The least that a run with so many bytes of arrays can take on this machine.
int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const uint64_t bytes = std::stoull(argv[1]);
  std::memset(warpmark::vgpu::take_pages(bytes), 1, bytes);
  return 0;
}
