#include "marking/benchmark/timers.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

namespace warpmark::benchmark {
namespace {

using trace::Call;
using trace::CallKind;
using Indices = std::vector<size_t>;
/// Each gap holds the clock reads or events ("marks") between two calls of the sections.
using Gaps = std::vector<Indices>;

/// Programs often truncate a time to whole microseconds, whatever the clock's resolution.
constexpr double kLeastSlack = 1.25e-6;
/// On a real GPU the probe adds microseconds to a clock read, which a program may subtract.
constexpr double kLeastMeasuredSlack = 1e-5;
constexpr uint64_t kCoarsestClockNanoseconds = 10'000'000;
constexpr double kNoTime = 1e-12;
/// Polling and timed warm-ups make any number of marks, but those in the middle bound no timer.
constexpr size_t kMarksAtEachEnd = 3;
constexpr size_t kGapsAtEachEnd = 24;

template <class T>
void keep_ends(std::vector<T>& items, size_t count) {
  if (items.size() > 2 * count)
    items.erase(items.begin() + static_cast<ptrdiff_t>(count),
                items.end() - static_cast<ptrdiff_t>(count));
}

std::span<const size_t> between(const Indices& sorted, size_t start, size_t stop) {
  return {std::ranges::upper_bound(sorted, start), std::ranges::upper_bound(sorted, stop)};
}

class Timers {
 public:
  explicit Timers(const Reading& reading)
      : reading_(reading), calls_(reading.trace.calls), busy_until_(calls_.size() + 1) {
    std::set<size_t> read_events;
    for (size_t i = 0; i < calls_.size(); ++i) {
      const Call& call = calls_[i];
      const bool is_mark = call.kind == CallKind::ReadClock || call.kind == CallKind::RecordEvent;
      busy_until_[i + 1] = std::max(busy_until_[i], is_mark ? 0 : call.end);
      if (call.kind == CallKind::ReadClock && call.bytes <= kCoarsestClockNanoseconds)
        clock_marks_.push_back(i);
      if (call.kind == CallKind::ReadEvents && call.error == 0)
        read_events.insert({call.source, call.target});
    }
    event_marks_.assign(read_events.begin(), read_events.end());
  }

  std::vector<Timing> of(Section section) const {
    std::vector<Timing> timings;
    for (const Indices* marks : {&clock_marks_, &event_marks_}) {
      Gaps gaps = gaps_of(*marks);
      add_sums(section, gaps, timings);
      keep_ends(gaps, kGapsAtEachEnd);
      for (size_t a = 0; a < gaps.size(); ++a) {
        for (size_t b = a + 1; b < gaps.size(); ++b) add_pairs(section, gaps[a], gaps[b], timings);
      }
    }
    add_unread(section, timings);
    add_statistics(timings);
    mark_single_calls(timings);
    for (Timing& timing : timings)
      timing.overfull = section == kCompute && timing.count > reading_.repetitions;
    std::ranges::stable_sort(timings, {}, [](const Timing& timing) {
      return std::pair(timing.flaws(), timing.seconds);
    });
    return timings;
  }

  std::vector<Timing> empty() const {
    std::vector<Timing> timings;
    for (const Indices* marks : {&clock_marks_, &event_marks_}) {
      for (const Indices& gap : gaps_of(*marks)) {
        for (size_t i = 1; i < gap.size(); ++i)
          timings.push_back(measure(kCompute, gap[i - 1], gap[i]));
      }
    }
    return timings;
  }

 private:
  Gaps gaps_of(const Indices& marks) const {
    Gaps gaps;
    for (const size_t mark : marks) {
      const auto lies_between = [&](const Indices& own) {
        return !between(own, gaps.back().back(), mark).empty();
      };
      if (gaps.empty() || std::ranges::any_of(reading_.calls, lies_between)) gaps.emplace_back();
      gaps.back().push_back(mark);
    }
    for (Indices& gap : gaps) keep_ends(gap, kMarksAtEachEnd);
    return gaps;
  }

  double resolution_of(size_t mark) const {
    return calls_[mark].kind == CallKind::ReadClock ? static_cast<double>(calls_[mark].bytes) * 1e-9
                                                    : 0;
  }

  std::optional<size_t> foreign_call_in(Section section, size_t start, size_t stop) const {
    for (const Section other : kSections) {
      const auto others = between(reading_.calls[other], start, stop);
      // A warm-up may share a transfer's timer; the repetitions may not.
      const size_t least =
          other == kCompute ? std::clamp<size_t>(reading_.repetitions, 1,
                                                 std::max<size_t>(reading_.calls[other].size(), 1))
                            : 1;
      if (other != section && others.size() >= least) return others.front();
    }
    return std::nullopt;
  }

  Timing measure(Section section, size_t start, size_t stop) const {
    const double from = calls_[start].start;
    const double to = calls_[stop].start;
    const auto own = between(reading_.calls[section], start, stop);
    Timing timing{to - from,
                  std::max({reading_.run.measurement ? kLeastMeasuredSlack : kLeastSlack,
                            resolution_of(start), resolution_of(stop)}),
                  start,
                  stop,
                  from,
                  to,
                  own.size(),
                  own.empty() ? 0 : own.front()};
    for (const size_t index : own) {
      timing.bytes += calls_[index].bytes;
      if (calls_[index].end > to + kNoTime) timing.stopped_early = calls_[index].end - to;
    }
    for (const trace::HostFault& fault : reading_.trace.host_faults) {
      if (fault.kind != trace::HostFault::EarlyClock || fault.calls_before != stop) continue;
      timing.lacks_wait = std::ranges::any_of(
          own, [&](size_t index) { return calls_[index].stack == fault.other_stack; });
    }
    if (section == kCompute && busy_until_[start] > from + kNoTime)
      timing.started_early = busy_until_[start] - from;
    // A download waits for the launches, so a timer that starts before they end includes them.
    const auto launched = between(reading_.calls[kCompute], 0, start);
    if (section == kDownload && !launched.empty() && calls_[launched.back()].end > from + kNoTime)
      timing.started_early = calls_[launched.back()].end - from;
    timing.foreign_call = foreign_call_in(section, start, stop);
    return timing;
  }

  void add_pairs(Section section, const Indices& starts, const Indices& stops,
                 std::vector<Timing>& timings) const {
    if (between(reading_.calls[section], starts.back(), stops.front()).empty()) return;
    for (const size_t start : starts) {
      for (const size_t stop : stops) timings.push_back(measure(section, start, stop));
    }
  }

  /// If each call has its own timer, adds the sums of those timers, with and without the first few.
  void add_sums(Section section, const Gaps& gaps, std::vector<Timing>& timings) const {
    for (const bool wait_for_work : {false, true}) {
      std::vector<Timing> pieces;
      for (size_t i = 1; i < gaps.size(); ++i) {
        Timing piece = measure(section, gaps[i - 1].back(), gaps[i].front());
        for (size_t next = 1; wait_for_work && piece.stopped_early > 0 && next < gaps[i].size();
             ++next)
          piece = measure(section, piece.start, gaps[i][next]);
        if (piece.count > 0) pieces.push_back(piece);
      }
      if (pieces.size() < 2) continue;
      Timing sum = pieces.back();
      for (size_t i = pieces.size() - 1; i-- > 0;) {
        sum = joined(pieces[i], sum);
        if (i < kGapsAtEachEnd || sum.count == reading_.repetitions) timings.push_back(sum);
      }
    }
  }

  /// A program may print the mean or median of several trials, so any time between the shortest and
  /// the longest is accepted. Trials are timers that start and stop at the same two lines.
  void add_statistics(std::vector<Timing>& timings) const {
    std::map<std::tuple<int, int, uint64_t, uint64_t, int>, std::vector<Timing>> trials;
    for (const Timing& timing : timings)
      trials[{calls_[timing.start].stack, calls_[timing.stop].stack, timing.count, timing.bytes,
              timing.flaws()}]
          .push_back(timing);
    for (const auto& [lines, alike] : trials) {
      const auto [shortest, longest] = std::ranges::minmax(alike, {}, &Timing::seconds);
      const double spread = (longest.seconds - shortest.seconds) / 2;
      if (shortest.first_call == longest.first_call || spread <= shortest.slack) continue;
      Timing& range = timings.emplace_back(shortest);
      range.seconds += spread;
      range.slack += spread;
    }
  }

  void mark_single_calls(std::vector<Timing>& timings) const {
    std::set<size_t> timed_alone;
    for (const Timing& timing : timings) {
      if (timing.count == 1) timed_alone.insert(timing.first_call);
    }
    // One or two calls that are timed alone are only warm-ups that lie between other timers.
    const bool each_is_timed =
        timed_alone.size() >= std::clamp<size_t>(reading_.repetitions, 3, kGapsAtEachEnd) - 1;
    for (Timing& timing : timings) timing.one_of_many = each_is_timed;
  }

  static Timing joined(const Timing& earlier, const Timing& later) {
    Timing sum = earlier.flaws() >= later.flaws() ? earlier : later;
    sum.seconds = earlier.seconds + later.seconds;
    sum.slack = earlier.slack + later.slack;
    sum.from = earlier.from;
    sum.to = later.to;
    sum.count = earlier.count + later.count;
    sum.first_call = earlier.first_call;
    sum.bytes = earlier.bytes + later.bytes;
    return sum;
  }

  void add_unread(Section section, std::vector<Timing>& timings) const {
    std::set<std::pair<size_t, size_t>> unread;
    for (const Call& call : calls_) {
      if (call.kind != CallKind::ReadEvents || call.source >= call.target) continue;
      if (call.refusal == trace::Refusal::NotReady) unread.emplace(call.source, call.target);
      if (call.error == 0) unread.erase({call.source, call.target});
    }
    for (const auto& [start, stop] : unread) {
      Timing timing = measure(section, start, stop);
      timing.never_read = true;
      if (timing.count > 0) timings.push_back(timing);
    }
  }

  const Reading& reading_;
  const std::vector<Call>& calls_;
  /// Entry i is the time at which the device has finished all calls before call i.
  std::vector<double> busy_until_;
  Indices clock_marks_;
  Indices event_marks_;
};

}  // namespace

std::vector<Timing> timings_of(const Reading& reading, Section section) {
  return Timers(reading).of(section);
}

std::vector<Timing> empty_timings(const Reading& reading) { return Timers(reading).empty(); }

}  // namespace warpmark::benchmark
