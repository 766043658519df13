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

/// The programming side of a part: what is run, and what each finding costs.
namespace warpmark::spec {

using Arguments = std::map<std::string, uint64_t>;

/// The arguments as further names for expressions.
Bindings with_arguments(Bindings bindings, const Arguments& values);

struct Case {
  /// from, from + step, ... up to `to`
  struct Range {
    uint64_t from = 0;
    uint64_t to = 0;
    uint64_t step = 1;
  };
  std::string name;
  std::map<std::string, Range> arguments;
  /// One run for each. A case with several is one on which timers and figures are judged.
  std::vector<trace::Slowdown> speeds{{}};
  /// Unless 0, the case is large: --quick leaves it out, and it runs without the slow analyses.
  uint64_t needs_memory = 0;
  /// The code for anything that goes wrong in this case and in no other.
  std::string failures_count_as;
  std::string standard_input;
  /// Students are not told its arguments.
  bool is_hidden = false;
  /// It is run only where a check asks for it with another toolchain.
  bool is_only_for_checks = false;

  /// Each case has a seed of its own.
  uint64_t own_seed(uint64_t seed) const;
  Arguments draw(uint64_t seed) const;
};

struct Deduction {
  double credits = 0;
  /// It is charged for each occurrence.
  bool each = false;
  std::string meaning;
  std::string hint;
  /// Large cases are not run after this finding, since they could only repeat it slowly.
  bool skips_large_cases = false;
};

/// These settings of a run may depend on its arguments.
struct RunSettings {
  double cpu_seconds = 0;
  /// A launch may take so many warp instructions, and the run may make so many such launches.
  double instructions = 0;
  uint64_t launches = 0;
  /// These two become the fields of trace::Settings.
  double replay_factor = 0;
  uint64_t expected_bytes = 0;
};

struct Program {
  /// Null for a program that runs on the host.
  const models::Machine* machine = nullptr;
  /// Their names, in the order of the command line.
  std::vector<std::string> arguments;
  double cpu_seconds = 0;
  double instructions = 0;
  /// An Extension sets this function to fit each run to its arguments.
  std::function<void(const Arguments&, RunSettings&)> adjust_run;
  std::vector<Case> cases;
  /// In the spec's order.
  std::vector<std::pair<std::string, Deduction>> deductions;
  Node place;
  plan::Plan plan;
  /// Further numbers that the harness is given by name, in terms of the arguments.
  std::map<std::string, Expression> derived;

  bool is_on_host() const { return plan.recipe.has_value(); }
  RunSettings settings_for(const Arguments& values) const;
  /// Null for a code that the spec does not price.
  const Deduction* deduction(const std::string& code) const;
  std::vector<std::string> command_line(const Arguments& values) const;
  /// The arguments and what is derived from them, as text.
  std::map<std::string, std::string> named_values(const Arguments& values,
                                                  const Bindings& bindings) const;
};

}  // namespace warpmark::spec
