#include "marking/checks/mpi/judging.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"

namespace warpmark::checks::mpi {
namespace {

void judge_trial(const Trial& trial, const SectionJudge& judge,
                 std::vector<Observation>& observations) {
  const Record record = record_of(trial);
  if (!record.gap.empty()) {
    // A program that failed already has a finding for that.
    if (!trial.run.outcome.succeeded()) return;
    observations.push_back(
        {.trial = &trial,
         .code = "untraced",
         .message = fmt::format("The program's messages could not be followed, because {}. A "
                                "marker should look at how it communicates.",
                                record.gap),
         .kind = Observation::Undecided,
         .follows_from = root_cause_codes()});
    return;
  }
  for (const Section& section : record.sections) {
    std::vector<Observation> found;
    try {
      judge(trial, section, found);
    } catch (const UsageError& problem) {
      found = {{.code = "untraced",
                .message = "a limit could not be worked out.",
                .observed = problem.what(),
                .kind = Observation::NotRun}};
    }
    for (Observation& observation : found) {
      observation.trial = &trial;
      observation.message =
          fmt::format("{}{}, {}", section.describe(),
                      section.values.empty() ? " in " + trial.describe() : "", observation.message);
      observations.push_back(std::move(observation));
    }
  }
}

}  // namespace

Record record_of(const Trial& trial) {
  return read_record(trial.run.reports, [&](uint64_t at) { return trial.run.line_at(at); });
}

std::vector<std::string> root_cause_codes() {
  return {"deadlock",       "mpi-error",           "crashed",     "timeout",
          "forbidden-call", "message-not-awaited", "wrong-result"};
}

ProgramCheck check_sections(std::vector<std::string> codes, SectionJudge judge) {
  codes.emplace_back("untraced");
  const auto judge_all = [codes, judge = std::move(judge)](const std::vector<Trial>& trials,
                                                           std::vector<Observation>& observations) {
    std::vector<Observation> found;
    for (const Trial& trial : trials) judge_trial(trial, judge, found);
    for (const std::string& code : codes) {
      std::ranges::copy_if(found, std::back_inserter(observations),
                           [&](const Observation& each) { return each.code == code; });
    }
  };
  return {codes, judge_all};
}

Limit::Limit(const Setup& setup, const std::string& key, models::Dimension dimension)
    : dimension_(dimension), bindings_(setup.assignment.bindings) {
  const spec::Node* node = setup.node.find(key);
  if (!node) return;
  expression_.emplace(*node);
  constexpr models::Quantity kTrial{8};
  spec::Bindings tried = bindings_;
  tried["p"] = kTrial;
  for (const std::string& name : setup.part.program->arguments) tried[name] = kTrial;
  for (const std::string& name : setup.node.texts_of("values")) {
    tried[name] = kTrial;
    bindings_.erase(name);
  }
  expression_->evaluate_as(dimension, tried);
}

spec::Key Limit::values_key() {
  return {"values", spec::list_of(spec::Shape::Text),
          "The limits may use these named values of the harness's sections, besides the number of "
          "ranks `p` and the case's arguments."};
}

std::optional<double> Limit::in(const Trial& trial, const Section& section) const {
  if (!expression_) return std::nullopt;
  spec::Bindings bindings = bindings_;
  for (const auto& [name, value] : trial.arguments)
    bindings[name] = models::Quantity{static_cast<double>(value)};
  for (const auto& [name, value] : section.values) bindings[name] = models::Quantity{value};
  bindings["p"] = models::Quantity{static_cast<double>(section.size)};
  return expression_->evaluate_as(dimension_, bindings);
}

}  // namespace warpmark::checks::mpi
