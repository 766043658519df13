#include "marking/benchmark/sweep/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "marking/benchmark/sweep/table_sweep.hpp"
#include "marking/pipeline/marking.hpp"
#include "support/text.hpp"

namespace warpmark::benchmark {
namespace {

std::optional<runner::Runner> runner_of(pipeline::ProgramMarker& marker,
                                        const spec::Assignment& assignment, const spec::Part& part,
                                        Sweep& sweep) {
  if (marker.chosen()) return marker.chosen();
  result::Part marks{part.id, part.title, part.credits};
  marker.mark(checks::make_checks(assignment, part).on_runs, true, marks);
  if (!marker.chosen())
    sweep.findings.push_back(marks.findings.empty() ? marks.reviews.front()
                                                    : marks.findings.front());
  return marker.chosen();
}

result::Chart chart_of(const spec::Assignment& assignment, const spec::Table& table,
                       const std::string& csv, const models::Machine& machine,
                       const card::Card* card) {
  result::Chart chart =
      checks::chart_of(assignment, table, checks::read_measurements(table, table.file, csv));
  chart.provenance =
      card ? "Measured on the " + card->name
           : fmt::format("Simulated on a virtual {}; repeated launches reused", machine.name);
  // The limits belong to the assignment's machine, so they are not drawn for another card.
  for (result::Chart::Curve& curve : chart.curves) {
    if (card && card->name != machine.name) curve.limit = 0;
  }
  return chart;
}

}  // namespace

fs::path record_of(const spec::Table& table) {
  return fs::path(table.file).replace_extension(".json");
}

Sweep sweep(const spec::Assignment& assignment, const submission::Submission& submission,
            const pipeline::Options& options, bool afresh) {
  pipeline::validate(assignment, options);
  const card::Card* card = cache::card_for(options.device);
  Sweep sweep;
  std::map<std::string, pipeline::ProgramMarker> markers;
  for (const spec::Part* part : assignment.chosen_parts(options.parts)) {
    if (!part->table || !part->table->sweep || !sweep.findings.empty()) continue;
    const spec::Part& source = *assignment.part(part->table->sweep->part);
    const models::Machine& machine = *source.program->machine;
    pipeline::ProgramMarker& marker =
        markers.try_emplace(source.id, assignment, source, submission, options).first->second;
    const std::optional<runner::Runner> runner = runner_of(marker, assignment, source, sweep);
    if (!runner) continue;
    PointReader reader(*part->table, *source.program,
                       load_workload(*source.program, assignment.bindings), marker);
    const TableWork work{*part->table, reader, *runner, options, sweep};
    const std::vector<Point> points =
        card ? measure_points(work, submission, afresh) : simulate_points(work);
    if (points.empty()) continue;
    const std::string csv = reader.as_csv(points, card ? checks::kMeasured : checks::kSimulated);
    sweep.tables.push_back({part->table->file, record_of(*part->table), csv,
                            chart_of(assignment, *part->table, csv, machine, card)});
    if (card && card->name != machine.name && sweep.tables.size() == 1)
      sweep.remarks.push_back(
          fmt::format("The assignment's GPU is the {}, and this is the {}; a marker may have to "
                      "accept the data.",
                      machine.name, card->name));
  }
  for (result::Finding& finding : sweep.findings) pipeline::finalize_finding(finding, submission);
  for (std::string& remark : sweep.remarks) remark = printable(remark);
  return sweep;
}

}  // namespace warpmark::benchmark
