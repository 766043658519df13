#pragma once

#include <optional>
#include <string>
#include <vector>

/// The words of dates and times in some 50 languages, as plain_words() spells them.
namespace warpmark::intake {

/// From 1 to 12, or 0 if the word names no month. Where languages disagree, as on "listopad", the
/// date's other words decide.
int month_named(const std::string& word, const std::vector<std::string>& date_words);
bool is_weekday(const std::string& word);
/// Whether "pm", "午前" or the like means after noon; nothing for any other word.
std::optional<bool> means_afternoon(const std::string& word);

}  // namespace warpmark::intake
