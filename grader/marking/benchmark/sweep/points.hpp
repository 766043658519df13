#pragma once

#include "marking/benchmark/workload.hpp"
#include "marking/pipeline/program_marker.hpp"

namespace warpmark::benchmark {

struct Point {
  uint64_t x = 0;
  double elements = 0;
  std::vector<double> bandwidths;
  bool extrapolated = false;
  /// These two are what the run cost on this machine.
  double wall_seconds = 0;
  double memory_bytes = 0;
};

class PointReader {
 public:
  PointReader(const spec::Table& table, const spec::Program& program, Workload workload,
              const pipeline::ProgramMarker& marker)
      : table_(table), program_(program), workload_(std::move(workload)), marker_(marker) {}

  spec::Arguments arguments_at(uint64_t x) const;
  Point point_at(uint64_t x) const;
  std::string step_at(size_t index) const;
  runner::Request request_at(uint64_t x) const;
  bool read(const evidence::Run& run, Point& point);
  std::string as_csv(const std::vector<Point>& points, const char* source) const;

 private:
  const spec::Table& table_;
  const spec::Program& program_;
  Workload workload_;
  const pipeline::ProgramMarker& marker_;
  uint64_t element_bytes_ = 0;
};

result::Finding explain_failure(const runner::Runner& runner, evidence::Run& run,
                                const runner::Request& request);

}  // namespace warpmark::benchmark
