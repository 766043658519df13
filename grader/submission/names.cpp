#include "submission/names.hpp"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>

#include "support/encoding.hpp"
#include "support/text.hpp"

namespace warpmark::submission {
namespace {

/// The limit leaves room for a number and an extension within a file name's 255 bytes.
constexpr size_t kMostNameBytes = 200;

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

icu::UnicodeString normalized(const icu::UnicodeString& text,
                              const icu::Normalizer2* (*form)(UErrorCode&)) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = form(status);
  return normalizer ? normalizer->normalize(text, status) : text;
}

std::string composed_utf8(const icu::UnicodeString& text) {
  std::string bytes;
  return normalized(text, icu::Normalizer2::getNFCInstance).toUTF8String(bytes);
}

bool is_uuid(std::string_view text) {
  return text.size() == 36 && std::ranges::count(text, '-') == 4 &&
         text.find_first_not_of("0123456789abcdef-") == std::string_view::npos;
}

std::string_view without_counter(std::string_view stem) {
  constexpr size_t kUuidSuffix = 37;
  if (stem.size() > kUuidSuffix && stem[stem.size() - kUuidSuffix] == '-' &&
      is_uuid(stem.substr(stem.size() - kUuidSuffix + 1)))
    return stem.substr(0, stem.size() - kUuidSuffix);
  const bool in_brackets = stem.ends_with(')');
  const size_t start = stem.rfind(in_brackets ? '(' : '-');
  if (start == 0 || start == std::string_view::npos) return stem;
  const std::string_view count =
      stem.substr(start + 1, stem.size() - start - (in_brackets ? 2 : 1));
  return is_whole_number(count) && count.size() <= 2 ? trim(stem.substr(0, start)) : stem;
}

}  // namespace

std::string composed(std::string_view name, const char* old_encoding) {
  if (is_ascii(name)) return std::string(name);
  return is_utf8(name) ? composed_utf8(icu::UnicodeString::fromUTF8(name))
                       : convert_to_utf8(name, old_encoding);
}

std::vector<std::string> plain_words(std::string_view text) {
  const icu::UnicodeString plain = normalized(
      normalized(icu::UnicodeString::fromUTF8(text), icu::Normalizer2::getNFKCCasefoldInstance),
      icu::Normalizer2::getNFDInstance);
  icu::UnicodeString words;
  for (int32_t at = 0; at < plain.length(); at = plain.moveIndex32(at, 1)) {
    const UChar32 point = plain.char32At(at);
    const uint32_t category = U_GET_GC_MASK(point);
    if ((category & U_GC_M_MASK) == 0)
      words.append((category & (U_GC_L_MASK | U_GC_N_MASK)) != 0 ? point : UChar32{' '});
  }
  std::vector<std::string> parts = split(composed_utf8(words), ' ');
  std::erase(parts, "");
  return parts;
}

std::string folded(std::string_view text) { return join(plain_words(text), ""); }

std::string shown(std::string_view name) {
  return replace_all(replace_all(printable(name, kMostNameBytes), "\n", " "), "\t", " ");
}

std::string some_of(std::vector<std::string> names) {
  constexpr size_t kMostNamed = 10;
  if (names.size() <= kMostNamed) return join(names, ", ");
  const size_t more = names.size() - kMostNamed;
  names.resize(kMostNamed);
  return join(names, ", ") + " and " + std::to_string(more) + " more";
}

std::string safe_id(std::string_view name) {
  std::string id = replace_all(replace_all(shown(name), "/", "_"), "\\", "_");
  if (id.starts_with('.')) id[0] = '_';
  return id.empty() ? "_" : id;
}

bool is_metadata(std::string_view name) {
  return (name.starts_with('.') && name != "..") || name == "__MACOSX" || name == "Thumbs.db" ||
         name == "desktop.ini" || name == "pax_global_header";
}

bool is_build_file(const fs::path& file) {
  const std::string name = lower(file.filename().string());
  return name == "makefile" || name == "gnumakefile" || name == "cmakelists.txt" ||
         name.ends_with(".mk") || name.ends_with(".cmake") || name.ends_with(".sh");
}

std::string archive_stem(const std::string& name) {
  const size_t dot = name.rfind('.');
  if (dot == 0 || dot == std::string::npos ||
      !contains(".zip.tar.tgz.tbz2.txz.tzst.gz.bz2.xz.zst.7z.rar.", lower(name.substr(dot)) + "."))
    return "";
  const std::string stem = name.substr(0, dot);
  // Canvas renames a second "a.tar.gz" to "a.tar-1.gz".
  const std::string bare = lower(without_counter(stem));
  return bare.size() > 4 && bare.ends_with(".tar") ? stem.substr(0, bare.size() - 4) : stem;
}

std::string without_copy_suffix(const std::string& name) {
  const size_t dot = std::min(name.rfind('.'), name.size());
  return std::string(without_counter(std::string_view(name).substr(0, dot))) + name.substr(dot);
}

}  // namespace warpmark::submission
