#pragma once

#include <optional>
#include <string>
#include <vector>

/// These functions know some 50 languages, and take words as plain_words() spells them.
namespace warpmark::intake {

/// Returns 1 to 12, or 0 for no month. `date_words` settle an ambiguous name such as "listopad".
int month_named(const std::string& word, const std::vector<std::string>& date_words);
bool is_weekday(const std::string& word);
/// Returns true for words like "pm", false for words like "午前", and nothing for other words.
std::optional<bool> means_afternoon(const std::string& word);

}  // namespace warpmark::intake
