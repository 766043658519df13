#pragma once

#include "models/functions.hpp"

/// ND-ranges, performance portability and energy. Sizes and places are lists with x first.
namespace warpmark::models {

/// The smallest global size that covers the problem with whole work-groups.
WorkedList covering_range(const List& problem, const List& group);
WorkedList groups_in_range(const List& range, const List& group);
Worked items_outside(const List& range, const List& problem);
/// A work-item's linear id within its work-group.
Worked place_in_group(const List& item, const List& group);

/// For each platform, the best time over the time taken.
WorkedList efficiencies(const List& best_times, const List& times);
/// Pennycook, Sewall and Lee's measure: the harmonic mean, or 0 if an efficiency is 0.
Worked performance_portability(const List& efficiencies);

Worked energy_to_solution(Quantity power, Quantity time);
/// The factor by which the product of energy and time falls.
Worked energy_delay_gain(Quantity energy_before, Quantity time_before, Quantity energy_after,
                         Quantity time_after);
/// The dynamic power is that at the full clock, and goes with the cube of `share` of that clock.
Worked power_at_clock(Quantity fixed, Quantity dynamic, Quantity share);
/// With that power, and a time that grows as the clock falls. It is at most the full clock.
Worked thriftiest_clock(Quantity fixed, Quantity dynamic, Quantity full_clock);

void add_portability_functions(FunctionTable& table);

}  // namespace warpmark::models
