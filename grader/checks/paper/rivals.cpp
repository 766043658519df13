#include "checks/paper/rivals.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace warpmark::checks {

void hold_for_rivals(const std::vector<fs::path>& rivals, std::vector<result::Item> items,
                     result::Part& marks) {
  result::Finding finding{
      .code = "several-candidates",
      .message = fmt::format("Several files could be meant, and they differ: {}.",
                             join({rivals.begin(), rivals.end()}, ", ")),
      .file = rivals.front(),
      .hint = "Leave only the one that is to be marked."};
  for (result::Item& item : items) {
    item.status = result::Status::Review;
    item.score = 0;
    finding.credits += item.max_score;
    finding.items.push_back(item.id);
    marks.items.push_back(std::move(item));
  }
  marks.reviews.push_back(std::move(finding));
}

}  // namespace warpmark::checks
