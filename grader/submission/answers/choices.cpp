#include "submission/answers/choices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "submission/answers/lists.hpp"
#include "submission/grammar/occurrences.hpp"
#include "submission/grammar/option_names.hpp"
#include "submission/grammar/vocabulary.hpp"
#include "support/text.hpp"

namespace warpmark::submission {
namespace {

struct Named : Occurrence {
  std::set<size_t> options;
};

bool is_lone_letter(const Token& word) {
  return word.kind == Token::Word && word.text.size() == 1 && !word.is("a");
}

/// Words after a preposition are left out, since they only qualify the clause.
Tokens words_around(const Occurrence& occurrence) {
  Tokens words = occurrence.before;
  words.insert(words.end(), occurrence.after.begin(),
               std::ranges::find(occurrence.after, Sense::Preposition, &Token::sense));
  return words;
}

class ChoiceReader {
 public:
  ChoiceReader(std::string_view text, const std::vector<Option>& options, bool several)
      : tokens_(read_tokens(text, Digits::Parted)),
        names_(options, several),
        several_(several),
        count_(options.size()) {
    std::vector<std::set<size_t>> found;
    const std::vector<Occurrence> occurrences = read_occurrences(tokens_, [&](size_t first) {
      OptionNames::Naming naming = names_.naming_at(tokens_, first);
      if (naming.end > first) found.push_back(std::move(naming.options));
      return naming.end;
    });
    for (size_t i = 0; i < occurrences.size(); ++i) named_.push_back({occurrences[i], found[i]});
  }

  TypedChoice read() const {
    constexpr size_t kMostNamed = 100;
    if (named_.size() > kMostNamed) return {.doubt = "it is too long"};
    std::vector<const Named*> chosen;
    TypedChoice choice;
    std::set<size_t> denied;
    bool has_list_ended = false;
    for (const Named& named : named_) {
      if (named.is_denied) denied.insert(named.options.begin(), named.options.end());
      if (offers_a_part(named, choice)) choice.doubt = "it offers alternatives";
      if (named.is_denied || is_left_blank(named) ||
          std::ranges::includes(choice.ticked, named.options))
        continue;
      if (!chosen.empty()) {
        if (named.remark != chosen.back()->remark) continue;
        has_list_ended =
            (has_list_ended && !starts_line(named)) || !goes_on_with(named, *chosen.back());
        // Where the list really ends matters only if the choice turns out wrong.
        if (has_list_ended && several_ && !named.is_reason)
          choice.passed_over = tokens_[named.first].text;
        if (has_list_ended) continue;
      }
      if (choice.doubt.empty()) choice.doubt = doubt_about(named, chosen);
      chosen.push_back(&named);
      choice.ticked.insert(named.options.begin(), named.options.end());
    }
    if (chosen.empty()) return without_a_chosen_option(denied);
    note_stray_words(choice);
    const auto is_rival = [&](const Named& other) {
      return !std::ranges::includes(denied, other.options) && !is_left_blank(other) &&
             !is_in_reason(other, *chosen.front()) &&
             !std::ranges::includes(choice.ticked, other.options);
    };
    if (std::ranges::any_of(named_, is_rival))
      choice.doubt =
          several_ ? "it is not clear which options it chooses" : "it names more than one option";
    return choice;
  }

 private:
  /// "b, e or only b" offers part of the list as an alternative.
  static bool offers_a_part(const Named& named, const TypedChoice& so_far) {
    return !named.is_denied && !named.is_reason && has_sense(named.before, Sense::Or) &&
           so_far.ticked.size() > named.options.size();
  }

  TypedChoice without_a_chosen_option(const std::set<size_t>& denied) const {
    if (named_.empty()) return {.doubt = "it names none of the options"};
    if (!several_ || denied.empty() || !starts_with_all_except())
      return {.doubt = "it says only which options are wrong"};
    TypedChoice choice;
    for (size_t option = 0; option < count_; ++option) {
      if (!denied.contains(option)) choice.ticked.insert(option);
    }
    return choice;
  }

  bool starts_with_all_except() const {
    const bool is_open = has_sense(tokens_, Sense::Or) || has_sense(tokens_, Sense::Maybe);
    return !is_open &&
           (tokens_[0].is("all but|everything but") ||
            (tokens_[0].is("all|everything|alle") &&
             token_at(tokens_, 1).is("except|excluding|apart from|other than|außer|ausser")));
  }

  /// A stray word that stands alone in a list may be an option under another name.
  void note_stray_words(TypedChoice& choice) const {
    for (size_t at = 0; at < tokens_.size() && tokens_[at].sense != Sense::Because;) {
      const Token& token = tokens_[at];
      const auto named = std::ranges::find(named_, at, &Named::first);
      if (named == named_.end() && (token.is_content() || token.kind == Token::Number)) {
        choice.passed_over = token.text;
        if (several_ && token_at(tokens_, at - 1).is(",|and") &&
            token_at(tokens_, at + 1).ends_clause())
          choice.doubt = fmt::format("'{}' is none of the options", token.text);
      }
      at = named != named_.end()                 ? named->end
           : token.kind == Token::Open && at > 0 ? after_brackets(tokens_, at)
                                                 : at + 1;
    }
  }

  /// An option is left blank as "load:" is beside "crash: yes".
  bool is_left_blank(const Named& named) const {
    const auto has_colon = [&](const Named& it) {
      return token_at(tokens_, it.end).sense == Sense::Colon;
    };
    const auto is_marked = [&](const Named& it) {
      return has_colon(it) && token_at(tokens_, it.end + 1).is("yes|y|true|x|✓|✔");
    };
    return has_colon(named) && token_at(tokens_, named.end + 1).sense == Sense::LineEnd &&
           std::ranges::any_of(named_, is_marked);
  }

  bool starts_line(const Named& named) const {
    size_t at = named.first;
    while (at > 0 && tokens_[at - 1].is("-|*")) --at;
    return token_at(tokens_, at - 1).sense == Sense::LineEnd;
  }

  bool goes_on_with(const Named& named, const Named& last) const {
    if (!several_ || is_object(named)) return false;
    if (starts_line(named)) return !named.is_reason || content_words(named.after) == 0;
    if (token_at(tokens_, named.first - 1).is(";|.|-|:") && is_in_reason(named, last)) return false;
    const bool is_listed =
        named.opener == Sense::And ||
        (token_at(tokens_, named.first - 1).is(",") && last.opener != Sense::And);
    return !named.is_reason && (named.statement == last.statement || !is_sentence(named) ||
                                (is_listed && named.before.empty()));
  }

  /// The i of "c and g are concurrent with i" is an object, not a choice.
  static bool is_object(const Named& named) {
    return named.before.size() > 1 && named.before.back().is("with|to|than|from|mit|zu");
  }

  static bool is_sentence(const Named& named) {
    const size_t words = named.sentence.size();
    // In an unknown language, "but it may be global" ends in the option and has no known word.
    const bool is_known = words > content_words(named.sentence);
    return content_words(named.sentence) > 0 &&
           (named.after.size() >= 2 || (words >= 3 && is_known) ||
            (words >= 2 && !named.after.empty()));
  }

  bool is_in_reason(const Named& named, const Named& first) const {
    // "global if it is large" offers the option, where "global is slow if it is large" does not.
    const bool is_conditional =
        (named.before.size() > 2 && may_state_condition(named.before)) ||
        (named.before.empty() && token_at(named.after, 0).sense != Sense::Filler &&
         may_state_condition(named.after));
    if (named.is_offered || (is_conditional && named.opener != Sense::Because)) return false;
    if ((named.is_reason && named.opener == Sense::Because) || is_object(named)) return true;
    // Letters also name events and processes, as in "(d -> i)".
    if (named.remark > 0 && (token_at(tokens_, named.end).sense == Sense::Arrow ||
                             token_at(tokens_, named.first - 1).sense == Sense::Arrow))
      return true;
    const bool is_other_case = has_sense(first.after, Sense::Preposition) &&
                               has_sense(named.sentence, Sense::Preposition) && named.remark == 0;
    const bool is_objection =
        named.opener == Sense::But &&
        std::none_of(tokens_.begin() + first.end,
                     tokens_.begin() + std::max(first.end, named.first - named.before.size()),
                     std::mem_fn(&Token::is_content));
    if (named.statement == first.statement || is_other_case || is_objection ||
        suggests_rival(named.sentence))
      return false;
    const Named* next = &named == &named_.back() ? nullptr : &named + 1;
    if (next && next->remark == named.remark && next->first == named.end + 1 &&
        (named.remark > 0 || named.is_reason || next->opener == Sense::And) &&
        is_in_reason(*next, first))
      return true;
    return is_sentence(named) || (named.is_reason && !named.sentence.empty());
  }

  std::string doubt_about(const Named& named, const std::vector<const Named*>& chosen) const {
    const Named* last = chosen.empty() ? nullptr : chosen.back();
    const auto is_enclosed = [&](const Named& it) {
      return token_at(tokens_, it.first - 1).kind == Token::Open &&
             token_at(tokens_, it.end).kind == Token::Close;
    };
    const bool is_set_off =
        last && is_enclosed(named) && token_at(tokens_, last->first - 1).kind != Token::Open;
    // "b and e could be delivered" states an ability, not a doubt.
    const bool is_subject_of_can = named.opener == Sense::And && named.before.empty() &&
                                   token_at(named.after, 0).is("could be|may be") &&
                                   content_words(named.after) > 0 &&
                                   !suggests_rival({named.after.begin() + 1, named.after.end()});
    if (named.has_open_rival || (last && named.is_offered && !is_subject_of_can) || is_set_off)
      return "it offers alternatives";
    if (named.is_reason && !last) return "it gives reasons, and no choice";
    // An unknown word between two options may be an "and" or an "or".
    const auto between = std::ranges::find_if(named.before, &Token::is_content);
    if (last && between != named.before.end())
      return fmt::format("it is not clear what '{}' means", between->text);
    if (last && named.opener == Sense::Stop && is_sentence(named) && !starts_line(named))
      return "it is not clear where its list ends";
    const bool follows_denial = &named != named_.data() && (&named - 1)->is_denied &&
                                (&named - 1)->remark == named.remark &&
                                (&named - 1)->after.empty() &&
                                has_sense((&named - 1)->before, Sense::Not) &&
                                !starts_line(named) && named.opener == Sense::Stop;
    if (several_ && follows_denial) return "it is not clear how far its 'not' reaches";
    return is_plainly_meant(named)
               ? ""
               : "its words may say something else than the option that they name";
  }

  /// A sentence may reverse an option's meaning, as "y happened before x" does.
  bool is_plainly_meant(const Named& named) const {
    constexpr size_t kLongestName = 3;
    const Tokens& text = names_.text_of(*named.options.begin());
    const Tokens words = words_around(named);
    const bool has_direction = std::ranges::count_if(text, is_lone_letter) > 1;
    if (has_direction && std::ranges::any_of(words, is_lone_letter)) return false;
    if (named.relation == Sense::StrictBound || has_sense(named.before, Sense::Not)) return false;
    if (has_sense(words, Sense::Not) && !has_sense(text, Sense::Not)) return false;
    if (token_at(named.before, named.before.size() - 1).is("without|ohne|sans|sin")) return false;
    const auto is_moved_ahead = [&](const Token& word) {
      const auto place = [&](const Token& it) {
        return std::ranges::find(text, it.text, &Token::text);
      };
      return word.is_content() && place(word) != text.end() &&
             place(word) > place(tokens_[named.first]);
    };
    if (content_words(text) > kLongestName && std::ranges::any_of(named.before, is_moved_ahead))
      return false;
    return content_words(words) <= (content_words(text) > kLongestName ? 2 : 4);
  }

  const Tokens tokens_;
  const OptionNames names_;
  const bool several_;
  const size_t count_;
  std::vector<Named> named_;
};

}  // namespace

TypedChoice read_choice(std::string_view text, const std::vector<Option>& options, bool several) {
  if (text.size() > kMostAnswerBytes) return {.doubt = "it is too long"};
  const std::string typed = lower(trim(text));
  for (size_t i = 0; i < options.size(); ++i) {
    if (typed == lower(options[i].label) || typed == lower(options[i].text)) return {{i}};
  }
  if (several && means_none(text)) return {};
  return ChoiceReader(text, options, several).read();
}

}  // namespace warpmark::submission
