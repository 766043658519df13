#include "models/hypercube.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "models/wrap.hpp"

namespace warpmark::models {
namespace {

constexpr int kMostDimensions = 30;
constexpr int kMostListedDimensions = 12;

uint64_t label_of(Quantity node, int64_t dimensions = kMostDimensions) {
  return whole_number(node, 0, (int64_t{1} << dimensions) - 1);
}

template <class Whole>
Quantity as_quantity(Whole number) {
  return {static_cast<double>(number)};
}

int dimensions_of(Quantity p) {
  const uint64_t nodes = whole_number(p, 1, int64_t{1} << kMostDimensions);
  if (!std::has_single_bit(nodes))
    throw ModelError(fmt::format("a hypercube has a power of two nodes, not {}", nodes));
  return std::countr_zero(nodes);
}

int last_dimension(Quantity root, Quantity node) {
  if (label_of(root) == label_of(node)) throw ModelError("the root receives nothing");
  return std::countr_zero(label_of(root) ^ label_of(node));
}

/// Each node adds its partner's total; with `only_from_below`, only that of a lower partner.
Numbers exchange(Numbers held, const Numbers& totals, int64_t dimension, bool only_from_below) {
  if (held.size() != totals.size()) throw ModelError("both lists need an entry for each node");
  if (dimension >= dimensions_of(as_quantity(held.size())))
    throw ModelError(fmt::format("{} nodes have no dimension {}", held.size(), dimension));
  for (size_t node = 0; node < held.size(); ++node) {
    const size_t partner = node ^ (size_t{1} << dimension);
    if (partner < node || !only_from_below) held[node] += totals[partner];
  }
  return held;
}

WorkedList by_steps(const std::vector<Numbers>& rows, const char* rule) {
  std::string working = rule;
  for (size_t i = 0; i < rows.size(); ++i)
    working += fmt::format("\nalong dimension {}: {}", i, to_string(list_of(rows[i])));
  return {table_of(rows), working};
}

}  // namespace

WorkedList hypercube_neighbours(Quantity node, Quantity dimensions) {
  const int64_t bits = whole_number(dimensions, 1, kMostDimensions);
  Numbers neighbours;
  for (int64_t bit = 0; bit < bits; ++bit)
    neighbours.push_back(static_cast<double>(label_of(node, bits) ^ (uint64_t{1} << bit)));
  return {list_of(neighbours),
          fmt::format("each bit of {} flipped", binary_digits(node, static_cast<int>(bits)))};
}

Worked hamming_distance(Quantity from, Quantity to) {
  const uint64_t differing = label_of(from) ^ label_of(to);
  return {as_quantity(std::popcount(differing)),
          fmt::format("the ones in {:b} xor {:b} = {:b}", label_of(from), label_of(to), differing)};
}

WorkedList hypercube_route(Quantity from, Quantity to) {
  Numbers route{from.value};
  for (uint64_t at = label_of(from); at != label_of(to);) {
    at ^= uint64_t{1} << std::countr_zero(at ^ label_of(to));
    route.push_back(static_cast<double>(at));
  }
  return {list_of(route),
          fmt::format("the bits of {:b} flipped, from the lowest", label_of(from) ^ label_of(to))};
}

Worked hypercube_links(Quantity p) {
  const int dimensions = dimensions_of(p);
  return {dimensions / 2.0 * p, fmt::format("{} nodes × {} links / 2 ends", p.value, dimensions)};
}

WorkedList doubling_receivers(Quantity root, Quantity dimensions, Quantity step) {
  const int64_t bits = whole_number(dimensions, 1, kMostListedDimensions);
  const int64_t dimension = bits - whole_number(step, 1, bits);
  const uint64_t stride = uint64_t{1} << dimension;
  Numbers receivers;
  for (uint64_t relative = stride; relative < (uint64_t{1} << bits); relative += 2 * stride)
    receivers.push_back(static_cast<double>(relative ^ label_of(root, bits)));
  std::ranges::sort(receivers);
  return {list_of(receivers),
          fmt::format("the nodes that have the message, with bit {} flipped", dimension)};
}

Worked doubling_step(Quantity root, Quantity dimensions, Quantity node) {
  const int64_t bits = whole_number(dimensions, 1, kMostDimensions);
  const int last =
      last_dimension(as_quantity(label_of(root, bits)), as_quantity(label_of(node, bits)));
  return {
      as_quantity(bits - last),
      fmt::format("{} dimensions - {}, the lowest bit that differs from the root's", bits, last)};
}

Worked doubling_sender(Quantity root, Quantity node) {
  const int last = last_dimension(root, node);
  return {as_quantity(label_of(node) ^ (uint64_t{1} << last)),
          fmt::format("{:b} with bit {} flipped", label_of(node), last)};
}

Worked message_time(Quantity ts, Quantity tw, Quantity m) {
  return {ts + tw * m, fmt::format("{} + {} × {}", to_string(ts), to_string(tw), to_string(m))};
}

Worked doubling_time(Quantity message, Quantity p) {
  return {dimensions_of(p) * message, fmt::format("{} × log2 {}", to_string(message), p.value)};
}

Worked scatter_gather_time(Quantity ts, Quantity tw, Quantity m, Quantity p) {
  return {2 * (dimensions_of(p) * ts + (p.value - 1) / p.value * (tw * m)),
          fmt::format("2 × ({0} × log2 {1} + {2} × {3} × {4} / {1})", to_string(ts), p.value,
                      to_string(tw), to_string(m), p.value - 1)};
}

Worked scatter_gather_from(Quantity ts, Quantity tw, Quantity p) {
  const int steps = dimensions_of(p);
  const double saved = steps - 2 * (p.value - 1) / p.value;
  if (saved <= 0) throw ModelError("on so few nodes, recursive doubling is always the faster");
  return {steps * ts / (saved * tw),
          fmt::format("{0} × {1} / ({2} × ({1} - 2 × {3} / {4}))", to_string(ts), steps,
                      to_string(tw), p.value - 1, p.value)};
}

WorkedList next_subcube_totals(const List& totals, Quantity dimension) {
  const Numbers held = numbers_of(totals);
  return {list_of(exchange(held, held, whole_number(dimension, 0, kMostDimensions), false)), ""};
}

WorkedList next_subcube_prefixes(const List& prefixes, const List& totals, Quantity dimension) {
  return {list_of(exchange(numbers_of(prefixes), numbers_of(totals),
                           whole_number(dimension, 0, kMostDimensions), true)),
          ""};
}

WorkedList subcube_totals(const List& values) {
  Numbers held = numbers_of(values);
  std::vector<Numbers> rows;
  for (int dimension = 0; dimension < dimensions_of(as_quantity(held.size())); ++dimension)
    rows.push_back(held = exchange(held, held, dimension, false));
  return by_steps(rows, "each node adds its partner's total");
}

WorkedList subcube_prefixes(const List& values, const List& totals) {
  Numbers held = numbers_of(values);
  Numbers sent = held;
  std::vector<Numbers> rows;
  for (const Numbers& totals_after : rows_of(totals)) {
    held = exchange(held, sent, static_cast<int64_t>(rows.size()), true);
    rows.push_back(held);
    sent = totals_after;
  }
  return by_steps(rows, "each node adds the total of a partner with a lower label");
}

void add_hypercube_functions(FunctionTable& table) {
  table.insert({
      {"doubling_receivers", wrap(doubling_receivers)},
      {"doubling_sender", wrap(doubling_sender)},
      {"doubling_step", wrap(doubling_step)},
      {"doubling_time", wrap(doubling_time)},
      {"hamming_distance", wrap(hamming_distance)},
      {"hypercube_links", wrap(hypercube_links)},
      {"hypercube_neighbours", wrap(hypercube_neighbours)},
      {"hypercube_route", wrap(hypercube_route)},
      {"message_time", wrap(message_time)},
      {"next_subcube_prefixes", wrap(next_subcube_prefixes)},
      {"next_subcube_totals", wrap(next_subcube_totals)},
      {"scatter_gather_from", wrap(scatter_gather_from)},
      {"scatter_gather_time", wrap(scatter_gather_time)},
      {"subcube_prefixes", wrap(subcube_prefixes)},
      {"subcube_totals", wrap(subcube_totals)},
  });
}

}  // namespace warpmark::models
