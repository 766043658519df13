#pragma once

#include <vector>

#include "marking/checks/paper/headings.hpp"
#include "marking/checks/paper/measurements.hpp"

namespace warpmark::checks {

/// Sets `data.guess` for data that was read from these column positions, x first.
void note_guesses(const spec::Table& table, const submission::Csv& csv,
                  const std::vector<Heading>& headings, const std::vector<size_t>& positions,
                  Measurements& data);

result::Finding resting_on(const Guess& guess, result::Finding finding);
void hold_answers_from_data(const spec::Part& part, const Guess& guess, result::Part& marks);

}  // namespace warpmark::checks
