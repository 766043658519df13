#pragma once

#include <clocale>

namespace warpmark::submission {

/// Switches the thread to UTF-8 for a scope, since libarchive converts names by the locale.
class Utf8Locale {
 public:
  Utf8Locale() : before_(uselocale(utf8())) {}
  ~Utf8Locale() { uselocale(before_); }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;

 private:
  static locale_t utf8() {
    static auto* const locale = [] {
      auto* const neutral = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
      return neutral ? neutral : newlocale(LC_CTYPE_MASK, "en_US.UTF-8", nullptr);
    }();
    return locale;
  }

  locale_t before_;
};

}  // namespace warpmark::submission
