#include "marking/benchmark/workload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "marking/spec/assignment.hpp"
#include "marking/spec/extension.hpp"
#include "support/text.hpp"

namespace warpmark::benchmark {
namespace {

using spec::Node;
using spec::Shape;

constexpr std::array kMeanings{"upload", "compute", "download", "time", "bandwidth", "other"};

Shape workload_shape() {
  return spec::map_of(
      {{"elements", Shape::Text, "The name of the argument that gives the array's length.",
        spec::kRequired},
       {"repetitions", Shape::Text, "The name of the argument that gives the number of launches.",
        spec::kRequired},
       {"blocks", Shape::Text, "The name of the argument that gives the number of blocks.",
        spec::kRequired},
       {"threads", Shape::Text, "The name of the argument that gives the threads per block.",
        spec::kRequired},
       {"element", Shape::Expression, "The size of an element: 4 B for float or 8 B for double.",
        spec::kRequired},
       {"factor", Shape::Number,
        "The factor by which each launch multiplies every element. It cannot be 0 or 1.",
        spec::kRequired},
       {"accesses", Shape::Number, "The number of reads and writes of each element in one launch.",
        spec::kRequired}});
}

Shape words_shape() {
  std::vector<spec::Key> keys;
  for (const char* name : kMeanings)
    keys.push_back({name, spec::list_of(Shape::Text),
                    fmt::format("Words that label {} figures in the program's output.", name)});
  return spec::map_of(keys);
}

/// The limits grow with the array, and each launch is replayed to see what it does to the array.
void fit_runs_to_workload(spec::Program& program, const spec::Assignment& assignment) {
  const spec::Bindings& bindings = assignment.bindings;
  const Node& node = program.place;
  if (program.is_on_host())
    node["workload"].fail("`workload` is for CUDA programs. Remove it, or the `toolchain`.");
  if (node.find("reference"))
    node["reference"].fail("`reference` does not go with a `workload`. Remove it.");
  const Node* limits = node.find("limits");
  const Node* time = limits ? limits->find("cpu_time_per_element") : nullptr;
  const Node* count = limits ? limits->find("instructions_per_element") : nullptr;
  const double seconds = time ? spec::Expression(*time).evaluate_as(models::kTime, bindings) : 0;
  const double instructions = count ? count->number() : 0;
  program.adjust_run = [=, workload = load_workload(program, bindings)](
                           const spec::Arguments& arguments, spec::RunSettings& settings) {
    const uint64_t elements = arguments.at(workload.elements);
    settings.cpu_seconds += seconds * static_cast<double>(elements);
    settings.instructions += instructions * static_cast<double>(elements);
    settings.launches = arguments.at(workload.repetitions);
    settings.replay_factor = workload.factor;
    settings.expected_bytes = elements * workload.element_bytes;
  };
}

void check_sweep(const spec::Assignment& assignment, const spec::Part& part) {
  if (!part.table || !part.table->sweep) return;
  const Node& node = part.place["table"]["sweep"];
  const spec::Part* source = assignment.part(part.table->sweep->part);
  if (!source || !source->program || !source->program->place.find("workload"))
    node["part"].fail("name a part that has a `program` with a `workload`.");
  std::vector<std::string> fixed = source->program->arguments;
  if (std::erase(fixed, part.table->x.name) == 0) {
    part.place["table"]["x"].fail("a swept column is named after an argument." +
                                  suggest(part.table->x.name, fixed));
  }
  for (const std::string& name : fixed) node["arguments"].only(fixed)[name];
}

void check_sweeps(const spec::Assignment& assignment) {
  for (const spec::Part& part : assignment.parts) check_sweep(assignment, part);
}

const spec::ExtensionRegistration kExtension(
    {.keys = {{"workload", workload_shape(),
               "Describes a benchmark that scales an array, for the checks that judge it."},
              {"words", words_shape(),
               "The words by which the labels of printed figures are recognised."}},
     .limit_keys =
         {{"cpu_time_per_element", Shape::Expression,
           "The time added to `cpu_time` for each element of the workload; 0 by default."},
          {"instructions_per_element", Shape::Number,
           "The number added to `instructions` for each element of the workload; 0 by default."}},
     .load = fit_runs_to_workload,
     .check = check_sweeps});

}  // namespace

Workload load_workload(const spec::Program& program, const spec::Bindings& bindings) {
  const Node& node = program.place["workload"];
  const auto argument = [&](const char* key) {
    const std::string& name = node[key].text();
    if (std::ranges::count(program.arguments, name) == 0)
      node[key].fail(fmt::format("'{}' is no argument.{}", name, suggest(name, program.arguments)));
    return name;
  };
  const double bytes = spec::Expression(node["element"]).evaluate_as(models::kBytes, bindings);
  if (bytes != 4 && bytes != 8) node["element"].fail("write 4 B for floats or 8 B for doubles.");
  if (node["factor"].number() == 0 || node["factor"].number() == 1)
    node["factor"].fail("a factor of 0 or 1 proves nothing. Choose another.");
  Workload workload{argument("elements"),     argument("repetitions"),      argument("blocks"),
                    argument("threads"),      static_cast<uint64_t>(bytes), node["factor"].number(),
                    node["accesses"].number()};
  const Node* words = program.place.find("words");
  for (const char* meaning : kMeanings)
    workload.words[meaning] = words ? words->texts_of(meaning) : std::vector<std::string>();
  return workload;
}

}  // namespace warpmark::benchmark
