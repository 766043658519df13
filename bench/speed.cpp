// usage: speed KERNELS.ptx [Oclgrind's elements a second, without and with its race analysis]
// KERNEL in the environment picks one kernel, for a profiler.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <fstream>
#include <thread>

#include "gpu/vgpu/decode/decode.hpp"
#include "gpu/vgpu/launch/launcher.hpp"
#include "native.hpp"
#include "support/files.hpp"
#include "support/random.hpp"

namespace {

using namespace warpmark;

constexpr int kRounds = 7;

struct Case {
  const char* kernel;
  void (*native)(void*, void*, size_t);
  uint64_t size;
  trace::Dim3 blocks;
  trace::Dim3 threads;
  uint64_t input_bytes;
  uint64_t output_bytes;
  bool has_random_input = false;
};

double resident_bytes() {
  double all = 0;
  double resident = 0;
  std::ifstream("/proc/self/statm") >> all >> resident;
  return resident * static_cast<double>(sysconf(_SC_PAGESIZE));
}

/// Runs one case in three ways, and checks that they agree on every element.
class Comparison {
 public:
  Comparison(const Case& which, const std::string& ptx)
      : case_(which),
        image_({ptx}, memory_, "/"),
        kernel_(vgpu::decode_kernel(image_, *image_.function(which.kernel))),
        input_(*memory_.allocate(trace::MemoryKind::Device, which.input_bytes)),
        output_(*memory_.allocate(trace::MemoryKind::Device, which.output_bytes)) {
    const std::array<uint64_t, 3> parameters{input_.address, output_.address, which.size};
    grid_ = {&kernel_,
             which.blocks,
             which.threads,
             0,
             {reinterpret_cast<const char*>(parameters.data()), sizeof parameters}};
    input_.defined->define(0, input_.bytes);
    if (which.has_random_input) output_.defined->define(0, output_.bytes);
  }

  /// Returns the native loop's seconds.
  double run() {
    std::array<std::vector<double>, 3> seconds;
    double shadow = 0;
    // In turns, so that a change in the machine's load meets them all.
    for (int round = 0; round < kRounds; ++round) {
      seconds[0].push_back(time([&] { case_.native(input_.data, output_.data, case_.size); }));
      seconds[1].push_back(time([&] { launch(fast_); }));
      const double before = resident_bytes();
      seconds[2].push_back(time([&] { launch(analysing_); }));
      shadow += resident_bytes() - before;
    }
    for (std::vector<double>& times : seconds) std::ranges::sort(times);
    const double native = seconds[0][kRounds / 2];
    fmt::print(
        "  {:<16} native {:5.1f} ms   --fast {:5.1f} ms, 1/{:<5.1f} all analyses {:5.1f} ms, "
        "1/{:<5.1f} added memory {:.2f} "
        "times the memory\n",
        case_.kernel, native * 1e3, seconds[1][kRounds / 2] * 1e3, seconds[1][kRounds / 2] / native,
        seconds[2][kRounds / 2] * 1e3, seconds[2][kRounds / 2] / native,
        shadow / static_cast<double>(memory_.used_bytes()));
    return native;
  }

 private:
  void launch(vgpu::Launcher& launcher) {
    if (!launcher.run(grid_, {}).execution.faults.empty())
      throw std::runtime_error("a false finding");
  }

  template <class Work>
  double time(Work work) {
    // Small whole numbers, whose sums are exact in any order. As doubles they are numbers too.
    auto* const values = reinterpret_cast<float*>(input_.data);
    for (uint64_t i = 0; i < input_.bytes / sizeof(float); ++i)
      values[i] = case_.has_random_input ? std::bit_cast<float>(static_cast<uint32_t>(scramble(i)))
                                         : static_cast<float>(1 + i % 7);
    std::memset(output_.data, 0, output_.bytes);
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    const auto hash = [](const vgpu::Region& region) {
      return std::hash<std::string_view>()(
          {reinterpret_cast<const char*>(region.data), region.bytes});
    };
    const size_t result = hash(input_) ^ hash(output_);
    if (result != expected_.value_or(result)) throw std::runtime_error("the results differ");
    expected_ = result;
    return taken.count();
  }

  const Case& case_;
  vgpu::Memory memory_{-1, true};
  vgpu::Image image_;
  vgpu::Kernel kernel_;
  const vgpu::Region& input_;
  const vgpu::Region& output_;
  vgpu::Grid grid_;
  vgpu::Launcher fast_{memory_, false, std::thread::hardware_concurrency()};
  vgpu::Launcher analysing_{memory_, true, std::thread::hardware_concurrency()};
  std::optional<size_t> expected_;
};

}  // namespace

int main(int argc, char** argv) try {
  constexpr uint64_t kElements = 1 << 25;
  constexpr uint64_t kOrder = 512;
  const std::array<Case, 6> cases{{
      {"doubling", native::doubling, kElements, {84, 1, 1}, {256, 1, 1}, 8 * kElements, 4},
      {"doubling_floats",
       native::doubling_floats,
       2 * kElements,
       {84, 1, 1},
       {256, 1, 1},
       8 * kElements,
       4},
      {"tiled_square",
       native::square,
       kOrder,
       {kOrder / 16, kOrder / 16, 1},
       {16, 16, 1},
       4 * kOrder * kOrder,
       4 * kOrder * kOrder},
      {"tree_sums",
       native::sums,
       kElements / 4,
       {kElements / 1024, 1, 1},
       {256, 1, 1},
       kElements,
       kElements / 256},
      {"stencil", native::stencil, 2048, {128, 128, 1}, {16, 16, 1}, 4 << 22, 4 << 22},
      {"histogram", native::histogram, 1 << 22, {256, 1, 1}, {256, 1, 1}, 4 << 22, 1024, true},
  }};
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const char* const only = std::getenv("KERNEL");
  for (const Case& which : cases) {
    if (only && std::string_view(only) != which.kernel) continue;
    const double seconds = Comparison(which, read_file(arguments.at(0))).run();
    if (&which != cases.data() || arguments.size() < 3) continue;
    fmt::print("  {:<16} Oclgrind 1/{:.0f}, with its race analysis 1/{:.0f}\n", "",
               kElements / seconds / std::stod(arguments[1]),
               kElements / seconds / std::stod(arguments[2]));
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "speed: %s\n", error.what());
  return 1;
}
