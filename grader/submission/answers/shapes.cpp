#include "submission/answers/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

#include "submission/answers/numerals.hpp"
#include "submission/grammar/occurrences.hpp"
#include "submission/grammar/vocabulary.hpp"

namespace warpmark::submission {
namespace {

using Sides = std::vector<double>;

bool names_width(const Token& word) { return word.is("x|width|wide|columns|breite|breit"); }
bool names_height(const Token& word) { return word.is("y|height|high|tall|rows|row|hohe|hoch"); }

class ShapeParser {
 public:
  ShapeParser(const Tokens& tokens, size_t first) : tokens_(tokens), at_(first), end_(first) {}

  size_t read(Sides& sides) {
    bool is_turned = false;
    while (sides.size() < 4) {
      const bool is_height = take_name();
      if (peek().kind != Token::Number) break;
      sides.push_back(value_of_numeral(tokens_[at_++].text, kCounting));
      end_ = at_;
      const bool is_called_high = take_caption();
      if (sides.size() == 1) is_turned = is_height || is_called_high;
      if (peek().is("x|*|by|,|;|and|mal|\n") && !is_name_ahead()) ++at_;
      while (peek().is("-|\n")) ++at_;
    }
    if (is_turned && sides.size() == 1) sides.push_back(1);
    if (is_turned) std::swap(sides[0], sides[1]);
    return end_;
  }

 private:
  const Token& peek(size_t ahead = 0) const { return token_at(tokens_, at_ + ahead); }

  bool is_name_ahead() const { return peek().is("x") && peek(1).is("=|:"); }

  /// Consumes "blockDim.y =" or "height", and returns whether it names the height.
  bool take_name() {
    const size_t skip = peek(1).is(".") && peek(2).is("x|y|z") ? 2 : 0;
    const Token& name = peek(skip);
    if (!names_width(name) && !names_height(name) && !name.is("z")) return false;
    at_ += skip + 1;
    if (peek().is("=|:")) ++at_;
    return names_height(name);
  }

  /// Consumes "threads wide", "in y" or "(width)", and returns whether it names the height.
  bool take_caption() {
    size_t ahead = peek().is("threads|thread") ? 1 : 0;
    const bool is_marked = peek(ahead).is("in|(");
    ahead += is_marked;
    const Token& name = peek(ahead);
    if ((!names_width(name) && !names_height(name)) || peek(ahead + 1).is("=|:") ||
        (!is_marked && (name.is("x|y") || peek(ahead + 1).kind == Token::Number)))
      return false;
    if (ahead > 0 && peek(ahead - 1).is("(")) {
      if (!peek(++ahead).is(")")) return false;
    }
    end_ = at_ += ahead + 1;
    return names_height(name);
  }

  const Tokens& tokens_;
  size_t at_;
  size_t end_;
};

struct Shape : Occurrence {
  Sides sides;
};

bool is_rival_shape(const Shape& other, const Shape& result) {
  if (other.is_denied || other.sides == result.sides) return false;
  if (other.is_offered || result.is_offered) return true;
  if (other.is_reason && (other.opener == Sense::Because || other.before.size() > 1)) return false;
  return other.sides.size() > 1 ||
         (result.sides.size() == 1 && (other.after.empty() || other.remark == 0));
}

std::optional<std::pair<int, int>> shape_in(const Tokens& tokens) {
  std::vector<Sides> found;
  const std::vector<Occurrence> occurrences = read_occurrences(tokens, [&](size_t first) {
    Sides sides;
    const size_t end = ShapeParser(tokens, first).read(sides);
    if (sides.size() == 3 && sides[2] == 1) sides.pop_back();
    if (end > first) found.push_back(std::move(sides));
    return end;
  });
  std::vector<Shape> shapes;
  for (size_t i = 0; i < occurrences.size(); ++i) shapes.push_back({occurrences[i], found[i]});
  const auto result = std::ranges::min_element(shapes, {}, [](const Shape& shape) {
    return std::tuple(shape.is_denied, shape.is_reason, shape.sides.size() == 1, shape.remark > 0);
  });
  if (result == shapes.end() || result->is_denied || result->is_reason || result->has_open_rival ||
      result->sides.size() > 2 || token_at(tokens, result->end).is("^|/|+") ||
      token_at(tokens, result->first - 1).is("^|/|+|>|<|than") ||
      std::ranges::any_of(shapes,
                          [&](const Shape& other) { return is_rival_shape(other, *result); }))
    return std::nullopt;
  const auto is_side = [](double side) { return side == std::round(side) && side < 1e9; };
  // A lone number is a width only if no further words qualify it.
  const bool is_told_more = result->sides.size() == 1 && !names_width(tokens[result->end - 1]) &&
                            content_words(result->after) > has_sense(result->after, Sense::Thing);
  if (is_told_more || !std::ranges::all_of(result->sides, is_side)) return std::nullopt;
  return std::pair(static_cast<int>(result->sides[0]),
                   result->sides.size() > 1 ? static_cast<int>(result->sides[1]) : 1);
}

}  // namespace

std::optional<std::pair<int, int>> read_shape(std::string_view text) {
  if (text.size() > kMostAnswerBytes) return std::nullopt;
  // A comma separates the sides of "128,8" and "1,512", but groups digits in "1,024 x 1".
  const Tokens parted = read_tokens(text, Digits::Parted);
  const bool has_groups = std::ranges::any_of(parted, [](const Token& token) {
    return token.kind == Token::Number && token.text.size() == 3 && token.text[0] == '0';
  });
  Tokens tokens = has_groups ? read_tokens(text) : parted;
  std::erase_if(tokens, [](const Token& token) { return token.is("dim3"); });
  return shape_in(tokens);
}

}  // namespace warpmark::submission
