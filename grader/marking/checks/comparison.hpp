#pragma once

#include <optional>

#include "marking/checks/values/difference.hpp"

namespace warpmark::checks {

struct Comparer {
  /// Returns why the run cannot serve as a reference ("it prints nothing"), or "" if it can.
  std::function<std::string(const Trial& trial, const evidence::Run& reference)> flaw_of;
  std::function<std::optional<Difference>(const Trial& trial)> compare;
  /// A case needs no reference if it has files with all that is expected.
  std::function<bool(const spec::Case&)> needs_reference = [](const spec::Case&) { return true; };
};

std::vector<spec::Key> comparison_settings(std::vector<spec::Key> more);
ProgramCheck comparison(const Setup& setup, const std::string& usual_code,
                        const Comparer& comparer);

spec::Key causes_setting();
std::vector<std::string> causes_in(const Setup& setup);

}  // namespace warpmark::checks
