#include "submission/answers/lists.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "submission/grammar/list_lines.hpp"
#include "submission/grammar/vocabulary.hpp"
#include "support/text.hpp"

namespace warpmark::submission {
namespace {

constexpr size_t kMostListBytes = 1 << 16;

struct ListStyle {
  bool is_binary = false;
  /// With arithmetic, "2/5" is one entry instead of two.
  bool has_arithmetic = false;
};

/// Matches a line's ending such as "on all 8 nodes", unless it makes an exception.
bool says_for_all(const Tokens& tokens, size_t at) {
  const bool starts_so = tokens[at].is("everywhere|überall") ||
                         (tokens[at].sense == Sense::Preposition &&
                          token_at(tokens, at + 1).is("all|every|each|alle|allen|tous|todos"));
  constexpr size_t kMostWords = 4;
  return starts_so && tokens.size() - at <= kMostWords &&
         std::none_of(tokens.begin() + at, tokens.end(), [](const Token& word) {
           return word.sense == Sense::Not || word.sense == Sense::But || word.sense == Sense::Or ||
                  word.sense == Sense::Maybe;
         });
}

class ListReader {
 public:
  ListReader(const WantedList& wanted, const TermRules& rules, ListStyle style)
      : is_set_(wanted.is_set), style_(style), working_rules_(rules), entry_rules_(rules) {
    entry_rules_.has_operators = style.has_arithmetic;
    std::ranges::transform(wanted.labels, std::back_inserter(labels_), label_of);
  }

  std::optional<TypedList> read(const std::vector<Tokens>& lines) {
    for (const Tokens& line : lines) read_line(line);
    std::erase_if(list_.rows,
                  [](const auto& row) { return row.label.empty() && row.entries.empty(); });
    const auto is_known = [](const Amount& entry) { return !std::isnan(entry.number); };
    return is_readable_ && std::ranges::any_of(list_.entries(), is_known) ? std::optional(list_)
                                                                          : std::nullopt;
  }

 private:
  struct Line {
    size_t entries = 0;
    size_t slashes = 0;
    bool has_label = false;
    /// A colon would turn these words, read since the last entry or separator, into a label.
    std::string label;
    /// Unknown words are captions if they also precede the first entry or follow the last.
    bool has_caption = false;
    bool has_word_between = false;
    bool ends_in_word = false;
  };

  void read_line(const Tokens& tokens) {
    // A label alone on its line owns the numbers on the next line, or on one line each.
    under_label_ &=
        tokens.size() <= 2 && std::ranges::count(tokens, Token::Number, &Token::kind) == 1;
    if (list_.rows.empty() || (!entries().empty() && !under_label_)) list_.rows.emplace_back();
    line_ = {};
    has_equals_ = std::ranges::count(tokens, Sense::Equals, &Token::sense) > 0 || is_set_;
    for (size_t at = take_line_label(tokens); at < tokens.size();) at = take(tokens, at);
    if (line_.has_label) under_label_ = !list_.rows.back().label.empty() && entries().empty();
    if (line_.has_word_between && !line_.has_caption && !line_.ends_in_word) list_.hedged = true;
    if (line_.slashes > 0 && line_.slashes + 1 < line_.entries) hedge("/");
  }

  /// Everything before a line's only colon is its label: "after step 1 (d = 0): 4 2 5".
  size_t take_line_label(const Tokens& tokens) {
    if (std::ranges::count(tokens, Sense::Colon, &Token::sense) != 1 ||
        tokens[0].kind != Token::Word)
      return 0;
    std::string label;
    size_t at = 0;
    for (; tokens[at].sense != Sense::Colon; ++at) {
      if (tokens[at].sense == Sense::Or || (tokens[at].sense == Sense::Maybe && has_entry_))
        hedge(tokens[at].text);
      label += tokens[at].text;
    }
    if (tokens[at - 1].sense == Sense::Not) hedge(tokens[at - 1].text);
    start_row(label);
    return at + 1;
  }

  size_t take(const Tokens& tokens, size_t at) {
    if (const size_t end = end_of_working(tokens, at); end > at) return end;
    if (const size_t end = take_known_label(tokens, at); end > at) return end;
    const Token& token = tokens[at];
    const Token& next = token_at(tokens, at + 1);
    if (line_.entries == 1 && says_for_all(tokens, at)) {
      list_.rows.back().is_for_all = true;
      return tokens.size();
    }
    const bool is_label =
        token.kind <= Token::Word && (next.sense == Sense::Colon || next.sense == Sense::Equals);
    if (is_label) {
      if (token.sense == Sense::Or || token.sense == Sense::Maybe) hedge(token.text);
      start_row(line_.label + token.text);
      return at + 2;
    }
    const std::optional<Term> term = read_term(tokens, at, entry_rules_);
    const bool is_entry = term && term->form != Term::Spelled && !std::isnan(term->amount.number) &&
                          (token.kind != Token::Open || term->end > after_brackets(tokens, at));
    if (!is_entry) {
      token.kind == Token::Word ? take_word(token) : take_sign(token, next);
      return at + 1;
    }
    add({style_.is_binary ? label_in(token.text) : term->amount.number, term->amount.unit});
    return term->end;
  }

  /// Working is a term and its "=". In a set, so is the sender in "0110 -> 1110, 0010 -> 1010".
  size_t end_of_working(const Tokens& tokens, size_t at) const {
    const std::optional<Term> term =
        has_equals_ ? read_term(tokens, at, working_rules_) : std::nullopt;
    if (!term) return at;
    const Token& sign = token_at(tokens, term->end);
    const bool is_pair = is_set_ && sign.sense == Sense::Arrow &&
                         token_at(tokens, at - 1).sense != Sense::Arrow &&
                         token_at(tokens, term->end + 2).sense != Sense::Arrow;
    // The "1 b =" of "a = 1 b = 2" is no byte.
    const bool ends_in_name = term->form == Term::Numeral &&
                              tokens[term->end - 1].text.size() == 1 &&
                              tokens[term->end - 1].kind == Token::Word;
    return is_pair || (sign.sense == Sense::Equals && !ends_in_name) ? term->end + 1 : at;
  }

  size_t take_known_label(const Tokens& tokens, size_t first) {
    constexpr size_t kMostLabelTokens = 4;
    if (tokens[first].kind != Token::Word) return first;
    for (size_t end = std::min(first + kMostLabelTokens, tokens.size()); end > first; --end) {
      std::string label;
      for (size_t i = first; i < end; ++i) label += label_of(tokens[i].text);
      if (tokens[end - 1].kind > Token::Word || std::ranges::count(labels_, label) == 0) continue;
      const Token& next = token_at(tokens, end);
      if (next.sense == Sense::LineEnd ? line_.entries > 0 : next.is(",|;|.|and")) return first;
      start_row(label);
      return end + next.is(":|=|->");
    }
    return first;
  }

  void start_row(const std::string& label) {
    line_.label.clear();
    line_.ends_in_word = false;
    // In "k: P0 = 3, P1 = 1" the further labels are those of columns.
    const auto is_known = [&](const std::string& name) {
      return std::ranges::count(labels_, name) > 0;
    };
    if (line_.has_label &&
        (entries().empty() || (is_known(list_.rows.back().label) && !is_known(label_of(label)))))
      return;
    if (!entries().empty() || !list_.rows.back().label.empty()) list_.rows.emplace_back();
    list_.rows.back().label = label_of(label);
    line_.has_label = true;
  }

  void take_word(const Token& word) {
    line_.label += word.text;
    const std::string digits(std::ranges::find_if(word.text, is_digit), word.text.end());
    const bool is_before_all = !has_entry_;
    if (word.sense == Sense::Or || word.sense == Sense::Not || word.sense == Sense::But ||
        word.is("without") ||
        (!is_before_all && (word.sense == Sense::Maybe || word.sense == Sense::So))) {
      hedge(word.text);
    } else if (is_whole_number(digits) && !word.is("dim3")) {
      add({style_.is_binary ? label_in(digits) : value_of_numeral(digits, {})});  // "P3" is 3.
      pass_over(word.text);
    } else if (word.sense == Sense::None && !word.is("dim3|x|b|to|by")) {
      (line_.entries == 0 ? line_.has_caption : line_.ends_in_word) = true;
      pass_over(word.text);
    } else if (word.sense == Sense::Thing ? !word.is("node|nodes|rank|ranks")
                                          : line_.entries > 0 && word.sense != Sense::And &&
                                                !(word.is("x|by") && labels_.empty())) {
      pass_over(word.text);
    }
  }

  void take_sign(const Token& sign, const Token& next) {
    line_.label.clear();
    if (sign.kind != Token::Sign || sign.is(";")) {
      // After a known row label, a semicolon separates entries instead of rows.
      const bool goes_on = sign.is(";") && line_.has_label &&
                           std::ranges::count(labels_, list_.rows.back().label) > 0;
      if (!entries().empty() && !goes_on) list_.rows.emplace_back();
    } else if (sign.is("?|_") && !(sign.is_glued && sign.is("?") && line_.entries > 0 &&
                                   next.kind != Token::Number)) {
      add({std::nan("")});
    } else if (sign.is("/")) {
      ++line_.slashes;
    } else if (sign.is("!=|±")) {
      hedge(sign.text);
    } else if (sign.text != "|" && !sign.is("<|>|~|*") && !sign.ends_clause()) {
      pass_over(sign.text);
    }
  }

  std::vector<Amount>& entries() { return list_.rows.back().entries; }

  void add(const Amount& entry) {
    entries().push_back(entry);
    ++line_.entries;
    line_.label.clear();
    line_.has_word_between |= std::exchange(line_.ends_in_word, false);
    has_entry_ = true;
  }

  void hedge(const std::string& text) {
    list_.hedged = true;
    list_.doubt = fmt::format("it holds '{}'", text);
  }

  void pass_over(const std::string& text) {
    if (list_.doubt.empty()) list_.doubt = fmt::format("it is not clear what '{}' means", text);
  }

  double label_in(std::string_view digits) {
    const double label = value_in_binary(digits);
    is_readable_ &= !std::isnan(label);
    return label;
  }

  const bool is_set_;
  const ListStyle style_;
  const TermRules working_rules_;
  TermRules entry_rules_;
  std::vector<std::string> labels_;
  TypedList list_;
  Line line_;
  bool has_equals_ = false;
  bool has_entry_ = false;
  bool under_label_ = false;
  bool is_readable_ = true;
};

void add_readings(const Tokens& tokens, const WantedList& wanted,
                  std::vector<TypedList>& readings) {
  const bool has_units = wanted.unit.dimension != models::kNumber || wanted.unit.scale != 1;
  const TermRules rules{has_units ? wanted.convention : kCounting, wanted.unit, has_units};
  const ListLines cleaned = list_lines(tokens, rules);
  std::vector<ListStyle> styles{{.is_binary = wanted.is_binary}};
  if (wanted.is_binary) styles.emplace_back();
  if (std::ranges::any_of(tokens, [](const Token& token) { return token.is("/|+|*|max"); }))
    styles.push_back({.has_arithmetic = true});
  for (const std::vector<Tokens>& lines : {cleaned.lines, without_working(cleaned.lines)}) {
    for (const ListStyle style : styles) {
      std::optional<TypedList> list = ListReader(wanted, rules, style).read(lines);
      if (!list) continue;
      if (cleaned.lost_numbers && list->doubt.empty()) list->doubt = "its reasons hold numbers too";
      if (cleaned.has_rival) list->doubt = "it gives more than one result";
      list->hedged |= cleaned.has_rival;
      readings.push_back(std::move(*list));
    }
  }
}

}  // namespace

std::vector<TypedList::Entry> TypedList::entries() const {
  std::vector<Entry> all;
  for (const Row& row : rows) all.insert(all.end(), row.entries.begin(), row.entries.end());
  return all;
}

std::vector<TypedList> read_list(std::string_view text, const WantedList& wanted) {
  if (means_none(text)) return {TypedList{}};
  if (text.size() > kMostListBytes) return {{.doubt = "it is too long", .hedged = true}};
  const Tokens parted = read_tokens(text, Digits::Parted);
  const Tokens joined = read_tokens(text, Digits::Joined);
  std::vector<TypedList> readings;
  add_readings(parted, wanted, readings);
  if (joined.size() != parted.size()) add_readings(joined, wanted, readings);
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
           is_one_of(lower(trim(value)), "todo|tbd|null|fixme");
  });
}

bool means_none(std::string_view text) {
  const std::string plain = join(split_words(text), "");
  return is_one_of(plain, "[]|{}|()|∅") ||
         is_one_of(label_of(plain), "none|noneofthem|noneofthese|nothing|neither|empty|emptyset");
}

}  // namespace warpmark::submission
