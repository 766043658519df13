#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpmark {

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
bool contains(std::string_view text, std::string_view part);
bool is_digit(char c);
bool is_letter(char c);
bool is_whole_number(std::string_view text);
size_t leading_digits(std::string_view text);
/// `words` is written as "yes|y|true".
bool is_one_of(std::string_view word, std::string_view words);
std::vector<std::string> split(std::string_view text, char separator);
std::vector<std::string> split_words(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
std::string counted(uint64_t count, std::string_view singular, std::string_view plural = {});

/// Returns " Did you mean 'x'?" for a near miss, or else a sentence that lists the choices.
std::string suggest(std::string_view word, const std::vector<std::string>& choices);

/// Detects the encoding, and returns UTF-8 with LF line ends and no byte order mark.
std::string decode_text(std::string_view bytes);
/// Returns valid UTF-8 with no controls but tab and newline, cut to about `limit` bytes.
std::string printable(std::string_view text, size_t limit = 4000);
std::string shell_word(std::string_view word);

}  // namespace warpmark
