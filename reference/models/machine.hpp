#pragma once

#include <map>
#include <string>

#include "models/quantity.hpp"

namespace warpmark::models {

/// The figures of a machine file, by dotted path: "cpu.cores", "gpu.dram.bandwidth".
struct Machine {
  std::string name;
  std::string file;
  std::map<std::string, Quantity> figures;
  std::map<std::string, int> lines;

  bool has(const std::string& path) const { return figures.contains(path); }
  /// These throw a ModelError that names the file when the figure is absent or of another kind.
  Quantity get(const std::string& path) const;
  Quantity get(const std::string& path, Dimension dimension) const;
  double number(const std::string& path) const { return get(path, kNumber).value; }
};

}  // namespace warpmark::models
