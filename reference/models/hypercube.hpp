#pragma once

#include "models/functions.hpp"

/// Nodes are numeric labels, `p` is a power-of-two node count, and m words take ts + tw m.
namespace warpmark::models {

WorkedList hypercube_neighbours(Quantity node, Quantity dimensions);
Worked hamming_distance(Quantity from, Quantity to);
/// The route includes both ends and takes the lowest dimension first.
WorkedList hypercube_route(Quantity from, Quantity to);
Worked hypercube_links(Quantity p);

/// Recursive doubling broadcasts along the highest dimension first. Steps count from 1.
WorkedList doubling_receivers(Quantity root, Quantity dimensions, Quantity step);
Worked doubling_step(Quantity root, Quantity dimensions, Quantity node);
Worked doubling_sender(Quantity root, Quantity node);

Worked message_time(Quantity ts, Quantity tw, Quantity m);
Worked doubling_time(Quantity message, Quantity p);
/// These give the time of a scatter plus all-gather, and the m from which it beats doubling.
Worked scatter_gather_time(Quantity ts, Quantity tw, Quantity m, Quantity p);
Worked scatter_gather_from(Quantity ts, Quantity tw, Quantity p);

/// The prefix sum takes the lowest dimension first. The next_ functions give the state after one
/// exchange, and the others a table with a row for each dimension.
WorkedList next_subcube_totals(const List& totals, Quantity dimension);
WorkedList next_subcube_prefixes(const List& prefixes, const List& totals, Quantity dimension);
WorkedList subcube_totals(const List& values);
WorkedList subcube_prefixes(const List& values, const List& totals);

void add_hypercube_functions(FunctionTable& table);

}  // namespace warpmark::models
