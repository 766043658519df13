#include "marking/benchmark/output/mislabels.hpp"

#include <fmt/format.h>

#include <cmath>
#include <functional>

namespace warpmark::benchmark {
namespace {

using Slots = std::vector<const Slot*>;

std::string seconds_text(double seconds) { return models::to_string({seconds, models::kTime}, 4); }

/// Returns units of at most a second, since "min" or "H" after a number is seldom its unit.
std::vector<double> stated_units(const PrintedNumber& number) {
  std::vector<double> units = number.caption.time_units;
  if (number.unit && number.unit->dimension == models::kTime && number.unit->scale <= 1)
    units.insert(units.begin(), number.unit->scale);
  return units;
}

class CaptionJudge {
 public:
  CaptionJudge(const std::vector<Slot>& slots, const std::vector<Reading>& readings,
               const RunTimings& timings)
      : slots_(slots), readings_(readings), timings_(timings) {}

  /// One wrong label proves nothing, since it may belong to the previous number. It counts only if
  /// sections have swapped labels, or both transfers have the same one.
  std::optional<Mislabel> other_name(Section section, Slot::Fit Slot::*fit) const {
    const Caption* own = common_caption(section, fit);
    if (!own || own->section == section) return std::nullopt;
    const Section named = own->section.value();
    const Caption* other = common_caption(named, fit);
    if (!other) return std::nullopt;
    const Caption* third = common_caption(other->section.value(), fit);
    const bool is_repeated = other->section == named && section != kCompute && named != kCompute &&
                             own->is_plain && other->is_plain && own->place != other->place;
    if (other->section != section && !(third && third->section == section) && !is_repeated)
      return std::nullopt;
    const char* what = fit == &Slot::as_time ? "time" : "bandwidth";
    return Mislabel{
        fmt::format("The {}'s {} is printed as the {}'s.", name_of(section), what, name_of(named)),
        fmt::format("the {}'s {} under that name", name_of(named), what),
        fitting(section, fit).front()->first(),
        "Print each figure beside its own name. The upload goes from the host to the device."};
  }

  std::optional<Mislabel> other_column(Section section) const {
    const Slots times = fitting(section, &Slot::as_time);
    const Slots bandwidths = fitting(section, &Slot::as_bandwidth);
    const auto is_called_rate = [](const Slot* slot) {
      return slot->first().caption.names_a_rate && stated_units(slot->first()).empty();
    };
    const auto is_called_time = [](const Slot* slot) {
      const PrintedNumber& number = slot->first();
      return !number.unit && !number.caption.names_a_rate && !number.caption.time_units.empty();
    };
    if (times.empty() || bandwidths.empty() || !std::ranges::all_of(times, is_called_rate) ||
        !std::ranges::all_of(bandwidths, is_called_time))
      return std::nullopt;
    return Mislabel{
        fmt::format("The {}'s time and bandwidth have each other's labels.", name_of(section)),
        "a time under that label", bandwidths.front()->first(),
        "Print the figures in the order of their labels."};
  }

  std::optional<Mislabel> other_unit(Section section) const {
    const Slots times = fitting(section, &Slot::as_time);
    for (size_t run = 0; run < readings_.size() && !times.empty(); ++run) {
      if (std::ranges::any_of(times, [&](const Slot* slot) {
            const TimeForm form{stated_units(*slot->numbers[run])};
            return form.units.empty() || timer_for(*slot, section, run, form);
          }))
        continue;
      const Timing& timing = *timer_for(*times.front(), section, run, {});
      return Mislabel{
          fmt::format("The {}'s time is not in the unit that is printed with it{}.",
                      name_of(section), run == 0 ? "" : ", when the machine is made slower"),
          "the timer's " + seconds_text(timing.seconds), *times.front()->numbers[run],
          "A second is 1,000 ms and 1,000,000 µs. Events measure milliseconds, and count() gives "
          "the unit of its duration."};
    }
    return std::nullopt;
  }

  /// Reports a time that is labelled as one launch but covers all of them, or the reverse.
  std::optional<Mislabel> other_share() const {
    const Slots times = fitting(kCompute, &Slot::as_time);
    const Timing* all = times.empty() ? nullptr : whole(kCompute, 0, times[0]->as_time[kCompute]);
    if (!all) return std::nullopt;
    const bool has_trials = std::ranges::any_of(timings_[0][kCompute], [&](const Timing& timing) {
      return timing.count == all->count && timing.first_call != all->first_call;
    });
    for (const Slot* slot : times) {
      const Caption::Share share = slot->first().caption.share;
      const bool is_one =
          share == Caption::OneLaunch || (share == Caption::OneIteration && !has_trials);
      if (!is_one && share != Caption::Total) continue;
      const TimeForm form{.share = is_one ? Caption::OneLaunch : Caption::Total};
      const auto has_form = [&](const Slot* each) {
        for (size_t run = 0; run < readings_.size(); ++run) {
          if (!timer_for(*each, kCompute, run, form)) return false;
        }
        return true;
      };
      if (std::ranges::any_of(times, has_form)) continue;
      return Mislabel{is_one ? "The time of all launches is printed as that of one."
                             : "The time of one launch is printed as the total.",
                      seconds_text(all->seconds / static_cast<double>(is_one ? all->count : 1)),
                      slot->first(),
                      "The time of one launch is the total over the repetitions. Print either, "
                      "under its name."};
    }
    return std::nullopt;
  }

  /// Reports a number labelled as the section's time that is off by a large factor at every speed.
  std::optional<Mislabel> other_multiple(Section section) const {
    for (const Slot& slot : slots_) {
      const Caption& caption = slot.first().caption;
      if (!caption.is_plain || caption.section != section || caption.names_a_rate ||
          caption.share == Caption::Total || caption.share == Caption::Average ||
          !slot.is_informative() || !is_far_multiple(slot, section))
        continue;
      return Mislabel{
          fmt::format("The {}'s time is not what its timer measured.", name_of(section)),
          "the timer's " + seconds_text(whole(section, 0, 0)->seconds), slot.first(),
          "Check each factor between the timer and the print. The array is copied "
          "once, whatever the repetitions."};
    }
    return std::nullopt;
  }

 private:
  Slots fitting(Section section, Slot::Fit Slot::*fit) const {
    int least = Timing::kForeignCallFlaws - 1;
    for (const Slot& slot : slots_) least = std::min(least, (slot.*fit)[section]);
    Slots found;
    for (const Slot& slot : slots_) {
      if ((slot.*fit)[section] == least) found.push_back(&slot);
    }
    return found;
  }

  const Caption* common_caption(Section section, Slot::Fit Slot::*fit) const {
    const Slots slots = fitting(section, fit);
    if (slots.empty()) return nullptr;
    const Caption& caption = slots.front()->first().caption;
    const auto agrees = [&](const Slot* slot) {
      return slot->first().caption.section == caption.section;
    };
    return caption.section && std::ranges::all_of(slots, agrees) ? &caption : nullptr;
  }

  const Timing* timer_for(const Slot& slot, Section section, size_t run,
                          const TimeForm& form) const {
    const std::vector<Timing>& timings = timings_[run][section];
    const auto found = std::ranges::find_if(timings, [&](const Timing& timing) {
      return fits_time(*slot.numbers[run], readings_[run], section, timing, form);
    });
    return found == timings.end() ? nullptr : &*found;
  }

  /// Returns a timer that encloses all of the section's work exactly once, or null.
  const Timing* whole(Section section, size_t run, int flaws) const {
    const Reading& reading = readings_[run];
    const std::vector<Timing>& timings = timings_[run][section];
    const auto found = std::ranges::find_if(timings, [&](const Timing& timing) {
      return timing.flaws() <= flaws &&
             (section == kCompute ? timing.count == reading.repetitions
                                  : timing.bytes == reading.array_bytes());
    });
    return found == timings.end() ? nullptr : &*found;
  }

  bool is_far_multiple(const Slot& slot, Section section) const {
    double least = 0;
    double most = HUGE_VAL;
    for (size_t run = 0; run < readings_.size(); ++run) {
      const PrintedNumber& number = *slot.numbers[run];
      const std::vector<double> units = stated_units(number);
      const Timing* timing = whole(section, run, 0);
      if (!timing || units.empty() || !std::isfinite(number.value)) return false;
      least =
          std::max(least, (number.value - number.precision) * units[0] / timing->seconds * 0.97);
      most = std::min(most, (number.value + number.precision) * units[0] / timing->seconds * 1.03);
    }
    const auto is_far_from = [&](double ratio) {
      return most < 0.7 * ratio || least > 1.4 * ratio;
    };
    return least > 0 && least <= most && is_far_from(1) &&
           (section != kCompute || is_far_from(1 / static_cast<double>(readings_[0].repetitions)));
  }

  const std::vector<Slot>& slots_;
  const std::vector<Reading>& readings_;
  const RunTimings& timings_;
};

}  // namespace

void check_captions(const std::vector<Slot>& slots, const std::vector<Reading>& readings,
                    const RunTimings& timings, Figures& figures) {
  const CaptionJudge judge(slots, readings, timings);
  for (const Section section : kSections) {
    Figure& time = figures[section].time;
    Figure& bandwidth = figures[section].bandwidth;
    if (bandwidth.state == Figure::Right)
      bandwidth.mislabel = judge.other_name(section, &Slot::as_bandwidth);
    if (time.state == Figure::Unexplained || time.state == Figure::Absent) {
      time.mislabel = judge.other_multiple(section);
      if (time.mislabel) time.state = Figure::Wrong;
    }
    if (time.state != Figure::Right) continue;
    time.mislabel = judge.other_name(section, &Slot::as_time);
    if (!time.mislabel) time.mislabel = judge.other_column(section);
    if (!time.mislabel) time.mislabel = judge.other_unit(section);
    if (!time.mislabel && section == kCompute) time.mislabel = judge.other_share();
  }
}

}  // namespace warpmark::benchmark
