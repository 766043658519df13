#include "marking/checks/paper/file_doubt.hpp"

#include <fmt/format.h>

#include "submission/names.hpp"

namespace warpmark::checks {

result::Finding several_candidates(const std::vector<fs::path>& rivals) {
  return {.code = "several-candidates",
          .message = fmt::format("Several files could be meant, and they differ: {}.",
                                 submission::some_of({rivals.begin(), rivals.end()})),
          .file = rivals.front(),
          .hint = "Leave only the one that is to be marked."};
}

void hold_for_doubt(result::Finding doubt, std::vector<result::Item> items, result::Part& marks) {
  for (result::Item& item : items) {
    item.status = result::Status::Review;
    item.score = 0;
    doubt.credits += item.max_score;
    doubt.items.push_back(item.id);
    marks.items.push_back(std::move(item));
  }
  marks.reviews.push_back(std::move(doubt));
}

}  // namespace warpmark::checks
