#pragma once

#include "service/site/marking/work.hpp"

namespace warpmark::site {

/// A Group is the open cases of one question that deserve the same decision.
struct Group {
  std::string likeness;
  int64_t size = 0;
  int64_t lot = 0;
  std::string unit;

  /// Large groups come first. A cursor stands for a place in that order, even when its group is
  /// gone.
  std::string cursor() const;
};

std::vector<Group> groups_of(const Visit& visit, const std::string& question);
std::vector<std::string> markers_of(const Visit& visit, const std::string& question);
std::vector<std::string> open_questions_of(const Visit& visit);
std::string claim_on(const Visit& visit, const std::string& question, const Group& group);

/// Returns the address of the marker's next answer: of their own share if they have one, and not on
/// another marker's screen if there is a choice. It leads to the list when nothing is open.
std::string next_address(const Visit& visit, const std::string& question, const std::string& cursor,
                         bool goes_back = false);

}  // namespace warpmark::site
