#include "measured_launches.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>

#include "fixtures.hpp"
#include "kernel_bench.hpp"
#include "support/text.hpp"

namespace warpmark::test {
namespace {

/// A long stream is as fast as one of this length, which is far beyond any L2.
constexpr uint64_t kStreamElements = 1 << 23;
constexpr uint64_t kL2Elements = 1 << 16;

struct Row {
  std::string kernel;
  uint64_t elements = 0;
  uint32_t blocks = 0;
  uint32_t threads = 0;
  uint32_t blocks_per_sm = 0;
  double gigabytes_per_second = 0;
};

std::vector<Row> rows_of(const std::string& table) {
  const bool is_own = table == "h100";
  const auto number = [](const std::string& text) {
    return static_cast<uint32_t>(std::stoull("0" + text));
  };
  std::vector<Row> rows;
  for (const std::string& line :
       split(trim(read_file(source_path(is_own ? "tests/data/h100-scale.csv"
                                               : "tests/data/published-bandwidths.csv"))),
             '\n')) {
    const std::vector<std::string> cells = split(line, ',');
    if (cells[0] != (is_own ? "kernel" : table)) continue;
    rows.push_back({is_own ? "in-place" : cells[1], number(cells[is_own ? 1 : 2]), number(cells[3]),
                    number(cells[4]), is_own ? 0 : number(cells[5]), std::stod(cells[6])});
    if (rows.back().blocks_per_sm > 0) rows.back().elements = kStreamElements;
  }
  return rows;
}

/// One element a thread, of arrays that follow each other; the first is written.
std::string streaming_body(int loads, bool stores, bool wraps) {
  std::string body = "setp.ge.u64 %p1, %i, %n; @%p1 bra DONE; mov.f64 %d1, 0d3FF0000000000000;";
  if (wraps)
    body += fmt::format("and.b64 %i, %i, {}; mov.u64 %n, {};", kL2Elements - 1, kL2Elements);
  body += "shl.b64 %l1, %i, 3; add.s64 %l1, %a, %l1;";
  for (int i = 1; i <= loads; ++i)
    body += fmt::format("mad.lo.s64 %l2, %n, {}, %l1; ld.global.f64 %d{}, [%l2];", 8 * i, i + 1);
  if (loads > 0 && stores)
    body += fmt::format("fma.rn.f64 %d1, %d2, %d{}, %d{};", std::min(loads + 1, 3), loads + 1);
  return body + (stores ? "" : "setp.eq.f64 %p2, %d2, 0d0000000000000000; @%p2 bra DONE;") +
         "st.global.f64 [%l1], %d1; DONE: ret;";
}

}  // namespace

std::vector<MeasuredLaunch> measured_launches(const std::string& table, uint64_t most_elements) {
  const vgpu::Gpu gpu = bundled_gpu(split(table, '-').front());
  std::vector<Row> rows = rows_of(table);
  std::erase_if(rows, [&](const Row& row) { return row.elements > most_elements; });
  const uint64_t longest = std::ranges::max_element(rows, {}, &Row::elements)->elements;
  const std::map<std::string, int> loads{
      {"init", 0}, {"read", 1}, {"scale", 1}, {"triad", 3}, {"in-place", 1}};
  std::vector<MeasuredLaunch> launches;
  std::optional<KernelBench> bench;
  for (size_t i = 0; i < rows.size(); ++i) {
    const Row& row = rows[i];
    const int arrays_read = loads.at(row.kernel);
    const bool stores = row.kernel != "read";
    if (i == 0 || row.kernel != rows[i - 1].kernel) {
      bench.emplace(row.kernel == "in-place"
                        ? doubling_loop()
                        : streaming_body(arrays_read, stores, table == "a40-l2"),
                    8 * longest * (1 + arrays_read));
    }
    const auto blocks =
        row.blocks > 0 ? row.blocks : static_cast<uint32_t>(row.elements / row.threads + 1);
    const vgpu::Execution execution = bench->run(blocks, row.threads, row.elements, 2);
    vgpu::Work work(bench->grid(), execution);
    work.resident_blocks =
        gpu.sms * static_cast<double>(row.blocks_per_sm > 0
                                          ? row.blocks_per_sm
                                          : gpu.blocks_per_sm(row.threads, 0, 32));
    const double gigabytes =
        8e-9 * static_cast<double>(row.elements) * (arrays_read + (stores ? 1 : 0));
    launches.push_back(
        {fmt::format("{} of {} on {} x {}", row.kernel, row.elements, blocks, row.threads), work,
         gigabytes / row.gigabytes_per_second});
  }
  return launches;
}

double modelled_seconds(const vgpu::Gpu& gpu, const vgpu::Work& work) {
  return std::max(vgpu::estimate_launch(gpu, work).seconds, gpu.launch_call);
}

void expect_spread(const std::string& what, std::vector<double> errors, double median,
                   double worst) {
  REQUIRE(errors.size() >= 5);
  std::ranges::sort(errors);
  const std::string spread =
      fmt::format("{}: {} launches, median error {:.1f}%, worst {:.1f}%", what, errors.size(),
                  100 * errors[errors.size() / 2], 100 * errors.back());
  MESSAGE(spread);
  CHECK(errors[errors.size() / 2] <= median);
  CHECK(errors.back() <= worst);
}

}  // namespace warpmark::test
