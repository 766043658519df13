#pragma once

#include <span>
#include <vector>

#include "submission/grammar/figures.hpp"

namespace warpmark::submission {

/// Working traces how the figures of an answer lead to one another and to the result.
class Working {
 public:
  Working(std::vector<Figure> figures, const Wanted& wanted)
      : figures_(std::move(figures)), wanted_(wanted) {}

  const std::vector<Figure>& figures() const { return figures_; }
  const Wanted& wanted() const { return wanted_; }
  std::span<const Figure> after(const Figure& figure) const {
    return {&figure + 1, figures_.data() + figures_.size()};
  }

  /// Returns the finite, undenied figures that lead no further, likeliest result first.
  std::vector<const Figure*> ends() const;
  /// A figure leads on if an "=", a conclusion or a later calculation continues from it.
  bool leads_on(const Figure& figure) const;
  bool is_operand(const Figure& figure) const;
  /// Returns the figure after this one's "=", or null.
  const Figure* equated_with(const Figure& figure) const;
  /// Returns the separately described figures whose sum or product is `whole`, or nothing.
  std::vector<const Figure*> parts_of(const Figure& whole) const;

 private:
  std::vector<bool> demerits(const Figure& figure) const;

  const std::vector<Figure> figures_;
  const Wanted& wanted_;
};

}  // namespace warpmark::submission
