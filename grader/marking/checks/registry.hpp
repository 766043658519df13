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
};

struct Kind {
  std::string name;
  std::string description;
  std::vector<spec::Key> settings;
  /// Exactly one of these two factories is set.
  std::function<std::unique_ptr<Check>(const Setup&)> on_files;
  std::function<ProgramCheck(const Setup&)> on_runs;

  spec::Shape shape() const;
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
