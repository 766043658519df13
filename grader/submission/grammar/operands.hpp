#pragma once

#include <optional>

#include "submission/answers/amount.hpp"
#include "submission/answers/numerals.hpp"
#include "submission/grammar/tokens.hpp"

/// The units and number words of a term, and how its units combine.
namespace warpmark::submission {

/// These move `at` past what they have read.
std::optional<models::Unit> take_unit(const Tokens& tokens, size_t& at);
std::optional<double> take_number_words(const Tokens& tokens, size_t& at);
/// Adds what follows the first part of "1 h 5 min", "1 minute and 20 seconds" or "1:20 min".
bool take_rest_of_time(const Tokens& tokens, size_t& at, Amount& time, Convention convention);

/// With an exponent of -1 it is the quotient.
Amount product_of(const Amount& left, const Amount& right, int exponent);
/// A bare number takes on the unit, as in "18 + 45 ms", except for the whole in "1 - 40 %". The
/// number is NaN if the dimensions differ.
Amount in_unit_of(const Amount& amount, const Amount& other);

}  // namespace warpmark::submission
