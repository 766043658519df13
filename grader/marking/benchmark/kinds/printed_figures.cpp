#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "marking/benchmark/trial.hpp"
#include "support/text.hpp"

namespace warpmark::benchmark::printed_figures_kind {
namespace {

using models::to_string;

std::string quoted(const PrintedNumber& number) {
  return fmt::format("{} in \"{}\"", number.text,
                     printable(join(split_words(number.line), " "), 160));
}

std::string quoted(const Figure& figure) { return quoted(figure.number.value()); }

class FiguresJudge {
 public:
  FiguresJudge(const Trial& trial, std::vector<Observation>& observations)
      : trial_(trial), reading_(trial.reading()), observations_(observations) {}

  void judge() {
    for (const Section section : kSections) {
      if (!reading_.calls[section].empty()) judge_section(section, (*trial_.figures)[section]);
    }
    report(absent_, Observation::Fault, "The output lacks");
    report(unexplained_, Observation::Undecided, "warpmark cannot tell whether the output holds");
  }

 private:
  struct Gaps {
    std::vector<std::string> names;
    std::vector<std::string> expected;
    std::string observed;
    trace::SourceLine where;
  };

  /// The timer's stop is the known line that is nearest to where the figures are computed.
  trace::SourceLine line_of(Section section, const SectionFigures& figures) const {
    const trace::Trace& trace = reading_.trace;
    const trace::Call& work = trace.calls[reading_.calls[section].back()];
    return figures.timings.empty()
               ? trace.line_of(work)
               : trace.line_apart_from(trace.calls[figures.timings.front().stop], work);
  }

  void judge_section(Section section, const SectionFigures& figures) {
    const bool timer_is_broken = figures.time.state == Figure::Misplaced ||
                                 (!figures.timings_are_printed && !figures.timings.empty() &&
                                  figures.timings.front().never_read);
    if (timer_is_broken) return;
    const trace::SourceLine where = line_of(section, figures);
    if (figures.time.state == Figure::Constant) {
      observations_.push_back(
          {&trial_, "report-not-measured",
           fmt::format("The {}'s time stays the same when the machine is made slower.",
                       name_of(section)),
           where, "a time that comes from a timer", quoted(figures.time)});
      return;
    }
    for (const auto& mislabel : {figures.time.mislabel, figures.bandwidth.mislabel}) {
      if (!mislabel) continue;
      observations_.push_back({&trial_, "bandwidth-wrong", mislabel->message, where,
                               mislabel->expected, quoted(mislabel->number)});
      observations_.back().hint = mislabel->hint;
    }
    has_half_a_section_ |=
        (figures.time.state == Figure::Right && figures.bandwidth.state == Figure::Absent) ||
        (figures.time.state == Figure::Absent && figures.bandwidth.state == Figure::Right);
    const bool has_timer = !figures.timings.empty() && !figures.timings.front().foreign_call;
    const std::string seconds =
        figures.timings.empty() ? ""
                                : to_string({figures.timings.front().seconds, models::kTime}, 4);
    const std::string bandwidth = to_string({figures.expected_bandwidth, models::kBandwidth}, 4);
    note_gap(figures.time, fmt::format("the {}'s time", name_of(section)), has_timer ? seconds : "",
             where);
    note_gap(figures.bandwidth, fmt::format("the {}'s bandwidth", name_of(section)),
             has_timer ? bandwidth : "", where);
    if (figures.bandwidth.state == Figure::Wrong) {
      const std::string working =
          fmt::format("{} in {}, so {}", to_string({figures.expected_bytes, models::kBytes}, 4),
                      seconds, bandwidth);
      observations_.push_back({&trial_, "bandwidth-wrong",
                               fmt::format("The {}'s bandwidth does not follow from its time{}.",
                                           name_of(section), others_wrong(section)),
                               where,
                               figures.timings.empty() ? "bytes over a measured time" : working,
                               quoted(figures.bandwidth) + ratio_of(figures),
                               figures.time.state == Figure::Unexplained ? Observation::Undecided
                                                                         : Observation::Fault});
    }
    if (figures.bandwidth.loose_prefix) {
      observations_.push_back({&trial_, "loose-prefix",
                               "A GB is 10^9 bytes and a GiB is 2^30. Your bandwidths mix the two, "
                               "which is accepted here.",
                               where, bandwidth, quoted(figures.bandwidth), Observation::Advice});
    }
  }

  std::string others_wrong(Section section) const {
    std::string text;
    for (const Section other : kSections) {
      if (other > section && (*trial_.figures)[other].bandwidth.state == Figure::Wrong)
        text += fmt::format(", nor does the {}'s", name_of(other));
    }
    return text;
  }

  static std::string ratio_of(const SectionFigures& figures) {
    const PrintedNumber& number = *figures.bandwidth.number;
    if (!number.unit || !(number.value > 0) || !std::isfinite(number.value) ||
        figures.timings.empty())
      return "";
    const double ratio = number.value * number.unit->scale / figures.expected_bandwidth;
    const double factor = std::max(ratio, 1 / ratio);
    const std::string amount =
        factor < 1.5 ? fmt::format("{:.2g}%", 100 * std::abs(ratio - 1))
                     : models::format_number(std::stod(fmt::format("{:.3g}", factor))) + " times";
    return fmt::format(", which is {} too {}", amount, ratio > 1 ? "high" : "low");
  }

  void note_gap(const Figure& figure, const std::string& name, const std::string& expected,
                const trace::SourceLine& where) {
    if (figure.state != Figure::Absent && figure.state != Figure::Unexplained) return;
    Gaps& gaps = figure.state == Figure::Absent ? absent_ : unexplained_;
    if (gaps.names.empty()) {
      gaps.where = where;
      gaps.observed =
          figure.number ? quoted(figure) + ", which fits no timer" : "no such number, in any unit";
    }
    gaps.names.push_back(name);
    if (!expected.empty()) gaps.expected.push_back(expected);
  }

  void report(const Gaps& gaps, Observation::Kind kind, const char* opening) {
    if (gaps.names.empty()) return;
    Observation observation{&trial_,
                            "report-incomplete",
                            fmt::format("{} {}.", opening, join(gaps.names, ", ")),
                            gaps.where,
                            join(gaps.expected, ", "),
                            gaps.observed,
                            kind};
    observation.count = static_cast<int>(gaps.names.size());
    // An early exit explains a missing section, but not a section with one of its two figures.
    if (reading_.gave_up() && !has_half_a_section_) {
      observation.follows_from = reasons_to_give_up();
      observation.follows_from.emplace_back("crashed");
    }
    observations_.push_back(observation);
  }

  const Trial& trial_;
  const Reading& reading_;
  std::vector<Observation>& observations_;
  bool has_half_a_section_ = false;
  Gaps absent_;
  Gaps unexplained_;
};

/// One run is weak evidence, so a large case only fails a figure that is right in the usual case.
void judge_large(const Trial& trial, const Trial& usual, std::vector<Observation>& observations) {
  for (const Section section : kSections) {
    const SectionFigures& here = (*trial.figures)[section];
    const SectionFigures& there = (*usual.figures)[section];
    const bool time_breaks = there.time.state == Figure::Right && here.time.state != Figure::Right;
    const bool bandwidth_breaks =
        there.bandwidth.state == Figure::Right && here.bandwidth.state != Figure::Right;
    if (here.timings.empty() || there.timings.empty() || there.timings.front().flaws() > 0 ||
        (!time_breaks && !bandwidth_breaks))
      continue;
    const Figure& broken = bandwidth_breaks ? here.bandwidth : here.time;
    const trace::Trace& trace = trial.reading().trace;
    const Timing& timing = here.timings.front();
    observations.push_back(
        {&trial, "figure-wrong",
         fmt::format("The {}'s {} is not printed right.", name_of(section),
                     bandwidth_breaks ? "bandwidth" : "time"),
         trace.line_apart_from(trace.calls[timing.stop], trace.calls[timing.first_call]),
         to_string(bandwidth_breaks ? models::Quantity{here.expected_bandwidth, models::kBandwidth}
                                    : models::Quantity{timing.seconds, models::kTime},
                   4),
         broken.number ? quoted(broken) : "no such number"});
  }
}

void judge(const std::vector<Trial>& trials, std::vector<Observation>& observations) {
  const Trial* usual = nullptr;
  for (const Trial& trial : trials) {
    if (!trial.figures) continue;
    if (trial.judges_timers()) FiguresJudge(*(usual = &trial), observations).judge();
    if (!trial.judges_timers() && usual) judge_large(trial, *usual, observations);
  }
}

const checks::Registration kKind({.name = "printed-figures",
                                  .description = "Each section's time and bandwidth are printed, "
                                                 "follow from its timer, and match their labels.",
                                  .on_runs = [](const checks::Setup& setup) {
                                    return make_check(setup,
                                                      {"bandwidth-wrong", "report-incomplete",
                                                       "report-not-measured"},
                                                      judge);
                                  }});

}  // namespace
}  // namespace warpmark::benchmark::printed_figures_kind
