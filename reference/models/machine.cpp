#include "models/machine.hpp"

#include <fmt/format.h>

namespace warpmark::models {

Quantity Machine::get(const std::string& path) const {
  const auto found = figures.find(path);
  if (found == figures.end()) {
    throw ModelError(fmt::format("{} has no figure '{}'; add it there", file, path));
  }
  return found->second;
}

Quantity Machine::get(const std::string& path, Dimension dimension) const {
  const Quantity figure = get(path);
  if (figure.dimension != dimension) {
    throw ModelError(fmt::format("{}:{}: '{}' is {}; write it as {}, with its unit if it has one",
                                 file, lines.at(path), path, describe(figure.dimension),
                                 describe(dimension)));
  }
  return figure;
}

}  // namespace warpmark::models
