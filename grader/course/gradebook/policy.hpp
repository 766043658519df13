#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/gradebook/credits.hpp"
#include "course/gradebook/times.hpp"
#include "course/intake/handles.hpp"
#include "marking/spec/node.hpp"

namespace warpmark::gradebook {

/// The policy turns a raw mark into a final one. The default has no deadline and rounds to 0.01.
struct Policy {
  struct Amount {
    int64_t millionths = 0;
    bool is_share = false;
  };

  struct Personal {
    std::string who;
    intake::Mention mention;
    Instant time = 0;
    int line = 0;
  };
  using PersonalTimes = std::vector<Personal>;

  fs::path file;
  Zone zone;
  std::optional<Instant> due;
  Duration grace;
  /// The penalty is charged for each started period `per`, or once if there is no period.
  Amount penalty;
  std::optional<Duration> per;
  std::optional<Amount> most;
  /// If this is set, shares refer to the student's raw mark instead of the maximum.
  bool of_mark = false;
  /// Work that is later than the cutoff scores zero.
  std::optional<Duration> cutoff;
  /// The times in `submitted` replace the platform's.
  PersonalTimes extensions;
  PersonalTimes submitted;
  Credits round_to{Credits::kOne / 100};

  bool has_price() const { return penalty.millionths > 0 || cutoff; }

  /// These two throw UsageError, which names the file and the line.
  static Policy of(const spec::Node& root);
  static Policy parse(const std::string& text, const fs::path& file);
};

/// These two read a value of a policy or a course file, and throw UsageError.
Zone zone_at(const spec::Node& name);
Instant instant_at(const spec::Node& node, const Zone& zone);

struct Lateness {
  std::optional<Instant> submitted;
  /// The seconds count from the student's own deadline, and are 0 within the grace period.
  int64_t seconds = 0;
  int64_t periods = 0;
  bool past_cutoff = false;
  /// The penalty is undecided if the time of submission or the student's deadline is unclear.
  bool undecided = false;
};

Lateness lateness_of(const Policy& policy, const intake::HandIn& hand_in);

/// The deadline includes the student's extension and late days.
std::optional<Instant> own_deadline(const Policy& policy, const intake::HandIn& hand_in);

std::optional<Instant> time_in_policy(const Policy& policy, const intake::HandIn& hand_in);

/// Returns the commonest due date in Moodle's worksheet if nobody there has the policy's, else "".
std::string rival_due_date(const Policy& policy, const intake::HandIn& hand_in);

struct FinalMark {
  Credits penalty;
  Credits score;
};

/// Only this function rounds marks: half up, never above `most`. `set_penalty` beats the policy.
FinalMark final_mark(const Policy& policy, const Lateness& lateness, Credits raw, Credits most,
                     std::optional<Credits> set_penalty = std::nullopt);

}  // namespace warpmark::gradebook
