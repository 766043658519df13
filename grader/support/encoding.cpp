#include "support/encoding.hpp"

#include <unicode/ucsdet.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "support/text.hpp"

namespace warpmark {
namespace {

constexpr const char* kWesternEncoding = "windows-1252";
/// ICU gives up to this confidence to any encoding that the bytes merely do not rule out.
constexpr int kIdleConfidence = 20;
/// Fewer distinct non-ASCII bytes than this are too little evidence for a script.
constexpr size_t kLeastDistinctBytes = 5;

std::string detected(std::string_view bytes, std::string_view family) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<int32_t>(bytes.size()), &status);
  int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const UCharsetMatch* match : std::span(matches, count)) {
    const std::string_view name = ucsdet_getName(match, &status);
    const bool is_ebcdic = name.starts_with("IBM");
    if (name.starts_with(family) && !is_ebcdic &&
        ucsdet_getConfidence(match, &status) > kIdleConfidence)
      return std::string(name);
  }
  return "";
}

/// Keeps only the non-ASCII words, since code and numbers would dominate ICU's statistics.
std::string non_ascii_words(std::string_view bytes) {
  const auto is_high = [](char c) { return static_cast<unsigned char>(c) > 0x7F; };
  const auto ends_word = [](char c) { return static_cast<unsigned char>(c) < '@'; };
  std::string words;
  std::set<char> distinct;
  while (!bytes.empty()) {
    const std::string_view word(bytes.begin(), std::ranges::find_if(bytes, ends_word));
    if (std::ranges::any_of(word, is_high)) words.append(word).append(" ");
    std::ranges::copy_if(word, std::inserter(distinct, distinct.end()), is_high);
    bytes.remove_prefix(std::min(word.size() + 1, bytes.size()));
  }
  return distinct.size() < kLeastDistinctBytes ? "" : words;
}

std::string encoding_of(std::string_view bytes) {
  // UTF-16 and UTF-32 without a byte order mark can be valid UTF-8; zero bytes reveal them.
  const bool is_valid = is_utf8(bytes);
  if (is_valid && bytes.find('\0') == std::string_view::npos) return "UTF-8";
  if (std::string unicode = detected(bytes, "UTF-"); !unicode.empty()) return unicode;
  if (is_valid) return "UTF-8";
  // ICU names the standard encodings, but users save in the Windows code pages that extend them.
  static const std::map<std::string, std::string> as_saved{{"", kWesternEncoding},
                                                           {"ISO-8859-1", kWesternEncoding},
                                                           {"ISO-8859-2", "windows-1250"},
                                                           {"EUC-KR", "windows-949"}};
  const std::string words = non_ascii_words(bytes);
  const std::string name = words.empty() ? "" : detected(words, "");
  return as_saved.contains(name) ? as_saved.at(name) : name;
}

}  // namespace

bool is_utf8(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<int32_t>(text.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

std::string convert_to_utf8(std::string_view bytes, const char* encoding) {
  std::string text;
  return icu::UnicodeString(bytes.data(), static_cast<int32_t>(bytes.size()), encoding)
      .toUTF8String(text);
}

std::string decode_text(std::string_view bytes) {
  const std::string text = convert_to_utf8(bytes, encoding_of(bytes).c_str());
  return replace_all(replace_all(replace_all(text, "\uFEFF", ""), "\r\n", "\n"), "\r", "\n");
}

}  // namespace warpmark
