#pragma once

#include "marking/checks/mpi/record.hpp"
#include "marking/checks/registry.hpp"
#include "marking/spec/expression.hpp"

namespace warpmark::checks::mpi {

Record record_of(const Trial& trial);

/// Returns the codes of faults that may explain anything else that a trace shows.
std::vector<std::string> root_cause_codes();

/// A judge need not set an observation's trial or name the section; both are added afterwards.
using SectionJudge = std::function<void(const Trial&, const Section&, std::vector<Observation>&)>;

/// Judges every section of every trial. A record with a gap goes to a marker as `untraced`. `codes`
/// must list causes before their consequences.
ProgramCheck check_sections(std::vector<std::string> codes, SectionJudge judge);

/// A Limit is an expression in `p`, the case's arguments, and the section values named in `values`.
class Limit {
 public:
  Limit(const Setup& setup, const std::string& key, models::Dimension dimension);
  static spec::Key values_key();

  /// Returns nothing if the key is not set. Throws UsageError if the harness omitted a value.
  std::optional<double> in(const Trial& trial, const Section& section) const;

 private:
  std::optional<spec::Expression> expression_;
  models::Dimension dimension_;
  spec::Bindings bindings_;
};

}  // namespace warpmark::checks::mpi
