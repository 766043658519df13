#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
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
  /// These arguments are texts. Those of `on_a_card` replace others when a real GPU times the case.
  std::map<std::string, std::string> texts;
  std::map<std::string, Range> on_a_card;
  /// The words may hold placeholders for the arguments and for {seed}.
  std::vector<std::string> command;
  plan::CaseFile input_file;
  std::vector<plan::CaseFile> inputs;
  /// An expected file has the name of an output, or kStandardOutput.
  std::vector<plan::CaseFile> expected;
  std::vector<std::string> outputs;
  /// The label is the name, or "hidden case 2".
  std::string label;
  /// This is the id of the Stake that a fault in the case loses, or empty.
  std::string stake;
  /// The entry is the spec's, with the case's own paths if a pattern made it.
  Node place;

  static constexpr const char* kStandardOutput = "stdout";

  const plan::CaseFile* expected_for(const std::string& output) const;
  uint64_t data_bytes() const;
  /// A plain case can be repeated from its arguments alone.
  bool is_plain() const;
  uint64_t own_seed(uint64_t seed) const;
  Arguments draw(uint64_t seed, bool is_on_a_card = false) const;
};

/// A Stake holds the credits of one case or of one group of cases, which are earned together.
struct Stake {
  std::string id;
  double credits = 0;
};

struct Deduction {
  double credits = 0;
  /// If set, the credits are deducted for each occurrence.
  bool each = false;
  std::string meaning;
  std::string hint;
  bool skips_large_cases = false;
  /// The spec lists the code, or prices it through `others`, or says nothing about it.
  enum Origin { Listed, Others, Default } origin = Listed;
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
  std::set<std::string> text_arguments;
  std::vector<Stake> stakes;
  /// These are the credits that the part's questions and checks leave.
  double credits = 0;
  /// A run may write this much on top of the usual limits.
  uint64_t output_bytes = 0;
  /// In a release, this file holds the reference's runs.
  fs::path recording;

  bool is_on_host() const { return plan.recipe.has_value(); }
  RunSettings settings_for(const Arguments& values) const;
  const Deduction* deduction(const std::string& code) const;
  std::vector<std::string> command_line(const Arguments& values, const Case& test_case = {},
                                        uint64_t seed = 0) const;
  std::map<std::string, std::string> named_values(const Arguments& values,
                                                  const Bindings& bindings) const;
};

}  // namespace warpmark::spec
