#include "course/grading/pseudonyms.hpp"

#include <fmt/format.h>

#include <array>

#include "support/hash.hpp"

namespace warpmark::grading {

std::string pseudonym_of(const std::string& id, const std::string& secret) {
  static constexpr std::array kColours{"amber",  "azure",  "bronze", "coral", "crimson", "golden",
                                       "indigo", "ivory",  "jade",   "lilac", "olive",   "ruby",
                                       "russet", "silver", "teal",   "violet"};
  static constexpr std::array kAnimals{"badger", "bison", "crane",  "falcon", "gecko", "heron",
                                       "ibex",   "lynx",  "marten", "otter",  "owl",   "panda",
                                       "puffin", "raven", "seal",   "wren"};
  const uint64_t number =
      std::stoull(Hash().add(secret).add(id).finish().substr(0, 15), nullptr, 16);
  return fmt::format("{}-{}-{:05}", kColours.at(number % 16), kAnimals.at(number / 16 % 16),
                     number / 256 % 100'000);
}

}  // namespace warpmark::grading
