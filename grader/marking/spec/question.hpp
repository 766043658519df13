#pragma once

#include <optional>
#include <string>
#include <vector>

#include "marking/spec/expression.hpp"
#include "models/units.hpp"

namespace warpmark::spec {

struct NamedUnit : models::Unit {
  std::string name;
  /// Formats a value that is given in base units, as in "13.981 ms".
  std::string show(double base_value, int digits = 5) const;
};

struct Question {
  enum Kind { Quantity, Choice, Sequence, Table };
  /// An alternative is another right value, or a range of them if `to` is set.
  struct Alternative {
    Expression from;
    std::optional<Expression> to;
  };
  struct Option {
    std::string label;
    std::string text;
  };
  std::string id;
  std::string title;
  double credits = 0;
  NamedUnit unit;
  /// The answer is a count, so "40,000" is not read as a fraction.
  bool whole = false;
  /// A choice's key gives the option's number, counted from 1, or a list of such numbers.
  Expression key;
  std::vector<Alternative> also;
  /// The key is also right when rounded up to any multiple of the step, up to `round_up_most`.
  double round_up_step = 0;
  double round_up_most = 0;
  std::string hint;
  Kind kind = Quantity;
  bool exact = false;

  std::vector<Option> options;
  bool several = false;

  bool any_order = false;
  /// If this is not 0, the entries are binary labels with this many bits.
  int binary = 0;
  /// `rows` also names the entries of a sequence.
  std::vector<std::string> rows;
  std::vector<std::string> columns;
  /// This expression computes a row or entry from the student's own earlier ones.
  std::optional<Expression> next_row;
  /// Students are told these counts of entries per row and of rows; 0 means that they are not.
  size_t length = 0;
  size_t height = 0;

  bool varies = false;
  /// The key is a relation if it uses earlier answers and no other name.
  bool is_relation = false;
  /// A release withholds the key, but `follows` may still relate the answer to earlier ones.
  bool withheld = false;
  std::optional<Expression> follows;

  std::string show(const models::Value& value, int digits = 5) const;
  void expect_fit(const models::Value& value) const;
};

/// Returns the sorted, zero-based indices of the options that a choice's value selects.
std::vector<size_t> options_in(const models::Value& value, const Question& choice);
/// Binds `previous`, `above` and `row` for evaluating `next_row`. `row` must be at least 1.
void bind_rows_above(const models::List& list, size_t row, Bindings& bindings);

}  // namespace warpmark::spec
