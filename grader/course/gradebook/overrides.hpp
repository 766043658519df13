#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/gradebook/credits.hpp"
#include "marking/result/result.hpp"

namespace warpmark::gradebook {

struct Target {
  /// `Files` confirms the marked files despite intake's doubts. The gradebook stores these numbers.
  enum Kind { Item = 0, Part = 1, Total = 2, Penalty = 3, Files = 4 };
  Kind kind = Item;
  /// A `Total` target lists the ids of all its parts here.
  std::string part;
  std::string item;

  std::string name() const;
  bool covers(const Target& other) const;
  bool operator==(const Target&) const = default;
};

Target total_of(const result::Result& result);
/// Returns the target's maximum, or nothing if the result has no such item, part or set of parts.
std::optional<Credits> most_of(const Target& target, const result::Result& result);
/// Also accepts a bare item id if only one part has it. Throws UsageError for an unknown name.
Target target_named(const std::string& name, const result::Result& result);

/// Overrides form an append-only log, in which the last entry on a target is in force.
struct Override {
  std::string hand_in;
  Target target;
  /// An entry without credits withdraws the earlier one.
  std::optional<Credits> credits;
  std::string who;
  std::string when;
  std::string why;
  /// The maximum and the hash record what the marker saw, so that a later change is noticed.
  Credits out_of;
  std::string submission_hash;
  /// The recipe says how the credits were made up from a rubric. It is empty if they were typed.
  std::string recipe;
  int64_t serial = 0;
};

std::vector<Override> in_force(const std::vector<Override>& log);

void apply(const Override& decision, result::Result& result);

constexpr const char* kOverrideOutdated = "override-outdated";
std::string outdated_text(const Override& decision, const result::Result& result);
void reopen(const Override& decision, result::Result& result);

}  // namespace warpmark::gradebook
