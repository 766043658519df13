#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/gradebook/credits.hpp"
#include "marking/result/result.hpp"

namespace warpmark::gradebook {

/// What a marker can decide on.
struct Target {
  /// `Files`: that the files which were marked are the right ones, despite intake's doubts.
  /// The gradebook stores these numbers.
  enum Kind { Item = 0, Part = 1, Total = 2, Penalty = 3, Files = 4 };
  Kind kind = Item;
  /// For the total, the parts that it is the total of.
  std::string part;
  std::string item;

  /// "5/plot", "4", "total", "penalty" or "files"
  std::string name() const;
  /// Whether a decision on this one leaves nothing to decide on the other.
  bool covers(const Target& other) const;
  bool operator==(const Target&) const = default;
};

Target total_of(const result::Result& result);
/// Empty if the result has no such part or item, or is the total of other parts.
std::optional<Credits> most_of(const Target& target, const result::Result& result);
/// Takes an item's id by itself too, if only one part has it. Throws UsageError.
Target target_named(const std::string& name, const result::Result& result);

/// One entry of a log that only grows. The last entry on a target is the one in force.
struct Override {
  std::string hand_in;
  Target target;
  /// None withdraws the earlier entry.
  std::optional<Credits> credits;
  std::string who;
  std::string when;
  std::string why;
  /// What the marker was looking at.
  Credits out_of;
  std::string submission_hash;
};

/// Of one submission's log.
std::vector<Override> in_force(const std::vector<Override>& log);

/// Gives an item or a part of the result the marker's credits.
void apply(const Override& decision, result::Result& result);

constexpr const char* kOverrideOutdated = "override-outdated";
/// Says what the marker gave, and whether the work or its maximum has changed since.
std::string outdated_text(const Override& decision, const result::Result& result);
/// Sends an item or a part of the result back to review, with the earlier decision.
void reopen(const Override& decision, result::Result& result);

}  // namespace warpmark::gradebook
