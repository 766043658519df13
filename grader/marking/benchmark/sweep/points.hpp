#pragma once

#include "marking/benchmark/workload.hpp"
#include "marking/pipeline/program_marker.hpp"

/// What a simulated sweep and a measured one have in common.
namespace warpmark::benchmark {

struct Point {
  uint64_t x = 0;
  double elements = 0;
  /// One for each column.
  std::vector<double> bandwidths;
  bool extrapolated = false;
  /// What the run took here.
  double wall_seconds = 0;
  double memory_bytes = 0;
};

/// Makes the runs for the points of one table, and reads them.
class PointReader {
 public:
  PointReader(const spec::Table& table, const spec::Program& program, Workload workload,
              const pipeline::ProgramMarker& marker)
      : table_(table), program_(program), workload_(std::move(workload)), marker_(marker) {}

  spec::Arguments arguments_at(uint64_t x) const;
  Point point_at(uint64_t x) const;
  /// "block_size.csv, 3 of 18: 1000 64 168 32"
  std::string step_at(size_t index) const;
  runner::Request request_at(uint64_t x) const;
  /// False if the run lacks what is to be measured.
  bool read(const evidence::Run& run, Point& point);
  std::string as_csv(const std::vector<Point>& points, const char* source) const;

 private:
  const spec::Table& table_;
  const spec::Program& program_;
  Workload workload_;
  const pipeline::ProgramMarker& marker_;
  uint64_t element_bytes_ = 0;
};

/// Why a run gave no point.
result::Finding explain_failure(const runner::Runner& runner, evidence::Run& run,
                                const runner::Request& request);

}  // namespace warpmark::benchmark
