#pragma once

#include <map>
#include <string>
#include <vector>

#include "gpu/card/card.hpp"

namespace warpmark::benchmark {

/// The record is saved after every run on a real GPU, so an interrupted sweep loses at most one.
class SweepRecord {
 public:
  /// A sample holds one run's bandwidth for each column, in bytes per second.
  using Sample = std::vector<double>;

  /// Unless `afresh` is set, resumes from the file if its sources, columns and card model match,
  /// and throws UsageError if the file is not a record.
  SweepRecord(fs::path file, const std::string& sources_hash, std::vector<std::string> columns,
              const card::Card& card, bool afresh);

  std::vector<Sample> samples(const std::string& arguments) const;
  void add(const std::string& arguments, const Sample& sample, double joules);

  struct Job {
    std::string started;
    std::string host;
    /// The id comes from the cluster's job scheduler, and is empty without one.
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
