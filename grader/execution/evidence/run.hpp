#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gpu/trace/measurement.hpp"
#include "gpu/trace/trace.hpp"
#include "support/bytes.hpp"
#include "support/process.hpp"

namespace warpmark::evidence {

/// The names are relative to the program's working folder.
struct KeptFiles {
  std::vector<std::string> created;
  std::vector<std::string> replaced;
  /// These files were not kept: they would replace the user's work, or could be run as code.
  std::vector<std::string> withheld;
  /// Each note says where the user's version of a replaced file was moved.
  std::vector<std::string> earlier;
};

inline constexpr size_t kMostReportBytes = 32 * kMiB;

struct Run {
  ProcessOutcome outcome;
  /// `ending` describes the outcome in words.
  std::string ending;
  /// `written` is the text that the program wrote to files in its working folder.
  std::string written;
  trace::Trace trace;
  KeptFiles files;
  /// Only a run on a real GPU has a measurement.
  std::optional<trace::Measurement> measurement;
  /// The reports come from $WARPMARK_REPORTS and $WARPMARK_OUTLET, and are keyed by name.
  std::map<std::string, std::string> reports;
  /// The reports exceeded their limits, and some were dropped.
  bool lacks_reports = false;
  /// These are the files that the case names as outputs, as far as the program wrote them.
  std::map<std::string, Bytes> outputs;
  /// The time is 0 unless a host program was timed.
  double wall_seconds = 0;
  /// If the request asked for it, these are the harness's files that the program opened.
  std::set<std::string> opened;

  /// Resolves an offset into the executable, which an "addresses..." report must have listed.
  trace::SourceLine line_at(uint64_t offset) const;
};

}  // namespace warpmark::evidence
