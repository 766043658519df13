#include "gpu/calibration/machine_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gpu/calibration/fit.hpp"
#include "models/units.hpp"
#include "support/text.hpp"

namespace warpmark::calibration {
namespace {

constexpr double kMostMedianError = 0.1;

/// Writes dotted paths as nested YAML. Paths with a common prefix must be added consecutively.
class Tree {
 public:
  explicit Tree(const FittedCard& card) : card_(card) {}

  std::string figure(const std::string& path, const std::string& unit, int digits = 3) const {
    const double value = card_.figures.at(path) / models::parse_unit(unit).value().scale;
    return std::string(trim(models::format_number(value, digits) + " " + unit));
  }

  void add(const std::string& path, const std::string& unit, const std::string& source,
           int digits = 3) {
    const std::vector<std::string> keys = split(path, '.');
    size_t depth = std::ranges::mismatch(keys, last_keys_).in1 - keys.begin();
    for (; depth + 1 < keys.size(); ++depth)
      text += fmt::format("{:{}}{}:\n", "", 2 * depth, keys[depth]);
    const std::string entry =
        fmt::format("{:{}}{}: {}", "", 2 * depth, keys.back(), figure(path, unit, digits));
    text += fmt::format("{:<30}  # {}\n", entry, source);
    last_keys_ = keys;
  }

  std::string text;

 private:
  const FittedCard& card_;
  std::vector<std::string> last_keys_;
};

void add_sms(const CalibrationRecords& records, Tree& tree) {
  tree.add("gpu.architecture", "", "read");
  tree.add("gpu.sms", "", "read");
  tree.add("gpu.subpartitions", "", "as on every card from sm_70 on");
  tree.add("gpu.clock", "GHz", "measured under load");
  for (const std::string precision : {"single", "double"}) {
    const CalibrationRecords::Row row = records.fastest(precision, 3);
    tree.add("gpu.fmas_per_cycle." + precision, "",
             fmt::format("measured: {:.3g} TFLOP/s", 2e-12 * row[0] / row[2]));
  }
  tree.add("gpu.per_sm.threads", "", "read");
  tree.add("gpu.per_sm.blocks", "", "read");
  tree.add("gpu.per_sm.shared", "KiB", "read");
}

void add_level(const std::string& level, Tree& tree) {
  tree.add(level + ".latency", "cycles", "measured");
  tree.add(level + ".sustained", "GB/s", "fitted");
  tree.add(level + ".round_trip", "ns", "fitted");
  tree.add(level + ".knee", "", "fitted");
}

void add_memory(const CalibrationRecords& records, Tree& tree) {
  tree.add("gpu.dram.size", "MiB", "read");
  tree.add("gpu.dram.bus", "B", "read");
  tree.add("gpu.dram.bandwidth", "GB/s", "read: twice the memory's clock times the bus");
  add_level("gpu.dram", tree);
  tree.add("gpu.l2.size", "MiB",
           fmt::format("fitted: what stays in its {:g} MiB", records.number("l2_size") / (1 << 20)),
           7);
  add_level("gpu.l2", tree);
  tree.add("gpu.l2.atomic", "ns", "measured");
}

void add_launch(Tree& tree) {
  tree.add("gpu.launch.call", "us", "measured");
  tree.add("gpu.launch.start", "us", "measured");
  tree.add("gpu.launch.block", "ns", "measured");
  tree.add("gpu.launch.turnover", "ns", "measured");
}

void add_link(bool knows_peak, Tree& tree) {
  tree.add("link.bandwidth", "GB/s",
           knows_peak ? "read: PCIe's generation and lanes" : "not known: the fastest copy");
  tree.add("link.latency", "us", "measured");
  tree.add("link.pinned", "GB/s",
           fmt::format("measured: {} up, {} down", tree.figure("link.pinned_upload", "GB/s"),
                       tree.figure("link.pinned_download", "GB/s")));
  tree.add("link.pageable_upload", "GB/s", "measured");
  tree.add("link.pageable_download", "GB/s", "measured");
}

std::string heading(const CalibrationRecords& records, const FittedCard& card,
                    const std::string& name) {
  return fmt::format(
      "# Written by `warpmark calibrate`.\n"
      "# {}, CUDA {}{}, {}.\n"
      "# Each figure is read from the driver, measured, or fitted to measured curves. The timing\n"
      "# model is off the curves of bandwidth against threads by {:.1f}% in the median, and "
      "{:.1f}% "
      "at worst.\n"
      "format: 1\nname: '{}'\n\n",
      records.text("name"), records.text("cuda"),
      records.has("driver") ? ", driver " + records.text("driver") : "", records.text("date"),
      100 * card.median_error, 100 * card.worst_error,
      replace_all(join(split_words(printable(name)), " "), "'", "''"));
}

}  // namespace

MachineFile machine_file_of(const CalibrationRecords& records, const std::string& name) {
  const FittedCard card = fit_card(records);
  const bool knows_peak = records.has("link_bandwidth") &&
                          records.number("link_bandwidth") == card.figures.at("link.bandwidth");
  Tree tree(card);
  add_sms(records, tree);
  add_memory(records, tree);
  add_launch(tree);
  add_link(knows_peak, tree);

  MachineFile file{heading(records, card, trim(name).empty() ? records.text("name") : name) +
                   tree.text};
  if (!knows_peak) {
    file.warnings.emplace_back(
        "The driver does not tell the link's peak, so link.bandwidth is the fastest copy. Put in "
        "the data sheet's figure if students are asked for it.");
  }
  if (card.median_error > kMostMedianError) {
    file.warnings.push_back(
        fmt::format("The timing model is {:.0f}% off the measured curves in the median. The card "
                    "may have been throttled or shared; calibrate again, and compare.",
                    100 * card.median_error));
  }
  return file;
}

}  // namespace warpmark::calibration
