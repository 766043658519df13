#include "engine/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "checks/incidents.hpp"
#include "engine/bench.hpp"
#include "engine/marking.hpp"
#include "support/text.hpp"

namespace warpmark::engine {
namespace {

using checks::Section;

/// A run that promises to take longer than this is extrapolated.
constexpr double kMostSecondsARun = 75;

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

Section section_of(const spec::Column& column) {
  if (column.section == "upload") return checks::kUpload;
  return column.section == "compute" ? checks::kCompute : checks::kDownload;
}

/// By the program's own timer where it has a sound one, and else by the device's.
std::optional<double> bandwidth_of(const checks::Reading& reading, Section section,
                                   double accesses) {
  const std::vector<size_t>& calls = reading.calls[section];
  if (calls.empty()) return std::nullopt;
  const auto bytes_of = [&](uint64_t count, uint64_t copied) {
    return section == checks::kCompute
               ? accesses * static_cast<double>(reading.array_bytes() * count)
               : static_cast<double>(copied);
  };
  for (const checks::Timing& timing : checks::timings_of(reading, section)) {
    const bool is_whole = section == checks::kCompute ? timing.count == reading.repetitions
                                                      : timing.bytes >= reading.array_bytes();
    if (timing.flaws() == 0 && is_whole)
      return bytes_of(timing.count, timing.bytes) / timing.seconds;
  }
  double seconds = 0;
  uint64_t copied = 0;
  for (const size_t index : calls) {
    seconds += reading.trace.calls[index].end - reading.trace.calls[index].start;
    copied += reading.trace.calls[index].bytes;
  }
  return seconds > 0 ? std::optional(bytes_of(calls.size(), copied) / seconds) : std::nullopt;
}

class TableSweep {
 public:
  TableSweep(const spec::Part& part, const spec::Program& program, const Bench& bench,
             const Options& options, Sweep& sweep)
      : table_(*part.table), program_(program), bench_(bench), options_(options), sweep_(sweep) {}

  /// Empty if the program gave no data.
  std::string run() {
    const std::vector<uint64_t>& values = table_.sweep->values;
    for (size_t i = 0; i < values.size(); ++i) {
      spec::Arguments arguments = table_.sweep->arguments;
      arguments[table_.x.name] = values[i];
      options_.progress(fmt::format("{}, {} of {}: {}", table_.file, i + 1, values.size(),
                                    join(program_.command_line(arguments), " ")));
      if (!add_point({values[i], static_cast<double>(arguments.at(program_.workload.elements))},
                     arguments))
        return "";
    }
    return as_csv();
  }

 private:
  bool add_point(Point point, const spec::Arguments& arguments) {
    const bool may_extrapolate =
        measured_.size() >= 2 && point.elements > measured_.back().elements;
    std::string obstacle = may_extrapolate ? foreseen_obstacle(point) : "";
    result::Finding failure;
    if (obstacle.empty() && measure(point, arguments, failure)) {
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
    return seconds > kMostSecondsARun ? fmt::format("it would take about {:.0f} s.", seconds) : "";
  }

  /// Times grow on a straight line once the array has left the caches.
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

  bool measure(Point& point, const spec::Arguments& arguments, result::Finding& failure) {
    runner::Request request = bench_.request_for(arguments);
    request.settings.fast = true;
    request.limits.memory_bytes = sandbox::available_memory() / 2;
    // A replay only tells the element's type and the work from warm-ups, which small runs show too.
    constexpr double kMostReplayedElements = 5e7;
    if (point.elements > kMostReplayedElements) request.settings.replay_factor = 0;
    // A program whose own check stops it on reused launches has to be run in full.
    for (const bool reuses : {true, false}) {
      request.settings.reuses_launches = reuses && !needs_every_launch_;
      const auto started = std::chrono::steady_clock::now();
      runner::Run run = bench_.chosen()->run(request);
      point.wall_seconds =
          std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
      if (read_point(run, arguments, point)) {
        needs_every_launch_ = !request.settings.reuses_launches;
        return true;
      }
      bench_.chosen()->resolve_lines({&run});
      failure = explain(run, request);
      if (run.trace.reused_launches == 0) break;
    }
    return false;
  }

  bool read_point(const runner::Run& run, const spec::Arguments& arguments, Point& point) {
    checks::Reading reading(run, program_.workload, arguments);
    if (!reading.main || reading.rejected || reading.fatal_fault() || reading.overrunning_copy())
      return false;
    if (checks::scales_anything(*reading.main)) element_bytes_ = reading.element_bytes;
    if (element_bytes_ > 0) reading.element_bytes = element_bytes_;
    point.memory_bytes = static_cast<double>(run.outcome.peak_memory_bytes);
    for (const trace::Allocation& allocation : run.trace.allocations) {
      if (allocation.kind == trace::MemoryKind::Device)
        point.memory_bytes += static_cast<double>(allocation.bytes);
    }
    point.bandwidths.clear();
    for (const spec::Column& column : table_.columns) {
      const auto bandwidth = bandwidth_of(reading, section_of(column), program_.workload.accesses);
      if (!bandwidth) return false;
      point.bandwidths.push_back(*bandwidth);
    }
    return true;
  }

  static result::Finding explain(const runner::Run& run, const runner::Request& request) {
    result::Finding finding{
        "no-data",
        fmt::format(
            "The program {} without all of the launches and copies that are to be measured.",
            run.ending)};
    if (const auto incidents = checks::incidents_of(run); !incidents.empty()) {
      finding = {incidents.back().code, incidents.back().message, incidents.back().where.file,
                 incidents.back().where.line};
    }
    finding.observed = fmt::format("with the arguments {}. {}", join(request.arguments, " "),
                                   checks::first_failed_call(run.trace));
    finding.hint = "`warpmark check` says more about what is wrong.";
    return finding;
  }

  std::string as_csv() const {
    std::string csv = table_.x.name;
    for (const spec::Column& column : table_.columns)
      csv += fmt::format(",{} [{}]", column.name, column.unit.name);
    csv += ",source\n";
    for (const Point& point : points_) {
      csv += std::to_string(point.x);
      for (size_t i = 0; i < table_.columns.size(); ++i)
        csv += fmt::format(",{:.6g}", point.bandwidths[i] / table_.columns[i].unit.scale);
      csv += fmt::format(",{}{}\n", checks::kSimulated,
                         point.extrapolated ? fmt::format(" and {}", checks::kExtrapolated) : "");
    }
    return csv;
  }

  const spec::Table& table_;
  const spec::Program& program_;
  const Bench& bench_;
  const Options& options_;
  Sweep& sweep_;
  std::vector<Point> points_;
  std::vector<Point> measured_;
  uint64_t element_bytes_ = 0;
  bool needs_every_launch_ = false;
};

/// The bench of a part, with one program chosen; null after a finding that says why there is none.
const Bench* usable(Bench& bench, const spec::Assignment& assignment, const spec::Part& part,
                    Sweep& sweep) {
  if (bench.chosen()) return &bench;
  result::Part marks{part.id, part.title, part.credits};
  bench.mark(checks::make_checks(assignment, part).on_runs, true, marks);
  if (bench.chosen()) return &bench;
  sweep.findings.push_back(marks.findings.empty() ? marks.reviews.front() : marks.findings.front());
  return nullptr;
}

}  // namespace

Sweep sweep(const spec::Assignment& assignment, const intake::Submission& submission,
            const Options& options) {
  validate(assignment, options);
  Sweep sweep;
  std::map<std::string, Bench> benches;
  for (const spec::Part& part : assignment.parts) {
    const bool is_wanted = options.parts.empty() || std::ranges::count(options.parts, part.id) > 0;
    if (!part.table || !part.table->sweep || !is_wanted || !sweep.findings.empty()) continue;
    const spec::Part& source = *assignment.part(part.table->sweep->part);
    const Bench* bench = usable(
        benches.try_emplace(source.id, assignment, source, submission, options).first->second,
        assignment, source, sweep);
    const std::string csv =
        bench ? TableSweep(part, *source.program, *bench, options, sweep).run() : "";
    if (csv.empty()) continue;
    result::Chart chart = checks::chart_of(
        assignment, *part.table, checks::read_measurements(*part.table, part.table->file, csv));
    chart.provenance = fmt::format("Simulated on a virtual {}; repeated launches reused",
                                   source.program->machine->name);
    sweep.tables.push_back({part.table->file, csv, chart});
  }
  for (result::Finding& finding : sweep.findings) polish(finding, submission);
  for (std::string& remark : sweep.remarks) remark = printable(remark);
  return sweep;
}

}  // namespace warpmark::engine
