#include "course/intake/calendar_words.hpp"

#include <unicode/udat.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "submission/names.hpp"
#include "support/text.hpp"

namespace warpmark::intake {
namespace {

/// English comes first, because it wins where languages spell different months alike.
constexpr const char* kCalendarLanguages =
    "en en_GB de de_AT fr es it pt nl ca gl eu ro sv da nb is fi et lv lt pl cs sk sl hr sr "
    "sr_Latn bs mk bg ru uk be el tr az kk hu sq ar he fa hi id ms vi th zh zh_Hant ja ko";

class CalendarWords {
 public:
  explicit CalendarWords(const std::string& language) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUDateFormatPointer format(udat_open(UDAT_PATTERN, UDAT_PATTERN,
                                                        (language + "@calendar=gregorian").c_str(),
                                                        u"UTC", -1, u"y", -1, &status));
    if (U_FAILURE(status)) return;
    for (const auto kind :
         {UDAT_MONTHS, UDAT_SHORT_MONTHS, UDAT_STANDALONE_MONTHS, UDAT_STANDALONE_SHORT_MONTHS}) {
      int number = 0;
      // Only the last word counts, since Catalan's "de març" includes a preposition.
      for (const submission::Names& words : symbols(format.getAlias(), kind)) {
        ++number;
        if (!words.empty()) months.emplace(words.back(), number);
      }
    }
    for (const auto kind : {UDAT_WEEKDAYS, UDAT_SHORT_WEEKDAYS}) {
      for (const submission::Names& words : symbols(format.getAlias(), kind))
        weekdays.insert(words.begin(), words.end());
    }
    for (const submission::Names& words : symbols(format.getAlias(), UDAT_AM_PMS))
      halves_of_day.push_back(join(words, ""));
  }

  std::map<std::string, int> months;
  std::set<std::string> weekdays;
  submission::Names halves_of_day;

 private:
  static std::vector<submission::Names> symbols(const UDateFormat* format,
                                                UDateFormatSymbolType kind) {
    std::vector<submission::Names> all;
    for (int32_t i = 0; i < udat_countSymbols(format, kind); ++i) {
      std::array<UChar, 64> symbol{};
      UErrorCode status = U_ZERO_ERROR;
      udat_getSymbols(format, kind, i, symbol.data(), symbol.size() - 1, &status);
      std::string text;
      all.push_back(submission::plain_words(icu::UnicodeString(symbol.data()).toUTF8String(text)));
    }
    return all;
  }
};

const std::vector<CalendarWords>& calendars() {
  static const submission::Names languages = split_words(kCalendarLanguages);
  static const std::vector<CalendarWords> all(languages.begin(), languages.end());
  return all;
}

}  // namespace

int month_named(const std::string& word, const std::vector<std::string>& date_words) {
  std::map<ptrdiff_t, std::set<int>> months_by_fit;
  for (const CalendarWords& calendar : calendars()) {
    if (!calendar.months.contains(word)) continue;
    if (&calendar == &calendars().front()) return calendar.months.at(word);
    const auto is_its_weekday = [&](const std::string& other) {
      return calendar.weekdays.contains(other);
    };
    months_by_fit[std::ranges::count_if(date_words, is_its_weekday)].insert(
        calendar.months.at(word));
  }
  if (months_by_fit.empty() || months_by_fit.rbegin()->second.size() > 1) return 0;
  return *months_by_fit.rbegin()->second.begin();
}

bool is_weekday(const std::string& word) {
  return std::ranges::any_of(
      calendars(), [&](const CalendarWords& calendar) { return calendar.weekdays.contains(word); });
}

std::optional<bool> means_afternoon(const std::string& word) {
  for (const CalendarWords& calendar : calendars()) {
    const auto found = std::ranges::find(calendar.halves_of_day, word);
    if (found != calendar.halves_of_day.end()) return found != calendar.halves_of_day.begin();
  }
  return std::nullopt;
}

}  // namespace warpmark::intake
