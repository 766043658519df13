// Calls each function on clocks of its own, so that a fault in one leaves the others' results
// alone. A report is named after its call.
#include <algorithm>
#include <string>
#include <warpmark/harness.hpp>

#include "vector_clock.hpp"

namespace {

std::string text_of(const Clock& clock) {
  std::string text;
  for (const uint64_t entry : clock) text += (text.empty() ? "{" : ", ") + std::to_string(entry);
  return text + "}";
}

class Calls {
 public:
  Calls(int argc, char** argv)
      : harness_(argc, argv),
        processes_(harness_.argument("processes")),
        scale_(uint64_t{1} << harness_.argument("shift")) {}

  void make(size_t round) {
    const int self = static_cast<int>(round % processes_);
    const std::string own = ", " + std::to_string(self);

    Clock clock = random_clock();
    std::string name = "tick(" + text_of(clock) + own + ")";
    tick(clock, self);
    report(name, clock);

    clock = random_clock();
    Clock stamp = random_clock();
    // Nobody knows more of a process than it does itself.
    if (stamp[self] > clock[self]) std::swap(stamp[self], clock[self]);
    name = "receive(" + text_of(clock) + own + ", " + text_of(stamp) + ")";
    receive(clock, self, stamp);
    report(name, clock);

    const Clock a = random_clock();
    const Clock b = near(a, round);
    report("compare(" + text_of(a) + ", " + text_of(b) + ")",
           {static_cast<uint64_t>(compare(a, b))});
    if (const size_t most = harness_.argument("versions")) call_latest(a, round % (most + 1));
  }

 private:
  void call_latest(const Clock& origin, size_t count) {
    std::vector<Clock> versions;
    std::string name;
    while (versions.size() < count) {
      versions.push_back(near(origin, harness_.random()));
      name += (name.empty() ? "" : ", ") + text_of(versions.back());
    }
    std::vector<size_t> places = latest(versions);
    std::sort(places.begin(), places.end());
    report("latest({" + name + "})", {places.begin(), places.end()});
  }

  Clock random_clock() {
    Clock clock(processes_);
    for (uint64_t& entry : clock) {
      entry = harness_.between<uint64_t>(0, 6) * scale_;
      // A double would lose this bit.
      if (scale_ > 1) entry += harness_.random() % 2;
    }
    return clock;
  }

  /// By turns equal, later, earlier, both in single entries, and unrelated.
  Clock near(Clock clock, uint64_t turn) {
    if (turn % 5 == 4) return random_clock();
    if (turn % 5 % 2 == 1) clock[harness_.random() % processes_] += scale_ * (1 + turn % 3);
    uint64_t& entry = clock[harness_.random() % processes_];
    if (turn % 5 >= 2 && entry > 0) entry -= scale_;
    return clock;
  }

  void report(const std::string& name, const std::vector<uint64_t>& values) {
    if (std::find(names_.begin(), names_.end(), name) != names_.end()) return;
    names_.push_back(name);
    harness_.report(name, values.data(), values.size());
  }

  warpmark::Harness harness_;
  const size_t processes_;
  const uint64_t scale_;
  std::vector<std::string> names_;
};

}  // namespace

int main(int argc, char** argv) {
  Calls calls(argc, argv);
  for (size_t round = 0; round < 60; ++round) calls.make(round);
}
