#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "marking/spec/node.hpp"
#include "models/functions.hpp"

namespace warpmark::spec {

/// An answer is bound as "$1a.single", and "card.gpu.sms" is a figure of the machine "card".
using Bindings = std::map<std::string, models::Value>;

/// An expression has numbers with units, lists, names, + - * / ^, and calls into reference/models.
/// A comparison, `and` and `or` give 1 or 0.
class Expression {
 public:
  Expression() = default;
  /// Errors in parsing and in evaluation are reported at `place`.
  explicit Expression(const Node& place);
  Expression(Node place, const std::string& text);

  /// Appends the working of each operation to `steps`, for worked solutions.
  models::Value value(const Bindings& bindings, std::vector<std::string>* steps = nullptr) const;
  /// Returns nothing instead of failing, since a function may reject a student's values.
  std::optional<models::Value> value_if_any(const Bindings& bindings) const;
  models::Quantity evaluate(const Bindings& bindings,
                            std::vector<std::string>* steps = nullptr) const;
  /// Returns the value in base units, and fails if it has another dimension.
  double evaluate_as(models::Dimension dimension, const Bindings& bindings) const;

  const std::vector<std::string>& names() const { return names_; }
  bool uses(const std::string& name) const;
  const Node& place() const { return place_; }
  const std::string& text() const { return text_; }

  struct Term {
    enum Kind { Literal, Name, Call, Operator, List };
    Kind kind = Literal;
    models::Quantity literal;
    std::string name;
    std::vector<Term> arguments;
  };

 private:
  Node place_;
  std::string text_;
  Term root_;
  std::vector<std::string> names_;
};

}  // namespace warpmark::spec
