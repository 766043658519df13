#include "marking/pipeline/self_check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"

namespace warpmark::pipeline {
namespace {

using result::Finding;
using result::Status;

void strip_marks(result::Part& part) {
  const auto set_status = [&](const Finding& finding, Status status) {
    for (result::Item& item : part.items) {
      if (std::ranges::count(finding.items, item.id) > 0) item.status = status;
    }
  };
  std::erase_if(part.reviews, [&](const Finding& review) {
    const bool only_waits = review.code == "marked-later" || review.code == "for-a-marker";
    if (only_waits) set_status(review, Status::Passed);
    return only_waits;
  });
  std::erase_if(part.notes, [&](const Finding& note) {
    if (note.code != "inconsistent") return false;
    set_status(part.findings.emplace_back(note), Status::Failed);
    return true;
  });
  part.max_score = 0;
  for (result::Item& item : part.items) item.score = item.max_score = 0;
  for (auto* findings : {&part.findings, &part.reviews, &part.not_run, &part.notes}) {
    for (Finding& finding : *findings) finding.credits = 0;
  }
}

}  // namespace

void make_self_check(result::Result& result) {
  result.is_self_check = true;
  std::ranges::for_each(result.parts, strip_marks);
}

void expect_keys(const spec::Assignment& assignment) {
  if (assignment.is_self_check)
    throw UsageError(fmt::format(
        "{}: this is a release for students, without keys. Name the assignment it was made from.",
        assignment.folder.string()));
}

}  // namespace warpmark::pipeline
