#pragma once

#include <map>
#include <string>

#include "models/quantity.hpp"

namespace warpmark::models {

/// Holds a machine file's figures by dotted path, such as "gpu.dram.bandwidth".
struct Machine {
  std::string name;
  std::string file;
  std::map<std::string, Quantity> figures;
  std::map<std::string, int> lines;

  bool has(const std::string& path) const { return figures.contains(path); }
  /// These throw ModelError if the figure is missing or has another dimension.
  Quantity get(const std::string& path) const;
  Quantity get(const std::string& path, Dimension dimension) const;
  double number(const std::string& path) const { return get(path, kNumber).value; }
};

}  // namespace warpmark::models
