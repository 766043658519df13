#pragma once

#include "marking/checks/check.hpp"
#include "marking/spec/keys.hpp"

/// Each file here defines a check kind, and makes it known with a Registration.
namespace warpmark::checks {

struct Setup {
  const spec::Assignment& assignment;
  const spec::Part& part;
  /// It has the keys and forms of the kind's settings.
  const spec::Node& node;

  /// Fails unless the part has one.
  const spec::Table& table() const;
  /// The value of `case`, if any; fails unless the program has such a case.
  std::string case_name() const;
};

struct Kind {
  std::string name;
  std::string description;
  std::vector<spec::Key> settings;
  /// A kind has one of these two.
  std::function<std::unique_ptr<Check>(const Setup&)> on_files;
  std::function<ProgramCheck(const Setup&)> on_runs;

  /// The settings, and `kind`.
  spec::Shape shape() const;
};

struct Registration {
  explicit Registration(Kind kind);
};

/// By name.
const std::map<std::string, Kind>& kinds();
/// Fails for an unknown one.
const Kind& kind_of(const spec::Node& check);

template <class Checker>
std::unique_ptr<Check> make_check(const Setup& setup) {
  return std::make_unique<Checker>(setup);
}

/// For a part's `questions`, which are not listed under `checks`.
std::unique_ptr<Check> make_questions(const Setup& setup);

}  // namespace warpmark::checks
