#include "marking/spec/typing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "support/text.hpp"

namespace warpmark::spec {
namespace {

constexpr size_t kNone = std::string::npos;
/// These private-use characters mask punctuation in prose while the YAML is parsed.
constexpr std::string_view kProseColon = "\uE000";
constexpr std::string_view kProseQuestionMark = "\uE001";

size_t indentation(std::string_view line) {
  return std::min(line.find_first_not_of(' '), line.size());
}

bool has_content(std::string_view line) { return !trim(line).empty() && trim(line)[0] != '#'; }

/// Tabs from column `end` on are content, and stay.
void expand_tabs(std::string& line, size_t width, size_t end) {
  for (size_t at = indentation(line); at < std::min(end, line.size()) && line[at] == '\t';
       at = indentation(line))
    line.replace(at, 1, width - at % width, ' ');
}

size_t after_dashes(const std::string& line) {
  size_t at = indentation(line);
  while (line.compare(at, 2, "- ") == 0) at += 1 + indentation(line.substr(at + 1));
  return at;
}

size_t colon_of_key(const std::string& line, size_t start) {
  size_t end = start;
  while (end < line.size() &&
         (is_letter(line[end]) || is_digit(line[end]) || contains("_.-", {&line[end], 1})))
    ++end;
  return end > start && line.compare(end, 1, ":") == 0 ? end : kNone;
}

void hide_colons(std::string& line, size_t start) {
  const size_t length = std::min(line.find(" #", start), line.size()) - start;
  std::string prose =
      replace_all(line.substr(start, length) + " ", ": ", std::string(kProseColon) + " ");
  prose.pop_back();
  line.replace(start, length, prose);
}

class YamlRepairer {
 public:
  YamlRepairer(const std::string& text, size_t tab_width, bool hides_colons)
      : lines_(split(text, '\n')), tab_width_(tab_width), hides_colons_(hides_colons) {}

  std::string repair() {
    while (next_ < lines_.size()) {
      std::string& line = lines_[next_++];
      tidy(line);
      if (has_content(line)) repair_entry(line);
    }
    return join(lines_, "\n");
  }

 private:
  void tidy(std::string& line) const {
    line = replace_all(line, "\u00A0", " ");
    expand_tabs(line, tab_width_, kNone);
  }

  /// Returns the indentation of the first non-blank line from `index` on.
  std::optional<size_t> depth_from(size_t index) const {
    while (index < lines_.size() && trim(lines_[index]).empty()) ++index;
    if (index == lines_.size()) return std::nullopt;
    std::string line = lines_[index];
    tidy(line);
    return indentation(line);
  }

  bool goes_on_below(size_t depth) const {
    return next_ < lines_.size() && (trim(lines_[next_]).empty() || depth_from(next_) > depth);
  }

  /// "- gpu:a100" and "12:30" are plain values, and must not get a blank.
  bool lacks_blank(const std::string& line, size_t start, size_t colon) const {
    if (colon + 1 == line.size() || contains(" \t", {&line[colon + 1], 1})) return false;
    if (start > indentation(line)) return depth_from(next_) == start;
    return !std::ranges::all_of(line.substr(start, colon - start), is_digit);
  }

  void repair_entry(std::string& line) {
    const size_t start = after_dashes(line);
    size_t colon = colon_of_key(line, start);
    if (colon != kNone && lacks_blank(line, start, colon)) line.insert(colon + 1, " ");
    if (colon != kNone && colon + 1 < line.size() && !contains(" \t", {&line[colon + 1], 1}))
      colon = kNone;
    const size_t value = line.find_first_not_of(" \t", colon == kNone ? start : colon + 1);
    if (value == kNone || line[value] == '#') return;
    const size_t depth = colon == kNone ? indentation(line) : start;
    if (contains("|>", {&line[value], 1})) return pass_block(depth);
    if (contains("[{\"'", {&line[value], 1})) return pass_continuation(depth, false);
    if (colon == kNone || contains("&*!", {&line[value], 1})) return;
    if (hides_colons_) hide_colons(line, value);
    pass_continuation(depth, hides_colons_);
  }

  void pass_block(size_t depth) {
    const size_t margin = depth_from(next_).value_or(0);
    for (; goes_on_below(depth); ++next_) expand_tabs(lines_[next_], tab_width_, margin);
  }

  /// A line that starts like a key may be wrongly indented, so it is left for YAML to reject.
  void pass_continuation(size_t depth, bool is_prose) {
    for (; goes_on_below(depth); ++next_) {
      std::string& line = lines_[next_];
      tidy(line);
      if (is_prose && has_content(line) && colon_of_key(line, after_dashes(line)) == kNone)
        hide_colons(line, indentation(line));
    }
  }

  std::vector<std::string> lines_;
  size_t tab_width_;
  bool hides_colons_;
  size_t next_ = 0;
};

std::string take_number(std::string_view& text, bool comma_separates) {
  std::vector<std::string> groups;
  for (bool is_new_group = true; !text.empty();) {
    if (is_new_group) groups.emplace_back();
    groups.back() += text.substr(0, leading_digits(text));
    text.remove_prefix(leading_digits(text));
    const size_t following = text.empty() ? 0 : leading_digits(text.substr(1));
    is_new_group = !comma_separates && following > 0 && text[0] == ',';
    if (!is_new_group && (following != 3 || text[0] != ' ')) break;
    text.remove_prefix(1);
  }
  const bool has_thousands =
      groups[0] != "0" && groups[0].size() <= 3 &&
      std::all_of(groups.begin() + 1, groups.end(),
                  [](const std::string& group) { return group.size() == 3; });
  if (has_thousands && (groups.size() != 2 || text.starts_with('.'))) return join(groups, "");
  if (groups.size() > 2) return join(groups, ",");
  if (has_thousands) {
    throw std::invalid_argument(fmt::format(
        "'{0},{1}' can be read in two ways. Write {0}.{1} or {0}{1}.", groups[0], groups[1]));
  }
  return join(groups, ".");
}

}  // namespace

std::string normalize_numbers(std::string text) {
  for (const auto& [typeset, plain] :
       {std::pair("×", "*"), {"·", "*"}, {"−", "-"}, {"\u2009", " "}, {"\u202F", " "}})
    text = replace_all(text, typeset, plain);
  std::string normalized;
  int brackets = 0;
  for (std::string_view rest = text; !rest.empty();) {
    if (is_digit(rest[0])) {
      // The comma in "1.500,5" stays, so that the parser rejects it.
      normalized += take_number(rest, brackets > 0 || normalized.ends_with('.'));
      continue;
    }
    brackets += contains("([", rest.substr(0, 1)) - contains(")]", rest.substr(0, 1));
    normalized += rest[0];
    rest.remove_prefix(1);
  }
  return normalized;
}

std::string repair_yaml(const std::string& text, size_t tab_width, bool has_marks_in_prose) {
  std::string repaired = YamlRepairer(text, tab_width, has_marks_in_prose).repair();
  // yaml-cpp ends a plain value inside brackets at a question mark, against the standard.
  return has_marks_in_prose ? replace_all(repaired, "?", kProseQuestionMark) : repaired;
}

std::string as_typed(const std::string& value) {
  return replace_all(replace_all(value, kProseColon, ":"), kProseQuestionMark, "?");
}

}  // namespace warpmark::spec
