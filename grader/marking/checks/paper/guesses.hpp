#pragma once

#include <vector>

#include "marking/checks/paper/headings.hpp"
#include "marking/checks/paper/measurements.hpp"

namespace warpmark::checks {

/// Sets `data.guess` for data that was read from these positions, x first.
void note_guesses(const spec::Table& table, const submission::Csv& csv,
                  const std::vector<Heading>& headings, const std::vector<size_t>& positions,
                  Measurements& data);

/// Says in the finding what was guessed.
result::Finding resting_on(const Guess& guess, result::Finding finding);
/// Turns the losses for the part's answers that come from its data into reviews.
void hold_answers_from_data(const spec::Part& part, const Guess& guess, result::Part& marks);

}  // namespace warpmark::checks
