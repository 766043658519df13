#pragma once

#include <optional>
#include <string>
#include <vector>

#include "marking/spec/expression.hpp"
#include "models/units.hpp"

namespace warpmark::spec {

struct NamedUnit : models::Unit {
  std::string name;
  /// "13.981 ms"
  std::string show(double base_value, int digits = 5) const;
};

struct Question {
  enum Kind { Quantity, Choice, Sequence, Table };
  /// A value that is right too, or with `to`, a range of them.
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
  /// A count is asked for.
  bool whole = false;
  /// Of a choice: the option's number, from 1, or a list of them.
  Expression key;
  std::vector<Alternative> also;
  /// The key rounded up to any multiple of the step, up to the most, is right too.
  double round_up_step = 0;
  double round_up_most = 0;
  std::string hint;
  Kind kind = Quantity;
  /// Neither the tolerance nor rounding applies.
  bool exact = false;

  std::vector<Option> options;
  /// Any number of options may be ticked.
  bool several = false;

  /// The sequence is a set.
  bool any_order = false;
  /// Unless 0, entries are labels of so many bits.
  int binary = 0;
  /// The names of a table's rows or a sequence's entries, and of a table's columns.
  std::vector<std::string> rows;
  std::vector<std::string> columns;
  /// What a row or an entry is, given the student's own before it: `previous`, `above` and `row`.
  std::optional<Expression> next_row;
  /// The entries of a sequence or a row, and the rows, as far as students are told; else 0.
  size_t length = 0;
  size_t height = 0;

  /// The key depends on the variant.
  bool varies = false;
  /// The key names earlier answers and nothing else.
  bool is_relation = false;
  /// There is no key, as in what students get; but there may be a relation to earlier answers.
  bool withheld = false;
  std::optional<Expression> follows;

  /// A value of the key's kind, as a student would type it.
  std::string show(const models::Value& value, int digits = 5) const;
  /// Throws a ModelError unless the value could be this question's key.
  void expect_fit(const models::Value& value) const;
};

/// The places of the options that the value of a choice stands for, from 0 and in order.
std::vector<size_t> options_in(const models::Value& value, const Question& choice);
/// Gives `previous`, `above` and `row` their meaning for the `next_row` of a row after the first.
void bind_rows_above(const models::List& list, size_t row, Bindings& bindings);

}  // namespace warpmark::spec
