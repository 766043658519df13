#pragma once

#include <span>
#include <vector>

#include "submission/grammar/figures.hpp"

namespace warpmark::submission {

/// How the figures of an answer lead to one another, and so to its result.
class Working {
 public:
  Working(std::vector<Figure> figures, const Wanted& wanted)
      : figures_(std::move(figures)), wanted_(wanted) {}

  const std::vector<Figure>& figures() const { return figures_; }
  const Wanted& wanted() const { return wanted_; }
  std::span<const Figure> after(const Figure& figure) const {
    return {&figure + 1, figures_.data() + figures_.size()};
  }

  /// The figures that have a value, are not denied and lead no further, the likeliest result first.
  std::vector<const Figure*> ends() const;
  /// Whether an "=", a conclusion or a later calculation goes on from it.
  bool leads_on(const Figure& figure) const;
  bool is_operand(const Figure& figure) const;
  /// The figure behind its "=", if there is one.
  const Figure* equated_with(const Figure& figure) const;
  /// The figures that it is the sum or the product of, if each says in its own words what it is.
  std::vector<const Figure*> parts_of(const Figure& whole) const;

 private:
  std::vector<bool> demerits(const Figure& figure) const;

  const std::vector<Figure> figures_;
  const Wanted& wanted_;
};

}  // namespace warpmark::submission
