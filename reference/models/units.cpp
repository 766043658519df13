#include "models/units.hpp"

#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <map>
#include <string>
#include <vector>

namespace warpmark::models {
namespace {

using Words = std::vector<std::string>;
using UnitTable = std::map<std::string, Unit, std::less<>>;

void add(UnitTable& table, const Words& prefixes, const Words& stems, const Words& suffixes,
         Unit unit) {
  for (const auto& prefix : prefixes) {
    for (const auto& stem : stems) {
      for (const auto& suffix : suffixes)
        table.emplace(std::string(prefix).append(stem).append(suffix), unit);
    }
  }
}

Unit plain(double scale, Dimension dimension) { return {scale, dimension, scale}; }

void add_prefixed_units(UnitTable& table) {
  const std::array<Words, 7> decimal{{{""},
                                      {"k", "kilo"},
                                      {"m", "mega"},
                                      {"g", "giga"},
                                      {"t", "tera"},
                                      {"p", "peta"},
                                      {"e", "exa"}}};
  const std::array<Words, 7> binary{
      {{}, {"ki", "kibi"}, {"mi", "mebi"}, {"gi", "gibi"}, {"ti", "tebi"}, {"pi"}, {}}};
  const Words per_second{"/s",   "/sec",   "/second",   "/sek",       "/sekunde", "ps",
                         "pers", "persec", "persecond", "prosekunde", "s-1",      "sec"};
  const Words bytes{"b", "byte", "bytes"};
  const Words flops{"flop", "flops"};
  for (int step = 0; step < 7; ++step) {
    const double thousands = std::pow(1e3, step);
    const double twos = std::pow(1024.0, step);
    const Words& prefix = decimal.at(step);
    add(table, prefix, bytes, {""}, {thousands, kBytes, twos});
    add(table, prefix, bytes, per_second, {thousands, kBandwidth, twos});
    add(table, prefix, {"bit", "bits"}, per_second, {thousands / 8, kBandwidth, twos / 8});
    add(table, binary.at(step), bytes, {""}, plain(twos, kBytes));
    add(table, binary.at(step), bytes, per_second, plain(twos, kBandwidth));
    add(table, binary.at(step), bytes, {"s"}, plain(twos, kBandwidth));
    add(table, prefix, {"flop"}, {""}, plain(thousands, kFlops));
    add(table, prefix, {"flops"}, {""}, plain(thousands, kFlopRate));
    add(table, prefix, flops, per_second, plain(thousands, kFlopRate));
    add(table, prefix, {"hz"}, {""}, plain(thousands, kFrequency));
    add(table, prefix, {"j", "joule", "joules", "ws"}, {""}, plain(thousands, kEnergy));
    add(table, prefix, {"wh", "watthour", "watthours"}, {""}, plain(3600 * thousands, kEnergy));
    add(table, prefix, {"w", "watt", "watts", "j/s"}, {""}, plain(thousands, kPower));
    if (step == 0) continue;
    add(table, prefix, bytes, {"s"}, {thousands, kBandwidth, twos});
    add(table, prefix, {"f"}, {"", "/s", "/sec"}, plain(thousands, kFlopRate));
  }
}

UnitTable make_table() {
  UnitTable table;
  const Words seconds{"s", "sec", "secs", "second", "seconds", "sek", "sekunde", "sekunden"};
  add(table, {""}, seconds, {""}, plain(1, kTime));
  add(table, {"m", "milli"}, seconds, {""}, plain(1e-3, kTime));
  add(table, {"u", "µ", "μ", "mu", "micro", "mikro"}, seconds, {""}, plain(1e-6, kTime));
  add(table, {"n", "nano"}, seconds, {""}, plain(1e-9, kTime));
  add(table, {""}, {"min", "mins", "minute", "minutes", "minuten"}, {""}, plain(60, kTime));
  add(table, {""}, {"h", "hr", "hrs", "hour", "hours", "stunde", "stunden"}, {""},
      plain(3600, kTime));
  add(table, {""}, {"cycle", "cycles", "cy"}, {""}, plain(1, kCycles));
  add(table, {""}, {"%", "percent", "prozent"}, {""}, plain(0.01, kNumber));
  const Words counted{"",
                      "x",
                      "×",
                      "times",
                      ":1",
                      "fold",
                      "-fold",
                      "fach",
                      "-fach",
                      "thread",
                      "threads",
                      "threads/block",
                      "threadsperblock",
                      "element",
                      "elements",
                      "matrices"};
  add(table, {""}, counted, {""}, plain(1, kNumber));
  const Words things{"block",       "warp",     "lane",    "sector",    "bank",    "float",
                     "instruction", "register", "way",     "-way",      "step",    "round",
                     "node",        "rank",     "message", "hop",       "link",    "core",
                     "task",        "event",    "replica", "server",    "fault",   "failure",
                     "crash",       "pass",     "process", "processor", "general", "transaction",
                     "iteration",   "level",    "item",    "stage",     "worker"};
  add(table, {""}, things, {"", "s", "es"}, plain(1, kNumber));
  add(table, {"f", "flop", "flops"}, {"/", "per"}, {"b", "byte"}, plain(1, kIntensity));
  add(table, {"k", "thousand"}, {"", "threads"}, {""}, plain(1e3, kNumber));
  add(table, {"million", "mio"}, {"", "threads"}, {""}, plain(1e6, kNumber));
  add_prefixed_units(table);
  return table;
}

}  // namespace

std::optional<Unit> parse_unit(std::string_view text) {
  static const UnitTable table = make_table();
  std::string key;
  for (const unsigned char c : text) {
    if (std::string_view(" \t_.^*").find(static_cast<char>(c)) == std::string_view::npos) {
      key += static_cast<char>(std::tolower(c));
    }
  }
  const auto found = table.find(key);
  if (found == table.end()) return std::nullopt;
  return found->second;
}

std::optional<Quantity> parse_quantity(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || !std::isfinite(value)) return std::nullopt;
  const auto unit = parse_unit(text.substr(end - text.data()));
  if (!unit) return std::nullopt;
  return Quantity{value * unit->scale, unit->dimension};
}

}  // namespace warpmark::models
