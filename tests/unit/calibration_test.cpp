#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>

#include "fixtures.hpp"
#include "gpu/calibration/machine_file.hpp"
#include "gpu/vgpu/model/timing.hpp"
#include "kernel_bench.hpp"
#include "marking/spec/machine_file.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

TEST_SUITE("calibration") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

std::string recorded() { return read_file(source_path("tests/data/h100-calibration.txt")); }

/// Without the lines of these names.
std::string without(const std::string& records, const std::vector<std::string>& names) {
  std::vector<std::string> lines = split(records, '\n');
  std::erase_if(lines, [&](const std::string& line) {
    return std::ranges::count(names, line.substr(0, line.find(' '))) > 0;
  });
  return join(lines, "\n") + "\n";
}

/// The H100's records, with `lines` in place of those of the same names.
std::string recorded_with(const std::string& lines) {
  std::vector<std::string> names;
  for (const std::string& line : split(lines, '\n'))
    names.push_back(line.substr(0, line.find(' ')));
  return without(recorded(), names) + lines;
}

calibration::MachineFile file_of(const std::string& records, const std::string& name = "") {
  return calibration::machine_file_of({records, "raw.txt"}, name);
}

models::Machine machine_of(const std::string& records, const std::string& name = "") {
  const Folder folder(Files{{"card.yaml", file_of(records, name).text}});
  models::Machine machine = spec::load_machine(folder.path() / "card.yaml");
  spec::check_gpu_figures(machine);
  return machine;
}

void expect_near(const models::Machine& machine, const std::string& path, double value,
                 double share) {
  CAPTURE(path);
  CHECK(std::abs(machine.get(path).value / value - 1) <= share);
}

/// The curves that a card would give if it were exactly the model, from a kernel that really runs.
std::string modelled_curves(const vgpu::Gpu& gpu, uint64_t l2_bytes) {
  KernelBench bench(doubling_loop(), 3 * l2_bytes);
  std::string lines;
  const auto add = [&](const char* name, uint32_t warps_per_sm, uint64_t bytes) {
    const auto blocks = static_cast<uint32_t>(gpu.sms) * (warps_per_sm > 32 ? 2 : 1);
    const uint32_t threads = 32 * warps_per_sm / (warps_per_sm > 32 ? 2 : 1);
    const uint64_t elements = bytes / 8 / blocks / threads * blocks * threads;
    const vgpu::Execution execution = bench.run(blocks, threads, elements, 2);
    vgpu::Work work(bench.grid(), execution);
    work.resident_blocks = blocks;
    lines += fmt::format("{} {} {} {} 1 {}\n", name, blocks, threads, 8 * elements,
                         vgpu::estimate_launch(gpu, work).seconds);
  };
  for (const uint32_t warps : {1, 2, 4, 8, 16, 32, 48}) {
    add("dram", warps, 3 * l2_bytes);
    add("l2", warps, l2_bytes / 2);
  }
  for (const uint64_t eighths : {4, 6, 8, 10, 12, 16}) add("size", 48, l2_bytes / 8 * eighths);
  return lines;
}

}  // namespace

TEST_CASE("the bundled H100 is what its recorded measurements give") {
  const models::Machine made = machine_of(recorded());
  const models::Machine bundled = spec::load_machine(spec::find_machine("h100", {}));
  CHECK(made.name == bundled.name);
  CHECK(made.figures.size() == bundled.figures.size());
  for (const auto& [path, figure] : bundled.figures) {
    CHECK(made.get(path).dimension == figure.dimension);
    // Another maths library may move a fitted figure's last digit.
    expect_near(made, path, figure.value, 0.007);
  }
  CHECK(file_of(recorded()).warnings.empty());
}

TEST_CASE("its figures are those of the data sheet, and none beats the card") {
  const models::Machine made = machine_of(recorded());
  expect_near(made, "gpu.clock", 1.98e9, 0.01);
  expect_near(made, "gpu.fmas_per_cycle.single", 32, 0);
  expect_near(made, "gpu.fmas_per_cycle.double", 16, 0);
  expect_near(made, "gpu.dram.bandwidth", 3352e9, 0.001);
  expect_near(made, "link.bandwidth", 63e9, 0.001);
  // The fastest copy and the fastest pinned transfer of h100-scale.csv.
  expect_near(made, "gpu.dram.sustained", 3044e9, 0.02);
  expect_near(made, "link.pinned", 54.4e9, 0.05);
  CHECK(made.get("gpu.dram.latency", models::kCycles).value >
        made.get("gpu.l2.latency", models::kCycles).value);
}

TEST_CASE("the fit finds the figures of another card again") {
  vgpu::Gpu a40 = bundled_gpu("a40");
  // The loop here multiplies doubles, which the calibration's kernel does not.
  a40.double_fmas = a40.single_fmas;
  SUBCASE("which keeps all of L2") {}
  SUBCASE("which keeps three quarters") { a40.facts.l2_bytes = 9 << 19; }
  const std::string facts =
      "architecture 86\nsms 84\nthreads_per_sm 1536\nblocks_per_sm 16\nshared_per_sm 102400\n"
      "memory_bus 48\nmemory_clock 7251000000\nl2_size 6291456\n"
      "single 1.855e11 1.74e7 0.01\ndouble 2.5e9 1.74e7 0.01\n"
      "launch_on_card 1.7e-6\nsmall_blocks 43008 1344 36.516e-6\nlarge_blocks 43008 84 111.78e-6\n"
      "atomics 100000 91.7e-6\ndevice_copy 6.7e8 1e-3\n";
  const models::Machine made = machine_of(recorded_with(facts + modelled_curves(a40, 6 << 20)));
  for (const auto& [path, level] : {std::pair("gpu.dram", a40.dram), {"gpu.l2", a40.l2}}) {
    expect_near(made, std::string(path) + ".sustained", level.bandwidth, 0.03);
    expect_near(made, std::string(path) + ".round_trip", level.round_trip, 0.02);
    expect_near(made, std::string(path) + ".knee", level.knee, 0.05);
  }
  expect_near(made, "gpu.l2.size", a40.facts.l2_bytes, 0);
  expect_near(made, "gpu.clock", 1.74e9, 1e-9);
  expect_near(made, "gpu.dram.bandwidth", 696e9, 1e-9);
  expect_near(made, "gpu.launch.block", 68e-9, 1e-9);
  expect_near(made, "gpu.launch.turnover", 215e-9, 1e-9);
  expect_near(made, "gpu.l2.atomic", 0.9e-9, 1e-9);
  // 31.7 is the 32 units that there are, but 0.43 is too far from 0.5 to be called that.
  expect_near(made, "gpu.fmas_per_cycle.single", 32, 0);
  expect_near(made, "gpu.fmas_per_cycle.double", 0.428, 1e-9);
}

TEST_CASE("rounds that the host disturbed do not count") {
  const std::string slow = "launch_on_host 9e-6\npinned_upload 67108864 0.004\n";
  CHECK(file_of(slow + recorded() + slow).text == file_of(recorded()).text);
}

TEST_CASE("doubtful figures come with a warning") {
  for (const std::string& records :
       {without(recorded(), {"link_bandwidth"}), recorded_with("link_bandwidth 16e9")}) {
    CHECK(contains(file_of(records).warnings.at(0), "link.bandwidth"));
    expect_near(machine_of(records), "link.bandwidth", 54.4e9, 0.05);
  }
  std::string erratic;
  for (int warps = 1; warps <= 32; ++warps) {
    for (const char* level : {"dram 132 {} 800000000 1 {}\n", "l2 132 {} 12500000 64 {}\n"})
      erratic += fmt::format(fmt::runtime(level), 32 * warps, warps % 2 ? 1e-3 : 2e-3);
  }
  CHECK(contains(file_of(recorded_with(erratic)).warnings.at(0), "throttled or shared"));
}

TEST_CASE("any name stays a name") {
  CHECK(machine_of(recorded(), "the lab's card: #2").name == "the lab's card: #2");
  CHECK(machine_of(recorded(), "a\nformat: 2").name == "a format: 2");
}

TEST_CASE("records that are cut off, spoilt or newer are refused") {
  const auto refuses = [](const std::string& records, const char* message) {
    CHECK_THROWS_WITH_AS(file_of(records), doctest::Contains(message), UsageError);
  };
  refuses("", "raw.txt: has no line 'calibration'");
  refuses(recorded_with("calibration 2"), "format 1 only");
  refuses(without(recorded(), {"pageable_download"}), "has no line 'pageable_download'");
  for (const char* line : {"sms 0", "sms many", "sms", "sms 132 2", "sms nan", "sms 3ms"})
    refuses(line + ("\n" + recorded()), "raw.txt:1: 'sms' needs 1 positive number");
  refuses(recorded_with("launch_on_card 1"), "contradict each other");
}

}  // TEST_SUITE("calibration")
