#include "intake/lists.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "support/text.hpp"

namespace warpmark::intake {
namespace {

constexpr size_t kMostListCharacters = 1 << 16;

/// What a comma between two digits is.
enum class Comma { Parts, Decimal, Groups };

struct Token {
  enum Kind { Number, Word, Colon, Separator, RowEnd, Other };
  Kind kind = Other;
  std::string text;
};
using Tokens = std::vector<Token>;

bool is_one_in_any_case(std::string_view word, std::string_view words) {
  return is_one_of(lower(word), words);
}

/// Words that only count things, such as "step", may start a label.
std::optional<models::Unit> measure_in(std::string_view word) {
  const auto unit = models::parse_unit(word);
  return unit && (unit->dimension != models::kNumber || unit->scale != 1) ? unit : std::nullopt;
}

std::string plain_marks(std::string_view text) {
  static const std::vector<std::pair<std::string_view, std::string_view>> substitutes{
      {"-->", ", "}, {"->", ", "}, {"=>", ", "}, {"→", ", "}, {"⟶", ", "}, {"⇒", ", "}, {"↦", ", "},
      {"，", ","},   {"−", "-"},   {"–", "-"},   {"—", "-"},  {"⟨", "("},  {"⟩", ")"},  {"<", "("},
      {">", ")"},    {"µ", "u"},   {"μ", "u"},   {"₂", "_2"}, {"…", ".."}, {"“", " "},  {"”", " "},
      {"‘", " "},    {"’", " "},   {"\"", " "},  {"'", " "},  {"`", " "},  {"**", " "}};
  std::string plain(text);
  for (const auto& [from, to] : substitutes) plain = replace_all(plain, from, to);
  return plain;
}

/// Without its bullet, and without a remark in brackets after its numbers.
std::string_view bare_line(std::string_view line) {
  line = trim(line);
  while (line.starts_with("- ") || line.starts_with("* ")) line = trim(line.substr(2));
  if (line.find_first_not_of("|-+:= ") == std::string_view::npos) return {};
  const size_t open = line.rfind('(');
  if (open == std::string_view::npos || !line.ends_with(')')) return line;
  const std::string_view before = line.substr(0, open);
  const auto is_prose = [](const std::string& word) {
    return word.size() > 2 && std::ranges::all_of(word, is_letter) && !measure_in(word);
  };
  const bool is_remark =
      std::ranges::any_of(before.substr(before.rfind(':') + 1), is_digit) &&
      std::ranges::any_of(split_words(line.substr(open + 1, line.size() - open - 2)), is_prose);
  return is_remark ? before : line;
}

size_t number_length(std::string_view text, Comma comma) {
  const auto digit_at = [&](size_t i) { return i < text.size() && is_digit(text[i]); };
  size_t end = text.starts_with("0b") && digit_at(2) ? 2 : text.starts_with('-');
  while (digit_at(end)) {
    ++end;
    const bool joins = text.substr(end).starts_with(',') && comma != Comma::Parts;
    if ((joins || text.substr(end).starts_with('.')) && digit_at(end + 1)) ++end;
  }
  if (text.substr(end).starts_with('e') || text.substr(end).starts_with('E')) {
    const size_t sign = end + 1 < text.size() && contains("+-", text.substr(end + 1, 1));
    if (digit_at(end + 1 + sign)) {
      for (end += 1 + sign; digit_at(end);) ++end;
    }
  }
  return end;
}

Token token_at(std::string_view rest, bool after_number, Comma comma) {
  const bool is_signed = rest[0] == '-' && rest.size() > 1 && is_digit(rest[1]) && !after_number;
  if (is_digit(rest[0]) || is_signed)
    return {Token::Number, std::string(rest.substr(0, number_length(rest, comma)))};
  if (is_letter(rest[0]) || rest[0] == '%') {
    const auto in_word = [](char c) { return is_letter(c) || is_digit(c) || c == '%' || c == '/'; };
    return {Token::Word, {rest.begin(), std::ranges::find_if_not(rest, in_word)}};
  }
  if (after_number && rest.starts_with("_2")) return {Token::Separator, "_2"};
  const std::string mark(rest.substr(0, rest.starts_with("..") ? 2 : 1));
  if (contains(":=", mark)) return {Token::Colon, mark};
  if (contains("()[]{};", mark)) return {Token::RowEnd, mark};
  if (contains(",|&.", mark) || (mark == "-" && !after_number)) return {Token::Separator, mark};
  return {Token::Other, mark};
}

Tokens tokens_of(std::string_view line, Comma comma) {
  Tokens tokens;
  for (size_t at = 0; at < line.size();) {
    if (line[at] == ' ' || line[at] == '\t') {
      ++at;
      continue;
    }
    tokens.push_back(token_at(line.substr(at), at > 0 && is_digit(line[at - 1]), comma));
    at += tokens.back().text.size();
  }
  return tokens;
}

/// Where the label before a colon starts. In "a = 1 b = 2" it is the word, in "0:3 1:4" the last
/// number, and in "3 + 1 = 4" all of the working.
size_t start_of_label(const Tokens& tokens, size_t colon) {
  const auto is_colon = [](const Token& token) { return token.text == ":"; };
  if (is_colon(tokens[colon]) && std::ranges::count_if(tokens, is_colon) == 1 &&
      tokens.front().kind == Token::Word)
    return 0;
  size_t start = colon;
  while (start > 0 && tokens[start - 1].kind != Token::Separator &&
         tokens[start - 1].kind != Token::RowEnd && tokens[start - 1].kind != Token::Colon)
    --start;
  if (start == 0 || tokens[start - 1].kind != Token::Colon) return start;
  for (size_t i = start; i < colon; ++i) {
    if (tokens[i].kind == Token::Other) return start;
    if (tokens[i].kind == Token::Word && (!measure_in(tokens[i].text) || i + 1 == colon)) return i;
  }
  return std::max(start, colon - 1);
}

class ListReader {
 public:
  ListReader(Comma comma, bool binary, const std::vector<std::string>& labels)
      : comma_(comma), binary_(binary) {
    std::ranges::transform(labels, std::back_inserter(labels_), label_of);
  }

  /// Empty if the numbers cannot be read in this way.
  std::optional<TypedList> read(const std::string& text) {
    for (const std::string& line : split(text, '\n')) read_line(tokens_of(bare_line(line), comma_));
    std::erase_if(list_.rows,
                  [](const auto& row) { return row.label.empty() && row.entries.empty(); });
    return is_readable_ ? std::optional(list_) : std::nullopt;
  }

 private:
  void read_line(const Tokens& tokens) {
    // The numbers of a label that stands alone on its line follow on the next, or one on each.
    const auto is_part_of_entry = [](const Token& token) { return token.kind <= Token::Word; };
    under_label_ &= std::ranges::count(tokens, Token::Number, &Token::kind) == 1 &&
                    std::ranges::all_of(tokens, is_part_of_entry);
    if (list_.rows.empty() || (!list_.rows.back().entries.empty() && !under_label_))
      list_.rows.emplace_back();
    std::vector<bool> in_label(tokens.size());
    for (size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i].kind != Token::Colon) continue;
      for (size_t j = start_of_label(tokens, i); j < i; ++j) in_label[j] = true;
    }
    has_label_ = false;
    std::string label;
    for (size_t i = 0; i < tokens.size(); ++i) {
      if (in_label[i]) {
        label += tokens[i].text;
      } else if (tokens[i].kind == Token::Colon) {
        start_row(label_of(std::exchange(label, "")));
      } else if (const size_t length = known_label_at(tokens, i)) {
        i += length - 1;
      } else {
        take(tokens[i], i > 0 && tokens[i - 1].kind == Token::Number);
      }
    }
    if (has_label_)
      under_label_ = !list_.rows.back().label.empty() && list_.rows.back().entries.empty();
  }

  /// The number of tokens in the longest such label.
  size_t known_label_at(const Tokens& tokens, size_t first) {
    if (tokens[first].kind != Token::Word) return 0;
    for (size_t length = std::min<size_t>(4, tokens.size() - first); length > 0; --length) {
      std::string label;
      for (size_t i = first; i < first + length; ++i) label += label_of(tokens[i].text);
      if (tokens[first + length - 1].kind > Token::Word || std::ranges::count(labels_, label) == 0)
        continue;
      start_row(label);
      return length;
    }
    return 0;
  }

  void start_row(const std::string& label) {
    const TypedList::Row& last = list_.rows.back();
    if (has_label_ && last.entries.empty()) return;
    if (!last.entries.empty() || !last.label.empty()) list_.rows.emplace_back();
    list_.rows.back().label = label;
    has_label_ = true;
  }

  void take(const Token& token, bool after_number) {
    std::vector<TypedList::Entry>& entries = list_.rows.back().entries;
    if (token.kind == Token::Number) {
      entries.push_back({number_in(token.text)});
    } else if (token.kind == Token::Word) {
      take_word(token.text, after_number && !entries.empty());
    } else if (token.kind == Token::RowEnd && !entries.empty()) {
      list_.rows.emplace_back();
    } else if (token.text == "?" || token.text == "_") {
      entries.push_back({std::nan("")});
    } else if (token.kind == Token::Other) {
      pass_over(token.text);
    }
  }

  void take_word(const std::string& word, bool after_number) {
    std::vector<TypedList::Entry>& entries = list_.rows.back().entries;
    const std::string digits(std::ranges::find_if(word, is_digit), word.end());
    if (is_one_in_any_case(word, "and|then|node|nodes|rank|ranks") || (binary_ && word == "b"))
      return;
    if (const auto unit = measure_in(word); unit && after_number) {
      entries.back().unit = unit;
    } else if (is_whole_number(digits)) {
      entries.push_back({number_in(digits)});  // "P3"
      pass_over(word);
    } else {
      list_.hedged |= is_one_in_any_case(word, "or|not|except|but|without|maybe");
      if (list_.hedged && list_.doubt.empty()) list_.doubt = fmt::format("it holds '{}'", word);
      pass_over(word);
    }
  }

  void pass_over(const std::string& text) {
    if (list_.doubt.empty()) list_.doubt = fmt::format("it is not clear what '{}' means", text);
  }

  double number_in(std::string text) {
    if (binary_ || text.starts_with("0b")) {
      text.erase(0, text.starts_with("0b") ? 2 : 0);
      uint64_t label = 0;
      const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), label, 2);
      is_readable_ &= error == std::errc{} && end == text.data() + text.size();
      return static_cast<double>(label);
    }
    if (comma_ == Comma::Groups) {
      const std::vector<std::string> groups = split(text.substr(0, text.find('.')), ',');
      is_readable_ &= std::all_of(groups.begin() + 1, groups.end(),
                                  [](const std::string& group) { return group.size() == 3; });
    }
    text = replace_all(text, ",", comma_ == Comma::Decimal ? "." : "");
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc{} && end == text.data() + text.size()) return number;
    is_readable_ &= comma_ == Comma::Parts;
    pass_over(text);
    return std::nan("");
  }

  const Comma comma_;
  const bool binary_;
  std::vector<std::string> labels_;
  TypedList list_;
  bool has_label_ = false;
  bool under_label_ = false;
  bool is_readable_ = true;
};

}  // namespace

std::vector<TypedList::Entry> TypedList::entries() const {
  std::vector<Entry> all;
  for (const Row& row : rows) all.insert(all.end(), row.entries.begin(), row.entries.end());
  return all;
}

std::vector<TypedList> read_list(std::string_view text, bool binary,
                                 const std::vector<std::string>& labels) {
  if (means_none(text)) return {TypedList{}};
  const std::string plain = plain_marks(text.substr(0, kMostListCharacters));
  std::vector<TypedList> readings;
  const auto add = [&](Comma comma, bool as_binary) {
    const auto list = ListReader(comma, as_binary, labels).read(plain);
    const auto is_number = [](const auto& entry) { return !std::isnan(entry.number); };
    if (list && std::ranges::any_of(list->entries(), is_number)) readings.push_back(*list);
  };
  if (binary) add(Comma::Parts, true);
  for (const Comma comma : {Comma::Parts, Comma::Decimal, Comma::Groups}) {
    if (comma == Comma::Parts || contains(plain, ",")) add(comma, false);
  }
  return readings;
}

std::string label_of(std::string_view name) {
  std::string label = lower(name);
  std::erase_if(label, [](char c) { return !is_letter(c) && !is_digit(c); });
  return label;
}

bool is_placeholder(std::string_view text) {
  return std::ranges::all_of(split(text, '\n'), [](const std::string& line) {
    const std::string value = replace_all(line.substr(line.find(':') + 1), "…", "");
    return value.find_first_not_of("?._-~, \t") == std::string::npos ||
           is_one_in_any_case(trim(value), "todo|tbd|null|fixme");
  });
}

bool means_none(std::string_view text) {
  const std::string plain = join(split_words(text), "");
  return is_one_in_any_case(plain, "[]|{}|()|∅") ||
         is_one_in_any_case(label_of(plain),
                            "none|noneofthem|noneofthese|nothing|neither|empty|emptyset");
}

}  // namespace warpmark::intake
