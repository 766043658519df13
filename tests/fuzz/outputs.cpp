#include "marking/checks/values/tokens.hpp"
#include "submission/formats/pixels.hpp"
#include "targets.hpp"

namespace warpmark::fuzz {

/// The input is read as a file that a program wrote, in each format.
bool outputs(std::string_view input) {
  constexpr size_t kMostPixels = 1 << 16;
  for (const auto style :
       {checks::Tokens::Words, checks::Tokens::NumbersOnly, checks::Tokens::Table}) {
    double used = 0;
    checks::compare_texts(
        "it", input.substr(input.size() / 2), input.substr(0, input.size() / 2), style,
        [](size_t) { return checks::Tolerance(); }, used);
  }
  try {
    const Bytes file{std::string(input)};
    const submission::NumberArray numbers = input.starts_with("\x93")
                                                ? submission::read_npy(file)
                                                : submission::read_picture(file, kMostPixels);
    size_t count = 1;
    for (const size_t length : numbers.shape) count *= length;
    expect(numbers.shape.empty() || count == numbers.size(), "the shape has room for all numbers");
    for (size_t i = 0; i < numbers.size(); ++i)
      expect(!numbers.text(i).empty(), "each number can be shown");
    return true;
  } catch (const submission::UnreadableArray&) {
    return false;
  }
}

}  // namespace warpmark::fuzz
