#pragma once

#include "marking/checks/mpi/record.hpp"
#include "marking/checks/registry.hpp"
#include "marking/spec/expression.hpp"

/// What the kinds mpi-* have in common.
namespace warpmark::checks::mpi {

Record record_of(const Trial& trial);

/// Findings after which what else a trace shows may be no more than their consequence.
std::vector<std::string> grave_codes();

/// Says what it finds in one section. The trial and the section's description are filled in later.
using SectionJudge = std::function<void(const Trial&, const Section&, std::vector<Observation>&)>;

/// A check of each section of each trial. A record with a gap is left to a marker, as `untraced`.
/// Causes come before their consequences in `codes`.
ProgramCheck check_sections(std::vector<std::string> codes, SectionJudge judge);

/// An expression in `p`, the case's arguments, and those values of a section that the setting
/// `values` names.
class Limit {
 public:
  /// There is none unless the check has that key.
  Limit(const Setup& setup, const std::string& key, models::Dimension dimension);
  static spec::Key values_key();

  /// Throws a UsageError if the harness gave no such value.
  std::optional<double> in(const Trial& trial, const Section& section) const;

 private:
  std::optional<spec::Expression> expression_;
  models::Dimension dimension_;
  spec::Bindings bindings_;
};

}  // namespace warpmark::checks::mpi
