#include "marking/benchmark/output/figures.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "marking/benchmark/output/mislabels.hpp"
#include "support/text.hpp"

namespace warpmark::benchmark {
namespace {

constexpr std::array kSectionWords{"upload", "compute", "download"};

bool are_crossed(const SectionFigures& a, const SectionFigures& b) {
  const auto is_right = [](const Figure* figure) { return figure->state == Figure::Right; };
  if (!std::ranges::all_of(std::array{&a.time, &a.bandwidth, &b.time, &b.bandwidth}, is_right))
    return false;
  return a.time.number->line != b.time.number->line &&
         a.bandwidth.number->line == b.time.number->line &&
         b.bandwidth.number->line == a.time.number->line;
}

class FigureFinder {
 public:
  FigureFinder(const std::vector<Reading>& readings, const Workload& workload,
               const RunTimings& timings, Dialect dialect)
      : readings_(readings), workload_(workload), timings_(timings) {
    for (const Reading& reading : readings) {
      const ProcessOutcome& outcome = reading.run.outcome;
      outputs_.push_back(
          read_output(join({outcome.output, outcome.errors, reading.run.written}, "\n"), dialect));
    }
    align();
    for (const Section section : kSections) {
      for (Slot& slot : slots_)
        slot.as_time[section] = flaws_in_all_runs(slot, section, time_test(slot, section));
      for (Slot& slot : slots_)
        slot.as_bandwidth[section] =
            flaws_in_all_runs(slot, section, bandwidth_test(slot, section));
    }
  }

  /// Each section claims its numbers in turn, so that no number stands for two figures.
  Figures find() {
    Figures figures{find(kUpload), find(kCompute), find(kDownload)};
    if (!is_lenient() && are_crossed(figures[kUpload], figures[kDownload])) {
      std::swap(figures[kUpload].bandwidth, figures[kDownload].bandwidth);
      figures[kUpload].bandwidth.state = figures[kDownload].bandwidth.state = Figure::Wrong;
    }
    if (!is_lenient()) check_captions(slots_, readings_, timings_, figures);
    return figures;
  }

  /// The right dialect matches the most digits, since a wrong one yields only short fragments.
  std::pair<int, double> likelihood() const {
    double digits = 0;
    for (const Slot* slot : taken_) {
      for (const PrintedNumber* number : slot->numbers)
        digits += is_informative(*number) ? std::log10(number->value / number->precision) : 0;
    }
    return {is_lenient() ? found_ : 0, digits};
  }

 private:
  using Test = std::function<bool(size_t run, const Timing&)>;

  /// One run cannot expose a chance fit, so any fit counts if each bandwidth has its own number.
  bool is_lenient() const { return readings_.size() == 1; }

  /// If the runs print different counts of numbers, slots are aligned from both ends of the output.
  void align() {
    const auto size_of = [](const PrintedOutput& output) { return output.numbers.size(); };
    const auto [least, most] = std::ranges::minmax_element(outputs_, {}, size_of);
    for (const bool from_end : {false, true}) {
      for (size_t i = 0; i < size_of(*least) && (!from_end || size_of(*least) != size_of(*most));
           ++i) {
        Slot& slot = slots_.emplace_back();
        for (const PrintedOutput& output : outputs_)
          slot.numbers.push_back(&output.numbers[from_end ? size_of(output) - 1 - i : i]);
      }
    }
  }

  Test time_test(const Slot& slot, Section section) const {
    return [this, &slot, section](size_t run, const Timing& timing) {
      return fits_time(*slot.numbers[run], readings_[run], section, timing);
    };
  }

  BandwidthFit bandwidth_fit(const Slot& slot, Section section, size_t run,
                             const Timing& timing) const {
    std::vector<const PrintedNumber*> times;
    for (const Slot& other : slots_) {
      if (other.as_time[section] != kNoFit) times.push_back(other.numbers[run]);
    }
    return fits_bandwidth(*slot.numbers[run], outputs_[run], readings_[run], section, timing,
                          workload_.accesses, times);
  }

  Test bandwidth_test(const Slot& slot, Section section) const {
    return [this, &slot, section](size_t run, const Timing& timing) {
      return bandwidth_fit(slot, section, run, timing) != BandwidthFit::None;
    };
  }

  int flaws_in_all_runs(const Slot& slot, Section section, const Test& fits) const {
    if (is_lenient()) {
      return std::ranges::any_of(timings_[0][section],
                                 [&](const Timing& timing) { return fits(0, timing); })
                 ? 0
                 : kNoFit;
    }
    if (!slot.is_informative()) return kNoFit;
    int flaws = 0;
    for (size_t run = 0; run < readings_.size() && flaws != kNoFit; ++run) {
      const std::vector<Timing>& timings = timings_[run][section];
      const auto best =
          std::ranges::find_if(timings, [&](const Timing& timing) { return fits(run, timing); });
      flaws = best == timings.end() ? kNoFit : std::max(flaws, best->flaws());
    }
    return flaws;
  }

  /// Returns where the last word with this meaning ends in the label, or 0 if there is none.
  size_t mention(const std::string& label, const char* meaning) const {
    size_t end = 0;
    for (const std::string& word : workload_.words.at(meaning)) {
      if (const size_t at = label.rfind(word); at != std::string::npos)
        end = std::max(end, at + word.size());
    }
    return end;
  }

  /// Returns the index of the last meaning in the nearest label that has any of them, or -1.
  template <size_t N>
  int named(const PrintedNumber& number, const std::array<const char*, N>& meanings) const {
    for (const std::string& label : number.labels) {
      const auto* best = std::ranges::max_element(
          meanings, {}, [&](const char* meaning) { return mention(label, meaning); });
      if (mention(label, *best) > 0) return static_cast<int>(best - meanings.begin());
    }
    return -1;
  }

  enum Kind { kUnknown = -1, kTime, kBandwidth, kOther };

  Kind kind_of(const PrintedNumber& number) const {
    if (number.unit) {
      if (number.unit->dimension == models::kTime) return kTime;
      return number.unit->dimension == models::kBandwidth &&
                     mention(number.labels.front(), "other") == 0
                 ? kBandwidth
                 : kOther;
    }
    return static_cast<Kind>(named(number, std::array{"time", "bandwidth", "other"}));
  }

  bool is_called(const Slot& slot, Section section, Kind kind) const {
    return named(slot.first(), kSectionWords) == section && kind_of(slot.first()) == kind;
  }

  /// A number that is inversely proportional to the section's time is a rate of some count.
  bool is_rate_of(const Slot& slot, Section section, int flaws) const {
    double least = 0;
    double most = HUGE_VAL;
    for (size_t run = 0; run < readings_.size(); ++run) {
      const PrintedNumber& number = *slot.numbers[run];
      const std::vector<Timing>& timings = timings_[run][section];
      const auto timing =
          std::ranges::find_if(timings, [&](const Timing& each) { return each.flaws() >= flaws; });
      if (timing == timings.end() || !std::isfinite(number.value)) return false;
      // The bounds are wide, since the program may have used another of the section's timers.
      const double seconds = timing->seconds / static_cast<double>(timing->count);
      least = std::max(least, (number.value - number.precision) * (seconds - timing->slack) * 0.8);
      most = std::min(most, (number.value + number.precision) * (seconds + timing->slack) * 1.25);
    }
    return slot.varies() && least > 0 && least <= most;
  }

  bool is_explained(const Slot& slot) const {
    return std::ranges::any_of(kSections, [&](Section section) {
      return slot.as_time[section] != kNoFit || slot.as_bandwidth[section] != kNoFit ||
             is_rate_of(slot, section, 0);
    });
  }

  template <class Choice>
  const Slot* first_slot(Choice chosen) const {
    const auto found = std::ranges::find_if(slots_, chosen);
    return found == slots_.end() ? nullptr : &*found;
  }

  static Figure figure(Figure::State state, const Slot* slot) {
    return slot ? Figure{state, slot->first()} : Figure{};
  }

  Figure unexplained(Section section, Kind kind) const {
    return figure(Figure::Unexplained, first_slot([&](const Slot& slot) {
                    const int called = named(slot.first(), kSectionWords);
                    const Kind its_kind = kind_of(slot.first());
                    return slot.varies() && !is_explained(slot) &&
                           (called == section || called < 0) &&
                           (its_kind == kind || its_kind == kUnknown);
                  }));
  }

  bool is_argument(const PrintedNumber& number) const {
    const Reading& reading = readings_.front();
    return std::ranges::any_of(
        std::array{reading.elements, reading.repetitions, reading.blocks, reading.threads},
        [&](uint64_t value) { return static_cast<double>(value) == number.value; });
  }

  bool is_empty_timer(const Slot& slot) const {
    for (size_t run = 0; run < readings_.size(); ++run) {
      const auto fits = [&](const Timing& timing) {
        return fits_time(*slot.numbers[run], readings_[run], kCompute, timing);
      };
      const bool is_tiny = slot.numbers[run]->value *
                               (slot.numbers[run]->unit ? slot.numbers[run]->unit->scale : 1e-3) <
                           1e-5;
      if (!(slot.varies() || is_tiny) || !std::ranges::any_of(empty_timings(readings_[run]), fits))
        return false;
    }
    return true;
  }

  Figure missing_time(Section section) const {
    const auto is_time_here = [&](const Slot& slot) {
      return is_called(slot, section, kTime) && !is_argument(slot.first());
    };
    const std::vector<Timing>& timings = timings_[0][section];
    const bool has_sound_timer = !timings.empty() && timings.front().flaws() == 0;
    if (const Slot* slot = first_slot(
            [&](const Slot& each) { return is_time_here(each) && is_empty_timer(each); });
        slot && !has_sound_timer) {
      return figure(Figure::Misplaced, slot);
    }
    if (const Slot* slot =
            first_slot([&](const Slot& each) { return is_time_here(each) && !each.varies(); });
        slot && !is_lenient()) {
      return figure(Figure::Constant, slot);
    }
    // Unlabelled output counts as constant if it has fractions and none changes with the speed.
    const auto is_fraction = [](const Slot& slot) { return slot.first().precision < 0.5; };
    const bool nothing_varies = !is_lenient() && !first_slot(std::mem_fn(&Slot::varies));
    if (nothing_varies && std::ranges::count_if(slots_, is_fraction) >= std::ssize(kSections))
      return figure(Figure::Constant, first_slot(is_fraction));
    return unexplained(section, kTime);
  }

  Figure missing_bandwidth(Section section, int time_flaws) const {
    const bool has_time = time_flaws != kNoFit;
    const int flaws = has_time ? time_flaws : 0;
    const auto is_right_elsewhere = [&](const Slot& slot) {
      return std::ranges::any_of(kSections, [&](Section other) {
        return slot.as_time[other] != kNoFit || slot.as_bandwidth[other] == 0;
      });
    };
    const Slot* slot = first_slot(
        [&](const Slot& each) { return is_called(each, section, kBandwidth) && each.varies(); });
    // A line that repeats another section's time and bandwidth is one mistake, not two.
    if (slot && !has_time && is_right_elsewhere(*slot)) return {};
    if (!slot) {
      slot = first_slot([&](const Slot& each) {
        return kind_of(each.first()) != kOther && !is_right_elsewhere(each) &&
               is_rate_of(each, section, flaws);
      });
    }
    if (!slot)
      slot = first_slot([&](const Slot& each) {
        return is_called(each, section, kBandwidth) && !is_argument(each.first());
      });
    return slot ? figure(Figure::Wrong, slot) : unexplained(section, kBandwidth);
  }

  /// Returns the first run's timers that fit the slot, narrowed by the run with the most digits.
  std::vector<Timing> timers_behind(const Slot& slot, Section section, const Test& fits,
                                    int flaws) const {
    size_t sharpest = 0;
    for (size_t run = 1; run < readings_.size(); ++run) {
      const auto digits = [&](size_t i) {
        return std::isfinite(slot.numbers[i]->value)
                   ? slot.numbers[i]->value / slot.numbers[i]->precision
                   : 0;
      };
      if (digits(run) > digits(sharpest)) sharpest = run;
    }
    std::vector<Timing> timings;
    for (const Timing& timing : timings_[0][section]) {
      const auto is_twin = [&](const Timing& other) {
        const bool same_calls =
            readings_[0].trace.calls.size() == readings_[sharpest].trace.calls.size();
        if (same_calls && (other.start != timing.start || other.stop != timing.stop)) return false;
        return other.count == timing.count && other.flaws() == timing.flaws() &&
               fits(sharpest, other);
      };
      if (fits(0, timing) && timing.flaws() <= flaws &&
          std::ranges::any_of(timings_[sharpest][section], is_twin))
        timings.push_back(timing);
    }
    return timings;
  }

  /// Among the unclaimed slots that fit best, prefers the one that fits fewest other sections.
  const Slot* best_fit(Section section, Slot::Fit Slot::*fit) const {
    const auto rank = [&](const Slot& slot) {
      return std::pair(taken_.contains(&slot) && (!is_lenient() || fit == &Slot::as_bandwidth)
                           ? kNoFit
                           : (slot.*fit)[section],
                       -std::ranges::count(slot.*fit, kNoFit));
    };
    const auto best = std::ranges::min_element(slots_, {}, rank);
    return best == slots_.end() || rank(*best).first == kNoFit ? &nothing_ : &*best;
  }

  /// A time that includes other sections is taken as a total, unless it is used or labelled as this
  /// section's, or no other time could be.
  const Slot* time_of(Section section, const Slot& bandwidth) const {
    const int bandwidth_flaws = bandwidth.as_bandwidth[section];
    const Slot* time = best_fit(section, &Slot::as_time);
    const int flaws = time->as_time[section];
    if (flaws == kNoFit || flaws < Timing::kForeignCallFlaws || flaws == bandwidth_flaws)
      return time;
    if (flaws == timings_[0][section].front().flaws() &&
        missing_time(section).state != Figure::Constant)
      return time;
    const Slot* claimed = first_slot([&](const Slot& slot) {
      return slot.as_time[section] != kNoFit && is_called(slot, section, kTime);
    });
    if (!claimed || bandwidth_flaws > flaws) return claimed ? claimed : &nothing_;
    // A bandwidth with few digits may fit both the correct timer and this one.
    const Test fits = bandwidth_test(bandwidth, section);
    const auto fits_this_one = [&](size_t run, const Timing& timing) {
      return timing.flaws() == flaws && fits(run, timing);
    };
    return flaws_in_all_runs(bandwidth, section, fits_this_one) == flaws ? claimed : &nothing_;
  }

  SectionFigures find(Section section) {
    const Slot* bandwidth = best_fit(section, &Slot::as_bandwidth);
    int bandwidth_flaws = bandwidth->as_bandwidth[section];
    const Slot* time = time_of(section, *bandwidth);
    const int time_flaws = time->as_time[section];
    if (bandwidth_flaws > time_flaws) bandwidth_flaws = kNoFit;
    if (time_flaws != kNoFit && !is_lenient() && !timings_[0][section].front().foreign_call)
      taken_.insert(time);
    if (bandwidth_flaws != kNoFit) taken_.insert(bandwidth);

    found_ += (time_flaws == kNoFit ? 0 : 1) + (bandwidth_flaws == kNoFit ? 0 : 1);

    SectionFigures figures;
    figures.time = time_flaws == kNoFit ? missing_time(section) : figure(Figure::Right, time);
    figures.bandwidth = bandwidth_flaws == kNoFit ? missing_bandwidth(section, time_flaws)
                                                  : figure(Figure::Right, bandwidth);
    if (time_flaws != kNoFit) {
      for (const Slot& slot : slots_) {
        if (slot.as_time[section] == time_flaws)
          std::ranges::copy(timers_behind(slot, section, time_test(slot, section), time_flaws),
                            std::back_inserter(figures.timings));
      }
    } else if (bandwidth_flaws != kNoFit) {
      figures.timings =
          timers_behind(*bandwidth, section, bandwidth_test(*bandwidth, section), bandwidth_flaws);
    }
    std::ranges::stable_sort(figures.timings, std::greater{}, [](const Timing& timing) {
      return std::pair(timing.flaws(), timing.count);
    });
    figures.timings_are_printed = !figures.timings.empty();
    if (!figures.timings_are_printed) {
      figures.timings = timings_[0][section];
      // The program tried to read these events, so they are the timer that it meant to print.
      std::stable_partition(figures.timings.begin(), figures.timings.end(),
                            std::mem_fn(&Timing::never_read));
    }
    if (figures.timings.empty()) return figures;

    const Timing& timing = figures.timings.front();
    figures.expected_bytes = byte_counts(readings_[0], section, timing, workload_.accesses).front();
    figures.expected_bandwidth = figures.expected_bytes / timing.seconds;
    figures.bandwidth.loose_prefix =
        bandwidth_flaws != kNoFit &&
        bandwidth_fit(*bandwidth, section, 0, timing) == BandwidthFit::LoosePrefix;
    return figures;
  }

  const std::vector<Reading>& readings_;
  const Workload& workload_;
  const RunTimings& timings_;
  std::vector<PrintedOutput> outputs_;
  std::vector<Slot> slots_;
  const Slot nothing_;
  std::set<const Slot*> taken_;
  int found_ = 0;
};

}  // namespace

Figures find_figures(const std::vector<Reading>& readings, const Workload& workload) {
  RunTimings timings;
  timings.reserve(readings.size());
  for (const Reading& reading : readings)
    timings.push_back({timings_of(reading, kUpload), timings_of(reading, kCompute),
                       timings_of(reading, kDownload)});
  Figures best;
  std::pair<int, double> highest{-1, 0};
  // "1,234 us" has another value in each dialect, so a time's label passes if it is right in any.
  std::array<bool, 3> is_as_labelled{};
  for (const Dialect dialect : {Dialect::Plain, Dialect::ThousandsComma, Dialect::DecimalComma}) {
    FigureFinder finder(readings, workload, timings, dialect);
    const Figures figures = finder.find();
    for (const Section section : kSections) {
      const Figure& time = figures[section].time;
      is_as_labelled[section] |=
          time.state == Figure::Right && !time.mislabel && is_informative(time.number.value());
    }
    if (finder.likelihood() <= highest) continue;
    highest = finder.likelihood();
    best = figures;
  }
  for (const Section section : kSections) {
    if (is_as_labelled[section] && best[section].time.state == Figure::Right)
      best[section].time.mislabel.reset();
  }
  return best;
}

}  // namespace warpmark::benchmark
