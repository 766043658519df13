#pragma once

#include "marking/checks/check.hpp"
#include "marking/spec/keys.hpp"

/// Each file under kinds/ defines a check kind and registers it with a static Registration.
namespace warpmark::checks {

struct Setup {
  const spec::Assignment& assignment;
  const spec::Part& part;
  /// The node has already been validated against the kind's settings.
  const spec::Node& node;

  /// Throws UsageError unless the part has a table.
  const spec::Table& table() const;
  /// Returns the `case` setting, or "" without one. Throws UsageError for an unknown case.
  std::string case_name() const;
  /// Returns the cases that `case` names or matches, or all without it. Throws UsageError.
  std::vector<const spec::Case*> cases() const;
  /// Fails unless the part has a check that compares results.
  void expect_comparison() const;
};

struct Kind {
  std::string name;
  std::string description;
  std::vector<spec::Key> settings;
  /// A kind with both factories judges the runs where its part has a program.
  std::function<std::unique_ptr<Check>(const Setup&)> on_files;
  std::function<ProgramCheck(const Setup&)> on_runs;

  spec::Shape shape() const;
  bool is_on_files(const spec::Part& part) const { return on_files && !(on_runs && part.program); }
};

struct Registration {
  explicit Registration(Kind kind);
};

const std::map<std::string, Kind>& kinds();
const Kind& kind_of(const spec::Node& check);

template <class Checker>
std::unique_ptr<Check> make_check(const Setup& setup) {
  return std::make_unique<Checker>(setup);
}

/// A part's `questions` are not listed under `checks`, so they have no Registration.
std::unique_ptr<Check> make_questions(const Setup& setup);

}  // namespace warpmark::checks
