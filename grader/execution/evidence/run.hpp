#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gpu/trace/measurement.hpp"
#include "gpu/trace/trace.hpp"
#include "support/process.hpp"

/// Checks see a run only as this plain data, and never the tools that made it.
namespace warpmark::evidence {

/// The files that a program wrote, by their names within its working folder.
struct KeptFiles {
  std::vector<std::string> created;
  std::vector<std::string> replaced;
  /// Not kept, since they would replace the user's work or could be run or read as code.
  std::vector<std::string> withheld;
  /// Each says where the user's own version of a replaced file is now.
  std::vector<std::string> earlier;
};

inline constexpr size_t kMostReportBytes = 32 * kMiB;

/// The evidence of one run.
struct Run {
  ProcessOutcome outcome;
  /// The outcome in words.
  std::string ending;
  /// What the program wrote into files in its working folder.
  std::string written;
  trace::Trace trace;
  KeptFiles files;
  /// Only from a real GPU.
  std::optional<trace::Measurement> measurement;
  /// What it left in $WARPMARK_REPORTS, by file name.
  std::map<std::string, std::string> reports;
  /// It left more than is kept.
  bool lacks_reports = false;

  /// The student's line for an offset into the executable that a report "addresses..." lists.
  trace::SourceLine line_at(uint64_t offset) const;
};

}  // namespace warpmark::evidence
