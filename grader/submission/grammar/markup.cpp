#include "submission/grammar/markup.hpp"

#include <unicode/errorcode.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "support/text.hpp"

namespace warpmark::submission {
namespace {

using Substitutes = std::vector<std::pair<std::string_view, std::string_view>>;

std::string substituted(std::string text, const Substitutes& substitutes) {
  for (const auto& [from, to] : substitutes) text = replace_all(std::move(text), from, to);
  return text;
}

std::string without_unicode_forms(std::string_view text) {
  // Unicode folding would turn 10¹⁵ into 1015 and ≠ into =. Superscripts are wrapped in control
  // characters, so that a run of them gets a single ^.
  static const Substitutes signs{
      {"⁰", "\0020\003"}, {"¹", "\0021\003"}, {"²", "\0022\003"}, {"³", "\0023\003"},
      {"⁴", "\0024\003"}, {"⁵", "\0025\003"}, {"⁶", "\0026\003"}, {"⁷", "\0027\003"},
      {"⁸", "\0028\003"}, {"⁹", "\0029\003"}, {"⁻", "\002-\003"}, {"\003\002", ""},
      {"\002", "^"},      {"\003", ""},       {"₂", "_2"},        {"≠", "!="},
      {"½", " 1/2"},      {"⅓", " 1/3"},      {"⅔", " 2/3"},      {"¼", " 1/4"},
      {"¾", " 3/4"},      {"，", ", "},       {"、", ", "},       {"。", ". "},
      {"−", "-"},         {"–", "-"},         {"‑", "-"},         {"’", "'"},
      {"‘", "'"},         {"“", " "},         {"”", " "},         {"„", " "},
      {"×", " x "},       {"·", "*"},         {"⋅", "*"},         {"∗", "*"},
      {"÷", "/"},         {"≈", "="},         {"≃", "="},         {"≅", "="},
      {"≥", ">="},        {"≤", "<="},        {"→", "->"},        {"⟶", "->"},
      {"↦", "->"},        {"⇒", "=>"},        {"⟹", "=>"},        {"∴", "=>"},
      {"∥", "||"},        {"‖", "||"},        {"⟨", "("},         {"⟩", ")"},
      {"⌈", " ceil("},    {"⌉", ")"},         {"⌊", " floor("},   {"⌋", ")"},
      {"√", " sqrt "},    {"⊕", " xor "},     {"•", " "},         {"☐", "[ ]"}};
  const std::string plain = substituted(printable(text, std::string::npos), signs);
  icu::ErrorCode status;
  const icu::UnicodeString parted = icu::Normalizer2::getNFDInstance(status)->normalize(
      icu::Normalizer2::getNFKCCasefoldInstance(status)->normalize(
          icu::UnicodeString::fromUTF8(plain), status),
      status);
  icu::UnicodeString bare;
  for (int32_t at = 0; at < parted.length(); at = parted.moveIndex32(at, 1)) {
    if ((U_GET_GC_MASK(parted.char32At(at)) & U_GC_M_MASK) == 0) bare.append(parted.char32At(at));
  }
  std::string bytes;
  return icu::Normalizer2::getNFCInstance(status)->normalize(bare, status).toUTF8String(bytes);
}

/// An unlisted LaTeX command stands for its name, as \log does, or only styles its argument.
std::string_view meaning_of_command(std::string_view name, bool has_argument) {
  static const std::map<std::string_view, std::string_view> meanings{
      {"cdot", "*"},   {"times", " x "},  {"div", "/"},         {"approx", "="},
      {"simeq", "="},  {"sim", "~"},      {"ge", ">="},         {"geq", ">="},
      {"le", "<="},    {"leq", "<="},     {"ne", "!="},         {"neq", "!="},
      {"to", "->"},    {"implies", "=>"}, {"rightarrow", "->"}, {"therefore", "=>"},
      {"mu", "μ"},     {"pm", "±"},       {"parallel", "||"},   {"oplus", "xor"},
      {"bmod", "mod"}, {"sqrt", "sqrt"},  {"lceil", "ceil("},   {"lfloor", "floor("},
      {"rceil", ")"},  {"rfloor", ")"},   {"langle", "("},      {"rangle", ")"},
      {"left", ""},    {"right", ""},     {"quad", ""},         {"displaystyle", ""}};
  const auto found = meanings.find(name);
  return found != meanings.end() ? found->second : has_argument ? "" : name;
}

using Braces = std::pair<std::string_view, std::string_view>;

/// `next` receives the replacements for the pair of braces that follows the command.
std::string take_command(std::string_view text, size_t& at, Braces& next) {
  if (!is_letter(text[at])) {
    const char escaped = text[at++];
    return {contains("%{}_&", {&escaped, 1}) ? escaped : escaped == '\\' ? ';' : ' '};
  }
  const std::string_view name(text.begin() + at,
                              std::find_if_not(text.begin() + at, text.end(), is_letter));
  at += name.size();
  if (name == "begin" || name == "end") at = std::min(text.find('}', at), text.size() - 1) + 1;
  const bool has_argument = name == "begin" || name == "end" || text.substr(at, 1) == "{";
  if (has_argument) next = {" ", " "};
  if (name == "sqrt") next = {"(", ")"};
  if (name.ends_with("frac")) next = {"((", ")/"};
  return std::string(" ").append(meaning_of_command(name, has_argument));
}

std::string without_latex(std::string_view text) {
  std::string plain;
  std::vector<std::string_view> closers;
  Braces next{"{", "}"};
  for (size_t at = 0; at < text.size();) {
    const char c = text[at++];
    const Braces braces = std::exchange(next, {"{", "}"});
    if (c == '{') {
      plain += braces.first;
      closers.push_back(braces.second);
    } else if (c == '}' && !closers.empty()) {
      plain += closers.back();
      if (closers.back() == ")/") next = {"(", "))"};
      if (closers.back() == " ") next = {" ", " "};
      closers.pop_back();
    } else if (c != '\\' || at == text.size()) {
      plain += c;
      if (c == '^') next = {"(", ")"};
      if (c == '_') next = {"", ""};
    } else {
      plain += take_command(text, at, next);
    }
  }
  return plain;
}

std::string without_markdown(std::string text) {
  for (size_t start = text.find("~~"); start != std::string::npos; start = text.find("~~", start)) {
    const size_t end = text.find("~~", start + 2);
    if (end == std::string::npos) break;
    std::fill_n(text.begin() + start, end + 2 - start, ' ');
  }
  // 2**10 and 2 ** 10 are powers; other pairs of stars mark bold text.
  for (size_t at = text.find("**"); at != std::string::npos; at = text.find("**", at + 2)) {
    const size_t gap = at > 0 && text[at - 1] == ' ' && text[at + 2] == ' ' ? 1 : 0;
    const bool is_power = at > gap && at + 2 + gap < text.size() &&
                          !contains(" \n=:,(", text.substr(at - 1 - gap, 1)) &&
                          (is_digit(text[at + 2 + gap]) || text[at + 2 + gap] == '(');
    text.replace(at, 2, is_power ? "^ " : "  ");
  }
  static const Substitutes marks{{"[x] ", " "}, {"[ ] ", " not "}, {"$", ""},    {"`", ""},
                                 {"\"", " "},   {"n't", " not"},   {"'s ", " "}, {"{,}", ","}};
  return substituted(std::move(text), marks);
}

}  // namespace

std::string without_markup(std::string_view text) {
  // This fast path covers nearly every cell of a data file.
  if (text.find_first_not_of("0123456789.,;+-e \t") == std::string::npos) return std::string(text);
  const bool is_ascii = std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; });
  return without_latex(without_markdown(is_ascii ? lower(text) : without_unicode_forms(text)));
}

}  // namespace warpmark::submission
