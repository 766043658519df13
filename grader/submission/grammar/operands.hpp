#pragma once

#include <optional>

#include "submission/answers/amount.hpp"
#include "submission/answers/numerals.hpp"
#include "submission/grammar/tokens.hpp"

namespace warpmark::submission {

/// The take_ functions advance `at` past what they have read.
std::optional<models::Unit> take_unit(const Tokens& tokens, size_t& at);
std::optional<double> take_number_words(const Tokens& tokens, size_t& at);
/// Adds what follows the first part of "1 h 5 min", "1 minute and 20 seconds" or "1:20 min".
bool take_rest_of_time(const Tokens& tokens, size_t& at, Amount& time, Convention convention);

/// An exponent of -1 gives the quotient.
Amount product_of(const Amount& left, const Amount& right, int exponent);
/// A bare number adopts the unit, except the 1 of "1 - 40 %". Unequal dimensions give NaN.
Amount in_unit_of(const Amount& amount, const Amount& other);

}  // namespace warpmark::submission
