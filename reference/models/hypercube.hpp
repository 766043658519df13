#pragma once

#include "models/functions.hpp"

/// Message passing on a hypercube. Nodes are given by their labels as numbers, `p` is a number of
/// nodes and a power of two, and a message of m words takes ts + tw m.
namespace warpmark::models {

WorkedList hypercube_neighbours(Quantity node, Quantity dimensions);
Worked hamming_distance(Quantity from, Quantity to);
/// With both ends, lowest dimension first.
WorkedList hypercube_route(Quantity from, Quantity to);
Worked hypercube_links(Quantity p);

/// A broadcast by recursive doubling, highest dimension first. Steps count from 1.
WorkedList doubling_receivers(Quantity root, Quantity dimensions, Quantity step);
Worked doubling_step(Quantity root, Quantity dimensions, Quantity node);
Worked doubling_sender(Quantity root, Quantity node);

Worked message_time(Quantity ts, Quantity tw, Quantity m);
Worked doubling_time(Quantity message, Quantity p);
/// A broadcast as a scatter and an all-gather, and the m from which that is the faster.
Worked scatter_gather_time(Quantity ts, Quantity tw, Quantity m, Quantity p);
Worked scatter_gather_from(Quantity ts, Quantity tw, Quantity p);

/// The prefix sum, lowest dimension first: what the nodes hold after the exchange along one
/// dimension, given what they held before it; and tables with a row for each dimension.
WorkedList next_subcube_totals(const List& totals, Quantity dimension);
WorkedList next_subcube_prefixes(const List& prefixes, const List& totals, Quantity dimension);
WorkedList subcube_totals(const List& values);
WorkedList subcube_prefixes(const List& values, const List& totals);

void add_hypercube_functions(FunctionTable& table);

}  // namespace warpmark::models
