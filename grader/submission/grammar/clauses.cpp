#include "submission/grammar/clauses.hpp"

#include <algorithm>

namespace warpmark::submission {
namespace {

class PassageParser {
 public:
  PassageParser(const Tokens& tokens, const ValueReader& read_value_at)
      : tokens_(tokens), read_value_at_(read_value_at) {}

  std::vector<Passage> read() {
    for (size_t at = 0; at < tokens_.size();) {
      const size_t end = read_value_at_(at);
      if (end == at) {
        take(at++);
        continue;
      }
      clause().values.emplace_back(std::exchange(at, end), end);
      clause().words.emplace_back();
      has_value_ = true;
    }
    while (!brackets_.empty()) close_bracket();
    remarks_.insert(remarks_.begin(), std::move(open_.front()));
    return std::move(remarks_);
  }

 private:
  Clause& clause() { return open_.back().back(); }

  void take(size_t at) {
    const Token& token = tokens_[at];
    if (token.kind == Token::Open) {
      open_bracket(at);
    } else if (token.kind == Token::Close) {
      if (!brackets_.empty() && !brackets_.back()) enclosed_until_ = at + 1;
      if (!brackets_.empty()) close_bracket();
    } else if (token.ends_clause()) {
      start_clause(token.sense, token_at(tokens_, at + 1));
    } else {
      clause().words.back().push_back(token);
    }
  }

  void start_clause(Sense sense, const Token& next) {
    // After words, an arrow or a colon assigns a value. After a value it starts a new statement.
    const bool is_label = clause().values.empty() && !clause().is_empty();
    if (sense == Sense::Arrow) sense = is_label ? Sense::Colon : Sense::So;
    if (sense == Sense::Colon && !clause().values.empty()) sense = Sense::Stop;
    if (!clause().is_empty()) open_.back().push_back({.is_reason = clause().is_reason});
    Clause& opened = clause();
    if (sense >= Sense::Colon && sense <= Sense::StrictBound) {
      opened.relation = sense;
      if (opened.opener == Sense::LineEnd) opened.opener = Sense::None;
    } else if (sense != Sense::LineEnd || opened.relation == Sense::None) {
      opened.opener = std::max(opened.opener, sense);
    }
    if (sense == Sense::Because) opened.is_reason = has_value_;
    if (sense == Sense::LineEnd && next.is("-|*")) opened.is_reason = false;
  }

  /// Brackets with nothing before them group, and start no remark: "[a, c]", "(a) and (c)".
  void open_bracket(size_t at) {
    brackets_.push_back(!clause().is_empty() && enclosed_until_ != at);
    if (brackets_.back()) open_.push_back({{.is_reason = clause().is_reason}});
  }

  void close_bracket() {
    const bool is_remark = brackets_.back();
    brackets_.pop_back();
    if (!is_remark) return;
    Passage remark = std::move(open_.back());
    open_.pop_back();
    if (!std::ranges::all_of(remark, [](const Clause& part) { return part.values.empty(); }))
      return remarks_.push_back(std::move(remark));
    // "(wrong)", "(or twice that)" and "(per core)" qualify the value; other prose does not.
    const Tokens& words = remark.front().words.front();
    if (content_words(words) == 0 || words.front().sense == Sense::Or ||
        (words.front().sense == Sense::Per && words.size() == 2))
      clause().words.back().insert(clause().words.back().end(), words.begin(), words.end());
  }

  const Tokens& tokens_;
  const ValueReader& read_value_at_;
  /// This stack holds the main passage and the remarks that are still open.
  std::vector<Passage> open_{Passage(1)};
  std::vector<Passage> remarks_;
  /// Each open bracket has an entry, which is true if it started a remark.
  std::vector<bool> brackets_;
  size_t enclosed_until_ = 0;
  bool has_value_ = false;
};

}  // namespace

std::vector<Passage> read_passages(const Tokens& tokens, const ValueReader& read_value_at) {
  return PassageParser(tokens, read_value_at).read();
}

bool has_sense(const Tokens& words, Sense sense) {
  return std::ranges::count(words, sense, &Token::sense) > 0;
}

size_t content_words(const Tokens& words) {
  return std::ranges::count_if(words, &Token::is_content);
}

}  // namespace warpmark::submission
