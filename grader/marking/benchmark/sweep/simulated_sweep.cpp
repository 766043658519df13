#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "marking/benchmark/sweep/table_sweep.hpp"

namespace warpmark::benchmark {
namespace {

constexpr double kMostSecondsPerRun = 75;

class TableSweep {
 public:
  explicit TableSweep(const TableWork& work)
      : work_(work), table_(work.table), sweep_(work.sweep) {}

  std::vector<Point> run() {
    const std::vector<uint64_t>& values = table_.sweep->values;
    for (size_t i = 0; i < values.size(); ++i) {
      work_.options.progress(work_.reader.step_at(i));
      if (!add_point(work_.reader.point_at(values[i]))) return {};
    }
    return points_;
  }

 private:
  bool add_point(Point point) {
    const bool may_extrapolate =
        measured_.size() >= 2 && point.elements > measured_.back().elements;
    std::string obstacle = may_extrapolate ? foreseen_obstacle(point) : "";
    result::Finding failure;
    if (obstacle.empty() && measure(point, failure)) {
      measured_.push_back(point);
    } else if (may_extrapolate) {
      extrapolate(point);
      sweep_.remarks.push_back(fmt::format(
          "{}: {} = {} is extrapolated from the largest runs, since {}", table_.file, table_.x.name,
          point.x, obstacle.empty() ? "the program failed there. " + failure.message : obstacle));
    } else {
      sweep_.findings.push_back(failure);
      return false;
    }
    points_.push_back(point);
    return true;
  }

  std::string foreseen_obstacle(const Point& point) const {
    const Point& last = measured_.back();
    const Point& before = measured_[measured_.size() - 2];
    const auto foresee = [&](double Point::*cost) {
      return last.*cost + std::max(last.*cost - before.*cost, 0.0) *
                              (point.elements - last.elements) /
                              std::max(last.elements - before.elements, last.elements / 2);
    };
    const double memory = foresee(&Point::memory_bytes);
    if (memory > 0.9 * static_cast<double>(sandbox::available_memory()))
      return fmt::format("it needs about {:.0f} GB of memory.", memory / 1e9);
    const double seconds = foresee(&Point::wall_seconds);
    return seconds > kMostSecondsPerRun ? fmt::format("it would take about {:.0f} s.", seconds)
                                        : "";
  }

  /// Time grows linearly with the array once it no longer fits in the caches.
  void extrapolate(Point& point) const {
    const Point& last = measured_.back();
    const Point& before = measured_[measured_.size() - 2];
    point.extrapolated = true;
    point.bandwidths.clear();
    for (size_t i = 0; i < table_.columns.size(); ++i) {
      const double time = last.elements / last.bandwidths[i];
      const double slope =
          (time - before.elements / before.bandwidths[i]) / (last.elements - before.elements);
      point.bandwidths.push_back(slope > 0 ? point.elements /
                                                 (time + slope * (point.elements - last.elements))
                                           : last.bandwidths[i]);
    }
  }

  bool measure(Point& point, result::Finding& failure) {
    runner::Request request = work_.reader.request_at(point.x);
    request.settings.fast = true;
    request.limits.memory_bytes = sandbox::available_memory() / 2;
    // If reused launches make the program's own check fail, it is run again in full.
    for (const bool reuses : {true, false}) {
      request.settings.reuses_launches = reuses && !needs_every_launch_;
      const auto started = std::chrono::steady_clock::now();
      evidence::Run run = work_.runner.run(request);
      point.wall_seconds =
          std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
      if (work_.reader.read(run, point)) {
        needs_every_launch_ = !request.settings.reuses_launches;
        return true;
      }
      failure = explain_failure(work_.runner, run, request);
      if (run.trace.reused_launches == 0) break;
    }
    return false;
  }

  const TableWork& work_;
  const spec::Table& table_;
  Sweep& sweep_;
  std::vector<Point> points_;
  std::vector<Point> measured_;

  bool needs_every_launch_ = false;
};

}  // namespace

std::vector<Point> simulate_points(const TableWork& work) { return TableSweep(work).run(); }

}  // namespace warpmark::benchmark
