#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "execution/evidence/run.hpp"
#include "submission/formats/number_array.hpp"

/// These parsers read the reports of <warpmark/harness.hpp>, which are untrusted student output.
namespace warpmark::checks {

/// Reported is a view of one named array of numbers. The run must outlive it.
class Reported : public submission::NumberArray {
 public:
  /// A damaged report gives an empty array.
  explicit Reported(std::string_view report);
  explicit Reported(NumberArray values) : NumberArray(std::move(values)) {}

  /// An unwritten element still holds the poison value that the harness filled it with.
  bool is_unwritten(size_t index) const;
  bool comes_from_poison(size_t index) const;
};

std::map<std::string, Reported> reported_values(const evidence::Run& run);
/// Returns, for each name, the first failure that the harness itself detected.
std::map<std::string, std::string> reported_failures(const evidence::Run& run);
/// Returns true if every Harness object of the run was destroyed.
bool harness_finished(const evidence::Run& run);
std::optional<std::vector<double>> reported_numbers(const evidence::Run& run,
                                                    const std::string& name);

}  // namespace warpmark::checks
