#include <fmt/format.h>

#include <algorithm>

#include <utility>
#include "execution/cache/entries.hpp"
#include "marking/benchmark/sweep/sweep_record.hpp"
#include "marking/benchmark/sweep/table_sweep.hpp"
#include "models/series.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::benchmark {
namespace {

using Samples = std::vector<SweepRecord::Sample>;

constexpr size_t kMostRuns = 3;
constexpr double kAgreement = 1.05;

std::vector<double> column_of(const Samples& samples, size_t column) {
  std::vector<double> values;
  values.reserve(samples.size());
  for (const SweepRecord::Sample& sample : samples) values.push_back(sample[column]);
  return values;
}

/// Two runs suffice if they agree. Otherwise a third lets the median drop the outlier.
bool are_enough(const Samples& samples) {
  if (samples.size() != 2) return samples.size() >= kMostRuns;
  for (size_t column = 0; column < samples.front().size(); ++column) {
    const auto [least, most] = std::ranges::minmax(column_of(samples, column));
    if (most > kAgreement * least) return false;
  }
  return true;
}

std::vector<std::string> names_of(const spec::Table& table) {
  std::vector<std::string> names;
  names.reserve(table.columns.size());
  for (const spec::Column& column : table.columns) names.push_back(column.name + " [B/s]");
  return names;
}

std::optional<result::Finding> measure(const TableWork& work, SweepRecord& record, Point& point,
                                       size_t& resumed) {
  runner::Request request = work.reader.request_at(point.x);
  request.limits.memory_bytes = sandbox::available_memory();
  request.on_card.measures = true;
  request.on_card.is_simulated_too = request.on_card.records_stacks = false;
  // Device timing disturbs the program's own timers, so it is turned on only if those are unusable.
  request.on_card.records_spans = false;
  const std::string arguments = join(request.arguments, " ");
  resumed += are_enough(record.samples(arguments)) ? 1 : 0;
  while (!are_enough(record.samples(arguments))) {
    evidence::Run run = work.runner.run(request);
    if (!run.measurement->busy.empty())
      throw CannotRun(
          fmt::format("the GPU cannot be measured now: {}. Run the sweep again when it is free; it "
                      "goes on from here.",
                      run.measurement->busy));
    if (work.reader.read(run, point)) {
      record.add(arguments, point.bandwidths, run.measurement->joules);
    } else if (std::exchange(request.on_card.records_spans, true)) {
      return explain_failure(work.runner, run, request);
    }
  }
  point.bandwidths.clear();
  for (size_t column = 0; column < work.table.columns.size(); ++column)
    point.bandwidths.push_back(models::median(column_of(record.samples(arguments), column)));
  return std::nullopt;
}

}  // namespace

std::vector<Point> measure_points(const TableWork& work, const submission::Submission& submission,
                                  bool afresh) {
  const spec::Table& table = work.table;
  SweepRecord record(submission.root / record_of(table), cache::hash_of_sources(submission),
                     names_of(table), card::find_card(), afresh);
  std::vector<Point> points;
  size_t resumed = 0;
  for (size_t i = 0; i < table.sweep->values.size(); ++i) {
    work.options.progress(work.reader.step_at(i));
    Point point = work.reader.point_at(table.sweep->values[i]);
    const std::optional<result::Finding> failure = measure(work, record, point, resumed);
    if (!failure) {
      points.push_back(point);
    } else if (points.size() >= 2 && point.elements > points.back().elements) {
      work.sweep.remarks.push_back(
          fmt::format("{}: {} = {} is left out, since the program failed there. {} {}", table.file,
                      table.x.name, point.x, failure->message, failure->observed));
    } else {
      work.sweep.findings.push_back(*failure);
      return {};
    }
  }
  if (resumed > 0)
    work.sweep.remarks.push_back(fmt::format(
        "{}: {} from an earlier sweep of the same sources; --overwrite measures all again.",
        table.file, counted(resumed, "point comes", "points come")));
  return points;
}

}  // namespace warpmark::benchmark
