#include <cmath>

#include "marking/benchmark/output/printed.hpp"
#include "targets.hpp"

namespace warpmark::fuzz {

/// As what a benchmark printed.
bool report(std::string_view input) {
  using enum benchmark::Dialect;
  bool has_numbers = false;
  for (const benchmark::Dialect dialect : {Plain, ThousandsComma, DecimalComma}) {
    for (const benchmark::PrintedNumber& number : benchmark::read_output(input, dialect).numbers) {
      has_numbers = true;
      const bool has_digits = number.text.find_first_of("0123456789") != std::string::npos;
      expect(!has_digits || !std::isnan(number.value), "digits make a number");
      expect(number.precision >= 0 && std::isfinite(number.precision),
             "its precision is a distance");
    }
  }
  return has_numbers;
}

}  // namespace warpmark::fuzz
