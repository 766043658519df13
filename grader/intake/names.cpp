#include "intake/names.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "support/encoding.hpp"
#include "support/text.hpp"

namespace warpmark::intake {
namespace {

/// Leaves room for a number and an extension within a file name's 255 bytes.
constexpr size_t kMostNameBytes = 200;

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

std::string mapped(std::string_view text, int options) {
  utf8proc_uint8_t* bytes = nullptr;
  const auto size = utf8proc_map(bytes_of(text), static_cast<utf8proc_ssize_t>(text.size()), &bytes,
                                 static_cast<utf8proc_option_t>(options | UTF8PROC_COMPOSE));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
  return size < 0 ? std::string(text) : std::string(reinterpret_cast<const char*>(bytes), size);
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
  return is_utf8(name) ? mapped(name, UTF8PROC_STABLE)
                       : convert_to_utf8(std::string(name), old_encoding);
}

std::vector<std::string> plain_words(std::string_view text) {
  const std::string plain =
      is_ascii(text) ? lower(text)
                     : mapped(text, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK);
  std::string words;
  for (std::string_view rest = plain; !rest.empty();) {
    utf8proc_int32_t point = 0;
    const auto read =
        utf8proc_iterate(bytes_of(rest), static_cast<utf8proc_ssize_t>(rest.size()), &point);
    const size_t length = read > 0 ? read : 1;
    const char group = read > 0 ? utf8proc_category_string(point)[0] : 'C';
    words += group == 'L' || group == 'N' ? rest.substr(0, length) : " ";
    rest.remove_prefix(length);
  }
  std::vector<std::string> parts = split(words, ' ');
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
      !contains(".zip.tar.tgz.tbz2.txz.gz.bz2.xz.zst.7z.rar.", lower(name.substr(dot)) + "."))
    return "";
  const std::string stem = name.substr(0, dot);
  // Canvas makes "a.tar-1.gz" of a second "a.tar.gz".
  const std::string bare = lower(without_counter(stem));
  return bare.size() > 4 && bare.ends_with(".tar") ? stem.substr(0, bare.size() - 4) : stem;
}

std::string without_copy_suffix(const std::string& name) {
  const size_t dot = std::min(name.rfind('.'), name.size());
  return std::string(without_counter(std::string_view(name).substr(0, dot))) + name.substr(dot);
}

}  // namespace warpmark::intake
