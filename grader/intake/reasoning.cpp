#include "intake/reasoning.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace warpmark::intake {
namespace {

/// Whether the words from here on explain what stands before them.
bool starts_reason(std::string_view text) {
  const std::string word = lower(text.substr(0, text.find(' ')));
  if (is_one_of(word, "since|because|as|where|assuming|given|if|weil|da|denn|wobei")) return true;
  // "with n = 4096" does, but "with 4 GPUs = 768" is still working.
  const std::string_view name = text.substr(0, text.find('='));
  return is_one_of(word, "with|for|using|at|mit|bei|für") && name.size() < text.size() &&
         std::ranges::none_of(name, is_digit);
}

bool ends_clause(std::string_view before, std::string_view after) {
  return before.ends_with(',') || before.ends_with(';') || after.starts_with("->") ||
         after.starts_with("=>") || after.starts_with("→") || after.starts_with("⇒");
}

}  // namespace

std::optional<TypedValue> read_result(std::string_view text, const Notation& notation, bool whole,
                                      models::Dimension wanted) {
  constexpr size_t kMostClauses = 16;
  constexpr size_t kLongestReason = 80;
  const auto read = [&](size_t end) {
    std::string_view clause = trim(text.substr(0, end));
    if (clause.ends_with(',') || clause.ends_with(';')) clause.remove_suffix(1);
    return read_value(clause, notation, whole);
  };
  const auto is_bare = [](const auto& value) { return value && value->unit_text.empty(); };
  const auto fits = [&](const std::optional<TypedValue>& value) {
    return value && value->unit ? value->unit->dimension == wanted
                                : is_bare(value) && wanted == models::kNumber;
  };

  std::optional<TypedValue> last = read(text.size());
  std::optional<TypedValue> earlier;
  size_t clauses = 0;
  // A reason in brackets is dropped with them.
  const size_t end = trim(text).ends_with(')') ? text.rfind(" (") : text.size();
  for (size_t at = text.find(' '); at < end && clauses < kMostClauses;
       at = text.find(' ', at + 1)) {
    const std::string_view after = text.substr(at + 1, kLongestReason);
    const bool is_reason = starts_reason(after);
    if (!is_reason && !ends_clause(text.substr(0, at), after)) continue;
    ++clauses;
    std::optional<TypedValue> value = read(at);
    if (is_reason && (fits(value) || (is_bare(value) && !fits(last)))) return value;
    if (!fits(value)) continue;
    earlier = value;
    if (is_bare(last) && !fits(last)) {
      earlier->unit.reset();
      earlier->unit_text += text.substr(at);
    }
  }
  return fits(last) || !earlier ? last : earlier;
}

}  // namespace warpmark::intake
