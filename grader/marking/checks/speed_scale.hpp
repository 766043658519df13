#pragma once

#include "marking/checks/registry.hpp"

namespace warpmark::checks {

/// A SpeedScale turns a figure into one case's credits, by a check's `tiers` or `scale`.
class SpeedScale {
 public:
  /// The dimension of the limits says which figure they are for.
  enum Figure { Ratio, Time, Rate };

  SpeedScale(const Setup& setup, const spec::Arguments& arguments, double credits,
             bool is_on_a_card);

  Figure figure() const { return figure_; }
  models::Dimension dimension() const { return dimension_; }
  double credits_for(double figure) const;
  /// Says what the next better tier, or the full credits, would need.
  std::string next_goal(double figure) const;
  /// Returns "tier 2 of 3 from the top" or "60% of the scale".
  std::string place_of(double figure) const;
  std::string text_of(double figure) const;
  /// Names each two neighbouring limits that differ by less than this share.
  std::vector<std::string> limits_within(double share) const;

 private:
  struct Tier {
    double limit = 0;
    double credits = 0;
  };

  double limit_at(const spec::Node& node);
  void read_tiers(const spec::Node& node);
  void read_scale(const spec::Node& node);
  bool reaches(double figure, double limit) const {
    return figure_ == Rate ? figure >= limit : figure <= limit;
  }

  spec::Bindings bindings_;
  std::string yardstick_;
  double credits_;
  Figure figure_ = Ratio;
  models::Dimension dimension_;
  /// The best tier is first. A scale has one tier, and falls from there to `zero_`.
  std::vector<Tier> tiers_;
  std::optional<double> zero_;
  std::optional<spec::Expression> between_;
};

}  // namespace warpmark::checks
