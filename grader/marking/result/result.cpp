#include "marking/result/result.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace warpmark::result {
namespace {

/// The sum is rounded to millionths, so that ten times 0.1 is exactly 1.
template <class Items, class Value>
double total(const Items& items, Value value) {
  double sum = 0;
  for (const auto& item : items) sum += std::invoke(value, item);
  return std::round(sum * 1e6) / 1e6;
}

double credits_left(const Part& part, bool after_undecided) {
  const std::array losses{total(part.findings, &Finding::credits),
                          after_undecided ? total(part.reviews, &Finding::credits) : 0,
                          after_undecided ? total(part.not_run, &Finding::credits) : 0,
                          -part.max_score};
  return std::max(0.0, -total(losses, std::identity{}));
}

}  // namespace

const char* name_of(Status status) {
  constexpr std::array kNames{"passed", "failed", "review", "not-run"};
  return kNames.at(static_cast<size_t>(status));
}

Status Part::status() const {
  if (!not_run.empty()) return Status::NotRun;
  if (!reviews.empty()) return Status::Review;
  return findings.empty() ? Status::Passed : Status::Failed;
}

double Part::score() const { return credits_left(*this, true); }

double Part::pending() const {
  return total(std::array{credits_left(*this, false), -score()}, std::identity{});
}

Status Result::status() const {
  Status worst = Status::Passed;
  for (const Part& part : parts) worst = std::max(worst, part.status());
  return worst;
}

double Result::score() const { return total(parts, &Part::score); }
double Result::max_score() const { return total(parts, &Part::max_score); }
double Result::pending() const { return total(parts, &Part::pending); }

Status RunResult::status() const {
  if (!not_run.empty()) return Status::NotRun;
  return findings.empty() ? Status::Passed : Status::Failed;
}

}  // namespace warpmark::result
