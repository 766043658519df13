#include "submission/answers/answers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "submission/answers/choices.hpp"
#include "submission/answers/lists.hpp"
#include "submission/answers/results.hpp"
#include "submission/answers/shapes.hpp"
#include "submission/grammar/clauses.hpp"
#include "submission/grammar/vocabulary.hpp"
#include "targets.hpp"

namespace warpmark::fuzz {
namespace {

using namespace submission;

std::string in_capitals(std::string text) {
  for (char& c : text) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return text;
}

/// Whether a rival that is put behind the text stays in force: a "not" may reach over an "or".
bool can_be_hedged(const std::string& text) {
  const Tokens tokens = read_tokens(text + " .");
  return !has_sense(tokens, Sense::Not) && !has_sense(tokens, Sense::No) && !tokens.empty() &&
         tokens.back().is(".");
}

std::optional<double> plain_result(const std::string& text, const Wanted& wanted) {
  const TypedResult typed = read_result(text, wanted);
  for (const auto* amounts : {&typed.readings, &typed.others}) {
    for (const Amount& amount : *amounts) {
      expect(std::isfinite(amount.number), "each value is finite");
      expect(!amount.unit || std::isnormal(amount.unit->scale), "a unit has a size");
    }
  }
  if (typed.readings.empty() || !typed.doubt.empty()) return std::nullopt;
  return typed.readings.front().number;
}

bool is_result(const std::string& text, Wanted wanted) {
  const auto number = plain_result(text, wanted);
  expect(plain_result(in_capitals(text), wanted) == number, "letter case changes nothing");
  if (!number) return false;
  const std::string shown = fmt::format("{:e}", *number);
  expect(
      plain_result(shown, wanted) == std::strtod(shown.c_str(), nullptr) || !std::isnormal(*number),
      "a result that is shown is read back");
  expect(!plain_result("not " + shown, wanted), "a denial is no result");
  // Digits that are nearly the rival's may state the same value in another unit.
  const bool is_alike =
      std::abs(std::remainder(std::log10(std::abs(*number) / 987654321), 1)) < 0.03;
  if (can_be_hedged(text) && !is_alike) {
    const auto hedged = plain_result(text + " . or 987654321", wanted);
    expect(!hedged || *hedged == 987654321 || text.find("987654321") != std::string::npos,
           "a result with a rival does not count");
  }
  wanted.convention = kCounting;
  expect(text.find_first_of(".,") != std::string::npos || text != in_capitals(text) ||
             std::ranges::any_of(text, [](char c) { return c < 0; }) ||
             plain_result(text, wanted) == number,
         "the file's convention bears on points and commas only");
  return true;
}

bool is_choice(const std::string& text, bool several) {
  static const std::vector<Option> options{{"a", "Shared memory"},
                                           {"b", "y did not happen before x"},
                                           {"crash", "`tile[32][33]`"},
                                           {"zebra", "Zebra"}};
  const TypedChoice choice = read_choice(text, options, several);
  if (!choice.doubt.empty()) return false;
  expect(several || choice.ticked.size() == 1, "one option is chosen where one is asked for");
  expect(choice.ticked.empty() || *choice.ticked.rbegin() < options.size(), "it is an option");
  if (!choice.ticked.empty() && !choice.ticked.contains(3) && can_be_hedged(text))
    expect(!read_choice(text + " . or zebra", options, several).doubt.empty(),
           "a rival is a doubt");
  return true;
}

bool is_list(const std::string& text, const WantedList& wanted) {
  const std::vector<TypedList> readings = read_list(text, wanted);
  for (const TypedList& list : readings) {
    expect(list.entries().size() <= 18 * text.size(), "entries do not come from nothing");
    expect(!list.hedged || !list.doubt.empty(), "a hedge has its reason");
  }
  for (const TypedList& list : read_list(text + "\n\n1 or 0", wanted))
    expect(list.hedged || !can_be_hedged(text), "a list with an alternative is a hedge");
  return !readings.empty();
}

bool is_shape(const std::string& text) {
  const auto shape = read_shape(text);
  if (!shape) return false;
  expect(read_shape(fmt::format("{} x {}", shape->first, shape->second)) == shape,
         "a shape that is shown is read back");
  expect(
      !can_be_hedged(text) || *shape == std::pair(977, 13) || !read_shape(text + " . or 977 x 13"),
      "a shape with a rival does not count");
  return true;
}

}  // namespace

/// A whole answers file, whose every value is read as each kind of answer.
bool answers(std::string_view input) {
  static const Form form{{"1a", "1b.time", "1b.lane", "2a", "2b"}, {"2a", "2b"}};
  bool understood = false;
  for (const auto& [path, answer] : read_answers(input, form).values) {
    const std::string& text = answer.text;
    understood |= is_result(text, {.unit = *models::parse_unit("ms")});
    understood |= is_result(text, {.unit = *models::parse_unit("%")});
    understood |= is_result(text, {.is_count = true, .field = "lane"});
    understood |= is_choice(text, path != "1a");
    understood |= is_list(text, {.unit = *models::parse_unit("ms"), .labels = {"step 1", "b"}});
    understood |= is_list(text, {.is_binary = true, .is_set = true});
    understood |= is_shape(text);
  }
  return understood;
}

}  // namespace warpmark::fuzz
