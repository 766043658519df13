#pragma once

#include "models/functions.hpp"

/// ND-range sizes and positions are lists with x first.
namespace warpmark::models {

WorkedList covering_range(const List& problem, const List& group);
WorkedList groups_in_range(const List& range, const List& group);
Worked items_outside(const List& range, const List& problem);
Worked place_in_group(const List& item, const List& group);

WorkedList efficiencies(const List& best_times, const List& times);
/// Pennycook, Sewall and Lee's metric is the harmonic mean, or 0 if an efficiency is 0.
Worked performance_portability(const List& efficiencies);

Worked energy_to_solution(Quantity power, Quantity time);
Worked energy_delay_gain(Quantity energy_before, Quantity time_before, Quantity energy_after,
                         Quantity time_after);
/// `dynamic` is the power at the full clock, and scales with the cube of the clock's `share`.
Worked power_at_clock(Quantity fixed, Quantity dynamic, Quantity share);
/// Returns the clock, at most `full_clock`, that minimises energy if time scales as 1 / clock.
Worked thriftiest_clock(Quantity fixed, Quantity dynamic, Quantity full_clock);

void add_portability_functions(FunctionTable& table);

}  // namespace warpmark::models
