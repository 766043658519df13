#include "marking/checks/speed_scale.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warpmark::checks {

SpeedScale::SpeedScale(const Setup& setup, const spec::Arguments& arguments, double credits,
                       bool is_on_a_card)
    : bindings_(spec::with_arguments(setup.assignment.bindings, arguments)),
      yardstick_(setup.node.text_or("against", "the reference")),
      credits_(credits) {
  const spec::Node& limits =
      is_on_a_card && setup.node.find("on_a_card") ? setup.node["on_a_card"] : setup.node;
  const spec::Node* tiers = limits.find("tiers");
  const spec::Node* scale = limits.find("scale");
  if ((tiers != nullptr) == (scale != nullptr)) limits.fail("give either `tiers` or a `scale`.");
  if (tiers && tiers->items().empty()) tiers->fail("list at least one tier.");
  const spec::Node first = tiers ? tiers->items().front()["limit"] : (*scale)["full"];
  dimension_ = spec::Expression(first).evaluate(bindings_).dimension;
  figure_ = dimension_ == models::kNumber ? Ratio : dimension_ == models::kTime ? Time : Rate;
  if (figure_ == Rate && dimension_.second != -1)
    first.fail(
        "write a ratio to the reference's time such as 1.2, a time, or a rate such as 100 GB/s.");
  tiers ? read_tiers(*tiers) : read_scale(*scale);
}

double SpeedScale::limit_at(const spec::Node& node) {
  const double limit = spec::Expression(node).evaluate_as(dimension_, bindings_);
  if (!(limit > 0) || std::isinf(limit)) node.fail("write a limit above 0.");
  return limit;
}

void SpeedScale::read_tiers(const spec::Node& node) {
  for (const spec::Node& tier : node.items())
    tiers_.push_back({limit_at(tier["limit"]), tier["credits"].number()});
  std::ranges::sort(tiers_, std::greater(), &Tier::credits);
  for (size_t i = 1; i < tiers_.size(); ++i) {
    if (reaches(tiers_[i].limit, tiers_[i - 1].limit))
      node.fail("a tier with more credits must ask for more speed. Check the limits.");
  }
  if (std::abs(tiers_.front().credits - credits_) > 1e-6) {
    node.fail(
        fmt::format("the best tier has {:g} credits, but the check has {:g} for each of its cases. "
                    "Make them agree.",
                    tiers_.front().credits, credits_));
  }
}

void SpeedScale::read_scale(const spec::Node& node) {
  tiers_.push_back({limit_at(node["full"]), credits_});
  zero_ = limit_at(node["zero"]);
  if (reaches(*zero_, tiers_.front().limit))
    node["zero"].fail("`zero` must be slower than `full`. Swap them.");
  if (const spec::Node* between = node.find("between")) between_.emplace(*between);
  credits_for((*zero_ + tiers_.front().limit) / 2);  // This reports mistakes at load time.
}

double SpeedScale::credits_for(double figure) const {
  for (const Tier& tier : tiers_) {
    if (reaches(figure, tier.limit)) return tier.credits;
  }
  if (!zero_ || !reaches(figure, *zero_)) return 0;
  double credits = credits_ * (*zero_ - figure) / (*zero_ - tiers_.front().limit);
  if (between_) {
    spec::Bindings known = bindings_;
    known["figure"] = models::Quantity{figure, dimension_};
    credits = between_->evaluate_as(models::kNumber, known);
  }
  return std::clamp(std::round(credits * 100) / 100, 0.0, credits_);
}

std::string SpeedScale::text_of(double figure) const {
  if (figure_ == Ratio)
    return fmt::format("{} times {}'s time", models::format_number(figure, 3), yardstick_);
  return models::to_string({figure, dimension_}, 3);
}

std::vector<std::string> SpeedScale::limits_within(double share) const {
  std::vector<double> limits;
  std::ranges::transform(tiers_, std::back_inserter(limits), &Tier::limit);
  if (zero_) limits.push_back(*zero_);
  std::vector<std::string> pairs;
  for (size_t i = 1; i < limits.size(); ++i) {
    const auto [low, high] = std::minmax(limits[i - 1], limits[i]);
    if (high < (1 + share) * low)
      pairs.push_back(text_of(limits[i - 1]) + " and " + text_of(limits[i]));
  }
  return pairs;
}

std::string SpeedScale::next_goal(double figure) const {
  const auto reached =
      std::ranges::find_if(tiers_, [&](const Tier& tier) { return reaches(figure, tier.limit); });
  const Tier& goal = reached == tiers_.begin() ? *reached : *(reached - 1);
  return fmt::format("at {} {}, for {:g} credit{}", figure_ == Rate ? "least" : "most",
                     text_of(goal.limit), goal.credits, goal.credits == 1 ? "" : "s");
}

std::string SpeedScale::place_of(double figure) const {
  if (zero_)
    return fmt::format("{:.0f}% of the scale",
                       credits_ > 0 ? 100 * credits_for(figure) / credits_ : 0);
  const auto reached =
      std::ranges::find_if(tiers_, [&](const Tier& tier) { return reaches(figure, tier.limit); });
  if (reached == tiers_.end()) return "below every tier";
  return reached == tiers_.begin() ? "top tier"
                                   : fmt::format("tier {} of {} from the top",
                                                 reached - tiers_.begin() + 1, tiers_.size());
}

}  // namespace warpmark::checks
