// Part 4. Marking uses its own copy of this file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

/// One entry for each process. Clocks that meet in one call have the same length.
using Clock = std::vector<uint64_t>;

enum class Order { Before = 0, After = 1, Equal = 2, Concurrent = 3 };

/// Process `self` has a local event, or sends a message.
void tick(Clock& clock, int self);

/// Process `self` receives a message that carries `stamp`.
void receive(Clock& clock, int self, const Clock& stamp);

/// Before: the event with clock `a` happened before the one with clock `b`.
Order compare(const Clock& a, const Clock& b);

/// The places of those versions that happened before no other in the list, in any order. Of
/// versions with equal clocks, all or none are among them.
std::vector<size_t> latest(const std::vector<Clock>& versions);
