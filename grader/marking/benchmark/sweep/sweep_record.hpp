#pragma once

#include <map>
#include <string>
#include <vector>

#include "gpu/card/card.hpp"

namespace warpmark::benchmark {

/// What a sweep on a real GPU has measured so far, with the card, the jobs and the sources. It is
/// written after every run, so that a sweep which is cut off loses one run at most.
class SweepRecord {
 public:
  /// The bandwidths of one run, in bytes a second, for each column of the table.
  using Sample = std::vector<double>;

  /// Takes over what the file holds, if that is of the same sources, columns and kind of card.
  /// Throws UsageError if the file is something else than a record, unless `afresh`.
  SweepRecord(fs::path file, const std::string& sources_hash, std::vector<std::string> columns,
              const card::Card& card, bool afresh);

  std::vector<Sample> samples(const std::string& arguments) const;
  void add(const std::string& arguments, const Sample& sample, double joules);

  struct Job {
    std::string started;
    std::string host;
    /// The batch system's id; empty outside one.
    std::string id;
    std::string card_uuid;
    std::string driver;
  };
  struct Run {
    std::string arguments;
    size_t job = 0;
    Sample bandwidths;
    double joules = 0;
  };
  struct Contents {
    int format = 1;
    std::string card;
    std::string sources_sha256;
    std::vector<std::string> columns;
    std::vector<Job> jobs;
    std::vector<Run> runs;
  };

 private:
  fs::path file_;
  Contents contents_;
  Job job_;
  bool has_added_ = false;
};

bool is_sweep_record(const fs::path& file);

}  // namespace warpmark::benchmark
