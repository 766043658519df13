// Part 4. vector_clock.hpp says what each function does.
#include "vector_clock.hpp"

void tick(Clock& clock, int self) {}

void receive(Clock& clock, int self, const Clock& stamp) {}

Order compare(const Clock& a, const Clock& b) { return Order::Equal; }

std::vector<size_t> latest(const std::vector<Clock>& versions) { return {}; }
