#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "execution/plan/plan.hpp"
#include "gpu/trace/settings.hpp"
#include "marking/spec/expression.hpp"
#include "models/machine.hpp"

namespace warpmark::spec {

using Arguments = std::map<std::string, uint64_t>;

Bindings with_arguments(Bindings bindings, const Arguments& values);

struct Case {
  /// The range includes `to`.
  struct Range {
    uint64_t from = 0;
    uint64_t to = 0;
    uint64_t step = 1;
  };
  std::string name;
  std::map<std::string, Range> arguments;
  /// The case runs once at each speed. Timers and figures are judged only if there are several.
  std::vector<trace::Slowdown> speeds{{}};
  /// Nonzero bytes make the case large: --quick skips it, and it runs without the slow analyses.
  uint64_t needs_memory = 0;
  /// A fault that shows in this case and in no ordinary one is reported under this code.
  std::string failures_count_as;
  std::string standard_input;
  bool is_hidden = false;
  bool is_only_for_checks = false;

  uint64_t own_seed(uint64_t seed) const;
  Arguments draw(uint64_t seed) const;
};

struct Deduction {
  double credits = 0;
  /// If set, the credits are deducted for each occurrence.
  bool each = false;
  std::string meaning;
  std::string hint;
  bool skips_large_cases = false;
};

struct RunSettings {
  double cpu_seconds = 0;
  /// One launch may execute `instructions` warp instructions, and the run may make `launches`.
  double instructions = 0;
  uint64_t launches = 0;
  /// These two are copied to trace::Settings, which explains them.
  double replay_factor = 0;
  uint64_t expected_bytes = 0;
};

struct Program {
  /// The machine is null for a program that runs on the host.
  const models::Machine* machine = nullptr;
  /// The argument names are in command-line order.
  std::vector<std::string> arguments;
  double cpu_seconds = 0;
  double instructions = 0;
  std::function<void(const Arguments&, RunSettings&)> adjust_run;
  std::vector<Case> cases;
  /// The deductions keep the spec's order.
  std::vector<std::pair<std::string, Deduction>> deductions;
  Node place;
  plan::Plan plan;
  /// The harness also gets these named values, which are computed from the arguments.
  std::map<std::string, Expression> derived;

  bool is_on_host() const { return plan.recipe.has_value(); }
  RunSettings settings_for(const Arguments& values) const;
  const Deduction* deduction(const std::string& code) const;
  std::vector<std::string> command_line(const Arguments& values) const;
  std::map<std::string, std::string> named_values(const Arguments& values,
                                                  const Bindings& bindings) const;
};

}  // namespace warpmark::spec
