#include "marking/spec/machine_file.hpp"

#include <fmt/format.h>

#include "marking/spec/loading.hpp"
#include "models/units.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::spec {
namespace {

Node with_lower_keys(const Node& node) {
  if (!node.is_map()) return node;
  std::vector<Node> entries = node.children();
  for (Node& entry : entries) entry = with_lower_keys(entry).with_key(lower(entry.key()));
  return node.with_children(std::move(entries));
}

void add_figures(const Node& node, const std::string& path, models::Machine& machine) {
  if (node.is_map()) {
    for (const Node& entry : node.entries()) add_figures(entry, path + "." + entry.key(), machine);
    return;
  }
  const auto figure = models::parse_quantity(node.plain_numbers(node.text()));
  if (!figure || figure->value <= 0) {
    node.fail(
        fmt::format("'{}' is '{}'. Write a positive number, with its unit if it has one, such as "
                    "64 or 2.4 GHz.",
                    path, node.text()));
  }
  if (!machine.figures.emplace(path, *figure).second)
    node.fail(fmt::format("'{}' is given twice. Remove one.", path));
  machine.lines[path] = node.line();
}

}  // namespace

fs::path find_machine(const std::string& name, std::vector<fs::path> folders) {
  folders.push_back(data_directory() / "specs/machines");
  std::vector<std::string> known;
  for (const fs::path& folder : folders) {
    for (const fs::path& file : {folder / name, folder / (name + ".yaml")}) {
      if (fs::is_regular_file(file)) return file;
    }
  }
  for (const fs::path& file : regular_files(folders.back())) known.push_back(file.stem());
  throw UsageError(fmt::format("there is no machine file '{}'.{}", name, suggest(name, known)));
}

models::Machine load_machine(const fs::path& file) {
  const Node root = with_lower_keys(Node::load(file));
  check_format(root);
  models::Machine machine{root["name"].text(), file.lexically_normal()};
  for (const Node& entry : root.entries()) {
    if (entry.key() != "format" && entry.key() != "name") add_figures(entry, entry.key(), machine);
  }
  return machine;
}

void check_gpu_figures(const models::Machine& machine) {
  const std::vector<std::pair<models::Dimension, std::string_view>> needed{
      {models::kNumber,
       "gpu.architecture gpu.sms gpu.subpartitions gpu.fmas_per_cycle.single "
       "gpu.fmas_per_cycle.double "
       "gpu.per_sm.threads gpu.per_sm.blocks gpu.dram.knee gpu.l2.knee"},
      {models::kFrequency, "gpu.clock"},
      {models::kBytes, "gpu.per_sm.shared gpu.dram.size gpu.dram.bus gpu.l2.size"},
      {models::kBandwidth,
       "gpu.dram.bandwidth gpu.dram.sustained gpu.l2.sustained link.pinned link.pageable_upload "
       "link.pageable_download"},
      {models::kTime,
       "gpu.dram.round_trip gpu.l2.round_trip gpu.launch.call gpu.launch.start gpu.launch.block "
       "link.latency"},
  };
  try {
    for (const auto& [dimension, paths] : needed) {
      for (const std::string& path : split_words(paths)) machine.get(path, dimension);
    }
    for (const auto& [path, dimension] : {std::pair("gpu.launch.turnover", models::kTime),
                                          {"gpu.l2.atomic", models::kTime},
                                          {"gpu.fmas_per_cycle.tensor", models::kNumber},
                                          {"gpu.dram.split_line_cost", models::kNumber}}) {
      if (machine.figures.contains(path)) machine.get(path, dimension);
    }
  } catch (const models::ModelError& error) {
    throw UsageError(fmt::format("{}. The virtual GPU needs it.", error.what()));
  }
}

}  // namespace warpmark::spec
