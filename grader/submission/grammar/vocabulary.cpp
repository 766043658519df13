// Two results are rivals whatever stands between them, so a word that is missing here costs a
// marker's time, not a mark. Only denials have no such fallback.
#include "submission/grammar/vocabulary.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "models/units.hpp"
#include "support/text.hpp"

namespace warpmark::submission {
namespace {

constexpr size_t kLongestPhrase = 4;

// A language that has a word for `Because` or `So` needs its words for `Or` and `Not` too, since
// those alone mark a rival among the reasons.
const std::vector<std::pair<Sense, std::string_view>> kWordsBySense{
    {Sense::Filler,
     "to|out|which|must|still|already|their|them|a|an|the|it|its|they|this|that|these|we|is|are|"
     "was|be|has|have|do|does|did|will|there|only|"
     "just|both|all|about|approx|approximately|around|roughly|circa|ca|nearly|almost|exactly|~|"
     "at least|at most|up to|no more than|not more than|no less than|not less than|no fewer than|"
     "or more|or less|or fewer|or so|or higher|or larger|or greater|i think|i believe|i would say|"
     "i get|i got|i "
     "choose|right|correct|true|yes|enough|needed|suffice|suffices|reicht|reichen|option|options|"
     "choice|✓|✔|"
     "der|die|das|ein|eine|es|ist|sind|nur|etwa|rund|ungefähr|mindestens|höchstens|oder mehr|"
     "richtig|le|la|les|un|une|est|sont|environ|au moins|ou plus|el|los|las|una|son|il|è circa"},
    {Sense::Thing,
     "bit|bits|byte|bytes|word|words|row|rows|column|columns|dim|dimension|dimensions|index|id|"
     "offset|stride|tile|tiles|pixel|pixels|part|question|slide|page|lecture|sm|sms|conflict|"
     "conflicts"},
    {Sense::Preposition,
     "of|out "
     "of|from|after|with|without|for|at|by|in|on|over|along|using|assuming|given|where|if|when|"
     "remainder|von|mit|ohne|bei|für|auf|im|wenn|falls|wobei|rest|avec|sans|à|pour|sur|dans|de|si|"
     "con|sin|para|en|su|com"},
    {Sense::Per, "per|each|apiece|pro|je|jeweils|par|chacun|por|cada|every|каждое|каждый|每"},
    {Sense::Total,
     "total|in total|in all|altogether|overall|together|sum|result|answer|finally|insgesamt|gesamt|"
     "zusammen|summe|ergebnis|antwort|au total|résultat|réponse|en "
     "total|resultado|respuesta|totale"},
    {Sense::Or,
     "or|and/or|either|versus|vs|oder|bzw|beziehungsweise|entweder|ou|o|oppure|ofwel|lub|albo|или|"
     "либо|або|eller|nebo|veya|ya da|hoặc|atau|或|または|又は|또는|±"},
    {Sense::Maybe,
     "maybe|perhaps|possibly|possible|probably|alternatively|alternative|otherwise|else|guess|"
     "actually|not sure|unsure|depending|could be|might be|may be|can be either|could also|"
     "might also|may also|can also|is also|also possible|as well|vielleicht|evtl|eventuell|"
     "alternativ|sonst|ansonsten|möglich|auch|peut-être|sinon|quizá|quizás|tal vez|forse|"
     "altrimenti|talvez|misschien|może|может|возможно|kanske|belki|可能|也许|?"},
    {Sense::Not,
     "compared to|compared "
     "with|not|never|cannot|neither|nor|wrong|false|incorrect|except|excluding|all but|anything "
     "but|"
     "everything but|other than|apart from|instead of|rather than|unlike|!=|✗|✘|❌|nicht|kein|keine|"
     "falsch|außer|statt|anstatt|pas|sauf|faux|non|não|excepto|salvo|tranne|niet|geen|nie|не|ні|"
     "inte|"
     "ikke|ei|nem|není|nu|değil|không|tidak|bukan|nahi|नहीं|δεν|όχι|لا|ليس|לא|不|ない|아니|아님"},
    {Sense::No, "no|nein"},
    {Sense::And, "and|&|then|und|sowie|dann|et|puis|y|e|и|och|和"},
    {Sense::But,
     "but|though|although|however|whereas|while|aber|sondern|jedoch|mais|pero|sino|ma|mas|maar|ale|"
     "но|但"},
    {Sense::Stop, ",|;|.|!|-|--|—"},
    {Sense::LineEnd, "\n"},
    {Sense::Colon, ":"},
    {Sense::Equals, "=|==|equals"},
    {Sense::Bound, ">=|<="},
    {Sense::StrictBound,
     ">|<|than|more than|greater than|larger than|less than|fewer than|mehr als|weniger als|plus "
     "de|"
     "moins de|más de|menos de|più di|mais de|meer dan|больше|более|меньше|менее|大于|超过|小于"},
    {Sense::Arrow, "->|-->|=>|==>|<=>"},
    {Sense::So,
     "so|makes|thus|hence|therefore|i.e.|i.e|which is|which gives|which makes|giving|rounded to|"
     "rounded up to|rounded down to|round up to|round down to|daher|deshalb|somit|folglich|d.h.|"
     "ergibt|macht|donc|c'est-à-dire|por lo tanto|por tanto|así que|entonces|es decir|o sea|quindi|"
     "dunque|cioè|portanto|ou seja|dus|więc|czyli|значит|поэтому|alltså|yani|所以|因此|よって"},
    {Sense::Because,
     "because|since|as|incl|incl.|inkl.|so that|such that|damit|sodass|of "
     "which|including|davon|dont|due "
     "to|bc|cause|reason|weil|da|denn|wegen|car|parce|puisque|porque|ya que|"
     "pues|puesto que|debido|perché|poiché|pois|omdat|want|ponieważ|bo|потому|так как|поскольку|"
     "eftersom|fordi|protože|çünkü|vì|karena|因为|由于|なぜなら"}};

std::string phrase_at(const Tokens& tokens, size_t first, size_t length) {
  std::string phrase = tokens[first].text;
  for (size_t i = first + 1; i < first + length; ++i) phrase.append(" ").append(tokens[i].text);
  return phrase;
}

std::string as_phrase(std::string_view words) {
  const Tokens tokens = split_tokens(words, Digits::Parted);
  return phrase_at(tokens, 0, tokens.size());
}

const std::map<std::string, Sense>& senses_by_phrase() {
  static const auto senses = [] {
    std::map<std::string, Sense> all;
    for (const auto& [sense, phrases] : kWordsBySense) {
      for (const std::string& words : split(phrases, '|')) all.emplace(as_phrase(words), sense);
    }
    return all;
  }();
  return senses;
}

Sense sense_of(const std::string& phrase) {
  const auto found = senses_by_phrase().find(phrase);
  return found == senses_by_phrase().end() ? Sense::None : found->second;
}

bool starts_phrase(const Token& word) {
  const std::string start = word.text + " ";
  const auto next = senses_by_phrase().lower_bound(start);
  return word.kind == Token::Word && next != senses_by_phrase().end() &&
         next->first.starts_with(start);
}

Sense sense_alone(const Tokens& tokens, size_t at) {
  const Token& token = tokens[at];
  const Token& next = token_at(tokens, at + 1);
  // The y of "y = 3" is a name, and the point of "threadIdx.x" ends no sentence.
  const bool is_name =
      token.kind == Token::Word && token.text.size() == 1 &&
      (next.kind > Token::Word || (token.is_glued && tokens[at - 1].kind == Token::Number));
  if (is_name || (token.text == "." && next.is_glued && next.kind == Token::Word))
    return Sense::None;
  const Sense sense = sense_of(token.text);
  if (sense != Sense::None || token.kind != Token::Word || token.is("x|times|fold|fach"))
    return sense;
  const auto unit = models::parse_unit(token.text);
  return unit && unit->dimension == models::kNumber && unit->scale == 1 ? Sense::Thing
                                                                        : Sense::None;
}

std::map<std::string, NumberWord, std::less<>> make_number_words() {
  std::map<std::string, NumberWord, std::less<>> words;
  const auto add = [&](NumberWord::Kind kind, std::string_view row, const auto& value_at) {
    double place = 0;
    for (const std::string& word : split_words(row))
      words.emplace(as_phrase(word), NumberWord{kind, value_at(place++)});
  };
  const auto from = [](double first) { return [first](double place) { return first + place; }; };
  for (const char* row :
       {"zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
        "fifteen sixteen seventeen eighteen nineteen",
        "null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn "
        "fünfzehn sechzehn siebzehn achtzehn neunzehn",
        "none once twice", "cero uno dos tres cuatro cinco seis siete ocho nueve diez"})
    add(NumberWord::Cardinal, row, from(0));
  add(NumberWord::Cardinal, "deux trois quatre cinq six sept huit neuf dix onze douze", from(2));
  add(NumberWord::Cardinal, "twenty thirty forty fifty sixty seventy eighty ninety",
      [](double place) { return 20 + 10 * place; });
  for (const char* row : {"first second third fourth fifth sixth seventh eighth ninth tenth",
                          "erste zweite dritte vierte fünfte", "ersten zweiten dritten vierten"})
    add(NumberWord::Ordinal, row, from(1));
  for (const char* row : {"half thirds quarter fifths sixths", "halves tiers quarters",
                          "hälfte drittel viertel fünftel"})
    add(NumberWord::Part, row, from(2));
  add(NumberWord::Scale, "hundred", from(100));
  for (const char* row : {"thousand million billion trillion", "tausend millionen milliarden",
                          "mille millions milliards", "mil millones"})
    add(NumberWord::Scale, row, [](double place) { return std::pow(1e3, place + 1); });
  return words;
}

}  // namespace

Tokens read_tokens(std::string_view text, Digits digits) {
  const Tokens plain = split_tokens(text, digits);
  Tokens tokens;
  for (size_t at = 0; at < plain.size(); ++at) {
    Token& token = tokens.emplace_back(plain[at]);
    if (token.kind == Token::Number) continue;
    token.sense = sense_alone(plain, at);
    if (!starts_phrase(token)) continue;
    for (size_t length = std::min(kLongestPhrase, plain.size() - at); length > 1; --length) {
      const std::string phrase = phrase_at(plain, at, length);
      if (sense_of(phrase) == Sense::None) continue;
      token = {Token::Word, phrase, token.is_glued, sense_of(phrase)};
      at += length - 1;
      break;
    }
  }
  return tokens;
}

bool suggests_rival(const Tokens& words) {
  return std::ranges::any_of(words, [](const Token& word) {
    return word.sense == Sense::Or || word.sense == Sense::Maybe ||
           word.is(
               "also|too|another|instead|i|my|me|i get|i got|i think|i "
               "believe|friend|partner|say|says|"
               "said|slides|lecture|book|seems|option|version|attempt|reading|interpretation|"
               "valid|plausible|acceptable|andere|anderen|ich|mein|laut|konnte|aussi|autre|peut");
  });
}

bool may_state_condition(const Tokens& words) {
  const auto is_condition = [](const Token& word) {
    return word.is(
        "if|when|unless|provided|assuming|counting|ignoring|without|case|wenn|falls|sofern|ohne|"
        "would|si|sans|sin|als|indien|hvis");
  };
  const auto is_unknown = [](const Token& word) {
    return word.is_content() && word.sense == Sense::None && word.text.size() > 2;
  };
  const auto is_familiar = [](const Token& word) {
    return is_telltale(word) || word.is("is|to|it|one|and|with|for|not|always|und|ist|est");
  };
  return std::ranges::any_of(words, is_condition) ||
         (std::ranges::count_if(words, is_unknown) > 1 && std::ranges::none_of(words, is_familiar));
}

bool only_explains(const Tokens& words) {
  const auto is_other_case = [](const Token& word) {
    return word.is(
        "had|gets|gives|found|answer|result|solution|ta|tutor|teacher|with|using|way|can|could|"
        "might|may|mit|kann|avec");
  };
  return words.size() >= 3 && std::ranges::any_of(words, &Token::is_content) &&
         std::ranges::any_of(words, is_telltale) && std::ranges::none_of(words, is_other_case) &&
         !suggests_rival(words) && !may_state_condition(words);
}

bool is_telltale(const Token& word) {
  return word.is(
      "the|only|are|take|takes|need|needs|faster|der|das|dem|nur|sind|braucht|les|seulement");
}

std::optional<NumberWord> number_word(std::string_view word) {
  static const auto words = make_number_words();
  const auto found = words.find(word);
  return found == words.end() ? std::nullopt : std::optional(found->second);
}

std::string_view unit_word(std::string_view word) {
  static const std::map<std::string_view, std::string_view> english{{"secondes", "s"},
                                                                    {"seconde", "s"},
                                                                    {"segundos", "s"},
                                                                    {"secondi", "s"},
                                                                    {"millisecondes", "ms"},
                                                                    {"milisegundos", "ms"},
                                                                    {"с", "s"},
                                                                    {"мс", "ms"},
                                                                    {"мкс", "us"},
                                                                    {"秒", "s"},
                                                                    {"毫", "m"},
                                                                    {"微", "u"},
                                                                    {"octets", "b"},
                                                                    {"ko", "kb"},
                                                                    {"mo", "mb"},
                                                                    {"go", "gb"},
                                                                    {"pro", "per"},
                                                                    {"par", "per"},
                                                                    {"por", "per"},
                                                                    {"op", "flop"},
                                                                    {"ops", "flops"},
                                                                    {"operations", "flop"},
                                                                    {"kernsekunden", "s"}};
  const auto found = english.find(word);
  return found == english.end() ? word : found->second;
}

bool is_misspelling(std::string_view typed, std::string_view word) {
  constexpr size_t kLeastLetters = 6;
  if (word.size() < kLeastLetters || std::ranges::any_of(word, is_digit) || typed.empty())
    return false;
  // A prefix may reverse a word's meaning, as in "asynchronous".
  if (typed[0] != word[0] && !(typed[0] == 'k' && word[0] == 'c')) return false;
  if (typed.size() == word.size()) {
    const size_t differing = std::inner_product(typed.begin(), typed.end(), word.begin(), size_t{0},
                                                std::plus{}, std::not_equal_to{});
    return differing <= (word.size() >= 10 || std::ranges::is_permutation(typed, word) ? 2 : 1);
  }
  const auto [shorter, longer] = std::ranges::minmax({typed, word}, {}, &std::string_view::size);
  const size_t common = std::ranges::mismatch(shorter, longer).in1 - shorter.begin();
  return shorter.substr(common) == longer.substr(common + 1);
}

bool is_same_word(std::string_view one, std::string_view other) {
  const size_t common = std::ranges::mismatch(one, other).in1 - one.begin();
  const size_t longer = std::max(one.size(), other.size());
  const bool has_digits =
      std::ranges::any_of(one, is_digit) || std::ranges::any_of(other, is_digit);
  return common == longer || (!has_digits && common >= 4 && 3 * common >= 2 * longer);
}

}  // namespace warpmark::submission
