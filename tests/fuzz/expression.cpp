#include "marking/spec/expression.hpp"

#include "marking/spec/machine_file.hpp"
#include "support/error.hpp"
#include "targets.hpp"

namespace warpmark::fuzz {

bool expression(std::string_view input) {
  static const models::Machine machine = spec::load_machine(spec::find_machine("a40", {}));
  static const models::Series series{{{1, 2}, {2, 5}, {4, 6}}, models::kBandwidth};
  static const spec::Bindings bindings{{"card", &machine},
                                       {"data", &series},
                                       {"n", models::Quantity{8}},
                                       {"$1a.time", models::Quantity{1e-3, models::kTime}}};
  try {
    std::vector<std::string> steps;
    spec::Expression(spec::Node::at("part.yaml", 7), std::string(input)).value(bindings, &steps);
    return true;
  } catch (const UsageError& error) {
    expect(std::string_view(error.what()).starts_with("part.yaml:7"), "an error names its place");
    return false;
  }
}

}  // namespace warpmark::fuzz
