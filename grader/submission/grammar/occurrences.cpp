#include "submission/grammar/occurrences.hpp"

#include <algorithm>
#include <cstddef>
#include <tuple>

namespace warpmark::submission {
namespace {

bool offers(const Tokens& words) {
  return has_sense(words, Sense::Or) || has_sense(words, Sense::Maybe);
}

/// "18 is not enough" denies 18, where "18 threads do not have a pixel" does not.
bool ends_in_denial(const Tokens& words) {
  const auto last = std::find_if(words.rbegin(), words.rend(), [](const Token& word) {
    return word.is_content() || word.sense == Sense::Not || word.sense == Sense::No;
  });
  return last != words.rend() && !last->is_content();
}

bool denies_next(const Tokens& words) {
  const Tokens nearest(words.end() - std::min<std::ptrdiff_t>(2, std::ssize(words)), words.end());
  return has_sense(words, Sense::Not) || has_sense(nearest, Sense::No);
}

class OccurrenceCollector {
 public:
  OccurrenceCollector(std::vector<Occurrence>& occurrences, size_t& count, size_t remark)
      : occurrences_(occurrences),
        count_(count),
        start_(occurrences.size()),
        next_{.remark = remark} {
    next_.statement = ++count_;
  }

  void add(const Clause& clause) {
    if (clause.opener != Sense::None) start_statement(clause.opener);
    // "7, minus the event itself = 6" continues the previous statement.
    next_.is_conclusion |= clause.opener != Sense::None &&
                           token_at(clause.words.front(), 0).is("plus|minus|times|divided|+");
    for (const Tokens& words : clause.words)
      sentence_.insert(sentence_.end(), words.begin(), words.end());
    next_.clause = ++count_;
    next_.relation = clause.relation;
    next_.is_reason = clause.is_reason;
    // "not S = 3" denies, where "no conflict: 1" only describes.
    next_.is_denied |=
        !has_value() &&
        (clause.relation == Sense::Equals ? denies_next(next_.label) : ends_in_denial(next_.label));
    for (size_t i = 0; i < clause.values.size(); ++i) {
      std::tie(next_.first, next_.end) = clause.values[i];
      next_.before = clause.words[i];
      next_.after = clause.words[i + 1];
      next_.is_denied |= denies_next(next_.before);
      note(next_.before);
      occurrences_.push_back(next_);
      next_.relation = Sense::None;
      next_.label.clear();
      awaits_rival_ = false;
    }
    const Tokens& rest = clause.words.back();
    // A clause such as "no" or "maybe" applies to the value before it.
    if (!clause.values.empty() || (follows_value_ && content_words(rest) == 0)) bear_on_last(rest);
    awaits_rival_ |= (follows_value_ || !clause.values.empty()) && !rest.empty() &&
                     rest.front().sense == Sense::Or;
    follows_value_ = !clause.values.empty();
    note(rest);
    next_.label = rest;
  }

  void finish() {
    end_statement();
    if (awaits_rival_) occurrences_.back().has_open_rival = true;
  }

 private:
  bool has_value() const {
    return occurrences_.size() > start_ && occurrences_.back().statement == next_.statement;
  }

  void note(const Tokens& words) {
    next_.is_offered |= offers(words);
    next_.is_total |= has_sense(words, Sense::Total);
  }

  void bear_on_last(const Tokens& words) {
    Occurrence& last = occurrences_.back();
    // "4.9 if not" denies nothing.
    last.is_denied |= ends_in_denial(words) && !has_sense(words, Sense::Preposition);
    last.is_offered |= has_sense(words, Sense::Maybe);
    last.is_total |= has_value() && has_sense(words, Sense::Total);
  }

  void end_statement() {
    constexpr size_t kMostWords = 40;
    sentence_.resize(std::min(sentence_.size(), kMostWords));
    for (auto last = occurrences_.rbegin();
         last != occurrences_.rend() && last->statement == next_.statement; ++last)
      last->sentence = sentence_;
    sentence_.clear();
  }

  void start_statement(Sense opener) {
    end_statement();
    // The "or" of "14 ms or, without FMA, 28 ms" carries over to the next value, as a "so" does.
    const bool waits = !has_value() && opener != Sense::Because;
    next_.is_offered = awaits_rival_ || (next_.is_offered && waits && occurrences_.size() > start_);
    next_.is_conclusion = opener == Sense::So || (next_.is_conclusion && waits);
    next_.is_total &= waits;
    next_.is_denied &= opener == Sense::And && has_value();
    next_.statement = ++count_;
    next_.opener = opener;
    next_.label.clear();
  }

  std::vector<Occurrence>& occurrences_;
  size_t& count_;
  const size_t start_;
  Occurrence next_;
  Tokens sentence_;
  bool follows_value_ = false;
  bool awaits_rival_ = false;
};

}  // namespace

std::vector<Occurrence> read_occurrences(const Tokens& tokens, const ValueReader& read_value_at) {
  const std::vector<Passage> passages = read_passages(tokens, read_value_at);
  std::vector<Occurrence> occurrences;
  size_t count = 0;
  for (size_t remark = 0; remark < passages.size(); ++remark) {
    OccurrenceCollector collector(occurrences, count, remark);
    for (const Clause& clause : passages[remark]) collector.add(clause);
    collector.finish();
  }
  std::ranges::sort(occurrences, {}, &Occurrence::first);
  return occurrences;
}

}  // namespace warpmark::submission
