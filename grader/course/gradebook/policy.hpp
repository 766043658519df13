#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/gradebook/credits.hpp"
#include "course/gradebook/times.hpp"
#include "course/intake/handles.hpp"

namespace warpmark::gradebook {

/// What the course makes of a raw mark. Without a file: no deadline, and marks in hundredths.
struct Policy {
  /// Credits, or a share.
  struct Amount {
    int64_t millionths = 0;
    bool is_share = false;
  };

  struct Personal {
    /// An id, a login, an address or a name.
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
  /// For each `per` that has begun, or once.
  Amount penalty;
  std::optional<Duration> per;
  std::optional<Amount> most;
  /// Shares are of the student's own raw mark, not of the maximum.
  bool of_mark = false;
  /// Later than this, nothing is left.
  std::optional<Duration> cutoff;
  /// Personal deadlines, and times of submission that replace the platform's.
  PersonalTimes extensions;
  PersonalTimes submitted;
  Credits round_to{Credits::kOne / 100};

  /// Throws UsageError, which names `file` and the line.
  static Policy parse(const std::string& text, const fs::path& file);
};

struct Lateness {
  std::optional<Instant> submitted;
  /// After the student's own deadline; 0 within the grace.
  int64_t seconds = 0;
  /// How often the penalty is due.
  int64_t periods = 0;
  bool past_cutoff = false;
  /// The penalty depends on a time that is unclear or unknown: that of submission, or else the
  /// student's own deadline.
  bool undecided = false;
};

Lateness lateness_of(const Policy& policy, const intake::HandIn& hand_in);

/// What the policy's `submitted` says.
std::optional<Instant> time_in_policy(const Policy& policy, const intake::HandIn& hand_in);

/// The due date that most have in Moodle's worksheet, if the policy's is nobody's there; else
/// empty.
std::string rival_due_date(const Policy& policy, const intake::HandIn& hand_in);

struct FinalMark {
  Credits penalty;
  Credits score;
};

/// The only place where a mark is rounded: half up, and never above `most`. `set_penalty` is a
/// marker's, and replaces the policy's.
FinalMark final_mark(const Policy& policy, const Lateness& lateness, Credits raw, Credits most,
                     std::optional<Credits> set_penalty = std::nullopt);

}  // namespace warpmark::gradebook
