#include "intake/choices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "intake/lists.hpp"
#include "support/text.hpp"

namespace warpmark::intake {
namespace {

using Words = std::vector<std::string>;

constexpr size_t kMostChoiceCharacters = 1 << 13;
constexpr size_t kLeastPrefix = 4;

/// Runs of letters and digits. Signs such as < and → are words too, as options may differ in them.
Words words_of(std::string_view text) {
  std::string plain = lower(text);
  for (const char* mark : {"“", "”", "‘", "’", "–", "—", "•"})
    plain = replace_all(plain, mark, " ");
  plain = replace_all(replace_all(plain, "->", " → "), "||", " ∥ ");
  std::string spaced;
  for (const char c : plain) {
    if (contains("<>=!", {&c, 1})) {
      spaced += {' ', c, ' '};
    } else {
      spaced += is_letter(c) || is_digit(c) || (c & 0x80) != 0 ? c : ' ';
    }
  }
  Words words = split_words(spaced);
  while (!words.empty() && words.back() == "!") words.pop_back();
  return words;
}

bool is_yes(std::string_view word) { return is_one_of(word, "yes|y|true|x|✓|✔"); }
bool is_no(std::string_view word) { return is_one_of(word, "no|n|false"); }

/// What is left of a line before its reason, and without remarks in brackets.
std::string without_remarks(std::string_view line) {
  std::string text = lower(line);
  for (size_t open = text.find(" ("); open != std::string::npos; open = text.find(" (", open + 1)) {
    const size_t close = std::min(text.find(')', open), text.size() - 1);
    const Words words = words_of(text.substr(open, close + 1 - open));
    if (words.size() > 1 && !is_one_of(words[0], "or|and|maybe|also|perhaps"))
      text.replace(open, close + 1 - open, " ");
  }
  for (const char* reason : {" because ", " since ", ", as "})
    text.resize(std::min(text.find(reason), text.size()));
  return text;
}

class ChoiceReader {
 public:
  ChoiceReader(const std::vector<Option>& options, bool several)
      : options_(options), several_(several) {
    for (size_t i = 0; i < options.size(); ++i) {
      phrases_.push_back({words_of(options[i].label), i, true});
      phrases_.push_back({words_of(options[i].text), i, false});
    }
  }

  TypedChoice read(std::string_view text) const {
    if (const auto whole = exactly(text)) return {{*whole}};
    if (several_ && means_none(text)) return {};
    // A sentence may go on over several lines.
    if (const auto all = ticks_in(replace_all(std::string(text), "\n", " "));
        all && !contains(text, ":") && !contains(text, "]"))
      return {*all};
    TypedChoice choice;
    for (const std::string& line : split(text, '\n')) {
      const auto ticks = ticks_of_line(trim(line));
      if (!ticks) return {{}, fmt::format("'{}' is not plainly one of the options", trim(line))};
      choice.ticked.insert(ticks->begin(), ticks->end());
    }
    return choice;
  }

 private:
  using Ticks = std::optional<std::set<size_t>>;
  struct Phrase {
    Words words;
    size_t option = 0;
    bool is_label = false;
  };

  std::optional<size_t> exactly(std::string_view text) const {
    const std::string typed = lower(trim(text));
    for (size_t i = 0; i < options_.size(); ++i) {
      if (typed == lower(options_[i].label) || typed == lower(options_[i].text)) return i;
    }
    return std::nullopt;
  }

  Ticks ticks_of_line(std::string_view line) const {
    if (line.starts_with("- ") || line.starts_with("* ")) line = trim(line.substr(2));
    if (line.starts_with("[ ]") || line.starts_with("[]")) return std::set<size_t>{};
    if (lower(line).starts_with("[x] ")) line = trim(line.substr(3));
    if (const auto whole = exactly(line)) return std::set{*whole};
    if (const Ticks marked = marked_in(line)) return marked;
    if (const Ticks ticks = ticks_in(line)) return ticks;
    const std::string bare = without_remarks(line);
    if (const Ticks ticks = ticks_in(bare); ticks && !ticks->empty()) return ticks;
    return starts_in(bare);
  }

  /// "a: yes, b: no"
  Ticks marked_in(std::string_view line) const {
    std::set<size_t> ticked;
    for (const std::string& piece : split(line, ',')) {
      const size_t colon = piece.rfind(':');
      if (colon == std::string::npos) return std::nullopt;
      const Ticks named = ticks_in(piece.substr(0, colon));
      const std::string mark = join(words_of(piece.substr(colon)), " ");
      if (!named || named->size() != 1 || !(is_yes(mark) || is_no(mark) || mark.empty()))
        return std::nullopt;
      if (is_yes(mark)) ticked.merge(std::set(*named));
    }
    return ticked;
  }

  /// Empty unless every word is part of an option's label or text, or says nothing.
  Ticks ticks_in(std::string_view text) const {
    const Words words = words_of(text);
    std::set<size_t> by_label;
    std::set<size_t> by_text;
    for (size_t at = 0; at < words.size();) {
      const std::vector<const Phrase*> found = longest_at(words, at);
      if (found.empty()) {
        if (!take_other(words[at++], by_label)) return std::nullopt;
        continue;
      }
      if (found.front()->option != found.back()->option) return std::nullopt;
      (found.front()->is_label ? by_label : by_text).insert(found.front()->option);
      at += found.front()->words.size();
    }
    // "b) Shared memory" where that is a, or "a crash" where a is a label.
    const bool agree = by_label.empty() || by_text.empty() || by_label == by_text;
    const auto is_letter_label = [&](size_t option) { return options_[option].label.size() == 1; };
    if (!agree && (!several_ || std::ranges::any_of(by_label, is_letter_label)))
      return std::nullopt;
    by_label.merge(by_text);
    return by_label;
  }

  std::vector<const Phrase*> longest_at(const Words& words, size_t at) const {
    std::vector<const Phrase*> found;
    for (const Phrase& phrase : phrases_) {
      const size_t length = phrase.words.size();
      if (length == 0 || length > words.size() - at ||
          !std::equal(phrase.words.begin(), phrase.words.end(), words.begin() + at))
        continue;
      if (!found.empty() && length > found.front()->words.size()) found.clear();
      if (found.empty() || length == found.front()->words.size()) found.push_back(&phrase);
    }
    return found;
  }

  bool take_other(const std::string& word, std::set<size_t>& ticked) const {
    if (is_one_of(word, "and|or|both|only|the|an|a|option|options|answer|choice|it|is|they|are|="))
      return true;
    for (const auto& [label, fits] :
         {std::pair("yes", is_yes(word)), std::pair("true", is_yes(word)),
          std::pair("no", is_no(word)), std::pair("false", is_no(word))}) {
      if (const auto option = exactly(label); option && fits && word != "x") {
        ticked.insert(*option);
        return true;
      }
    }
    // "acd", but not a word such as "bad".
    if (!several_ || std::ranges::adjacent_find(word, std::greater_equal{}) != word.end())
      return false;
    for (const char letter : word) {
      const auto option = exactly({&letter, 1});
      if (!option) return false;
      ticked.insert(*option);
    }
    return true;
  }

  /// "Shared" for "Shared memory", if no other option starts so.
  Ticks starts_in(const std::string& text) const {
    std::set<size_t> ticked;
    for (const std::string& piece : split(replace_all(text, " and ", ","), ',')) {
      const Words words = words_of(piece);
      std::set<size_t> fitting = ticks_in(piece).value_or(std::set<size_t>{});
      const bool may_be_start = fitting.empty() && join(words, "").size() >= kLeastPrefix;
      for (const Phrase& phrase : phrases_) {
        if (may_be_start && phrase.words.size() >= words.size() &&
            std::equal(words.begin(), words.end(), phrase.words.begin()))
          fitting.insert(phrase.option);
      }
      if (fitting.size() != 1) return std::nullopt;
      ticked.merge(fitting);
    }
    return ticked;
  }

  const std::vector<Option>& options_;
  const bool several_;
  std::vector<Phrase> phrases_;
};

}  // namespace

TypedChoice read_choice(std::string_view text, const std::vector<Option>& options, bool several) {
  if (text.size() > kMostChoiceCharacters) return {{}, "it is too long to be a choice"};
  TypedChoice choice = ChoiceReader(options, several).read(text);
  const bool denies_all =
      several && (means_none(text) || contains(text, ":") || contains(text, "]"));
  if (choice.doubt.empty() && choice.ticked.empty() && !denies_all)
    choice.doubt = "it names none of the options";
  return choice;
}

}  // namespace warpmark::intake
