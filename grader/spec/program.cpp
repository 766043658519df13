#include "spec/program.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "spec/loading.hpp"
#include "spec/machine_file.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace warpmark::spec {
namespace {

Case::Range load_range(const Node& node, const Bindings& bindings) {
  if (!node.is_map()) return {count_at(node, bindings), count_at(node, bindings)};
  node.only({"from", "to", "step"});
  const Case::Range range{count_at(node["from"], bindings), count_at(node["to"], bindings),
                          node.find("step") ? count_at(node["step"], bindings) : 1};
  if (range.to < range.from) node.fail("`to` is below `from`. Swap them.");
  return range;
}

Case load_case(const Node& node, const Program& program, const Bindings& bindings) {
  node.only({"name", "arguments", "slowed", "needs_memory", "failures_count_as"});
  Case loaded{.name = node["name"].text(),
              .failures_count_as = node.text_or("failures_count_as", "")};
  for (const std::string& name : program.arguments)
    loaded.arguments[name] = load_range(node["arguments"].only(program.arguments)[name], bindings);
  for (const Node& item : node.items_of("slowed")) {
    item.only({"upload", "compute", "download"});
    const auto factor = [&](const char* key) {
      return static_cast<double>(count_at(item[key], bindings));
    };
    loaded.speeds.push_back({factor("upload"), factor("compute"), factor("download")});
  }
  if (const Node* memory = node.find("needs_memory")) {
    loaded.needs_memory = static_cast<uint64_t>(
        std::max(Expression(*memory).evaluate_as(models::kBytes, bindings), 1.0));
  }
  if (!loaded.failures_count_as.empty() && !program.deduction(loaded.failures_count_as)) {
    node["failures_count_as"].fail("this code is not under `deductions`. Add it there.");
  }
  return loaded;
}

Workload load_workload(const Node& node, const Program& program, const Bindings& bindings) {
  node.only({"elements", "repetitions", "blocks", "threads", "element", "factor", "accesses"});
  const auto argument = [&](const char* key) {
    const std::string& name = node[key].text();
    if (std::ranges::count(program.arguments, name) == 0)
      node[key].fail(fmt::format("'{}' is no argument.{}", name, suggest(name, program.arguments)));
    return name;
  };
  const double bytes = Expression(node["element"]).evaluate_as(models::kBytes, bindings);
  if (bytes != 4 && bytes != 8) node["element"].fail("write 4 B for floats or 8 B for doubles.");
  if (node["factor"].number() == 0 || node["factor"].number() == 1)
    node["factor"].fail("a factor of 0 or 1 proves nothing. Choose another.");
  return {argument("elements"),     argument("repetitions"),      argument("blocks"),
          argument("threads"),      static_cast<uint64_t>(bytes), node["factor"].number(),
          node["accesses"].number()};
}

const models::Machine* machine_named(const Node& node, const Bindings& bindings) {
  const auto found = bindings.find(node.text());
  if (found == bindings.end() || !std::holds_alternative<const models::Machine*>(found->second)) {
    node.fail(
        fmt::format("'{}' is not under `machines` in assignment.yaml. Add it there.", node.text()));
  }
  const auto* machine = std::get<const models::Machine*>(found->second);
  check_gpu_figures(*machine);
  return machine;
}

}  // namespace

Arguments Case::draw(uint64_t seed) const {
  for (const char c : name) seed = scramble(seed + c);
  Arguments values;
  for (const auto& [argument, range] : arguments) {
    seed = scramble(seed);
    values[argument] = range.from + seed % ((range.to - range.from) / range.step + 1) * range.step;
  }
  return values;
}

const Deduction* Program::deduction(const std::string& code) const {
  const auto found =
      std::ranges::find_if(deductions, [&](const auto& entry) { return entry.first == code; });
  return found == deductions.end() ? nullptr : &found->second;
}

std::vector<std::string> Program::command_line(const Arguments& values) const {
  std::vector<std::string> line;
  line.reserve(arguments.size());
  for (const std::string& name : arguments) line.push_back(std::to_string(values.at(name)));
  return line;
}

Program load_program(const Node& node, const Assignment& assignment) {
  const Bindings& bindings = assignment.bindings;
  node.only({"machine", "arguments", "workload", "limits", "cases", "words", "deductions"});
  Program program{.machine = machine_named(node["machine"], bindings),
                  .arguments = node.texts_of("arguments"),
                  .place = node};
  if (const Node* workload = node.find("workload"))
    program.workload = load_workload(*workload, program, bindings);
  const Node& limits = node["limits"].only(
      {"cpu_time", "cpu_time_per_element", "instructions", "instructions_per_element"});
  program.cpu_seconds = Expression(limits["cpu_time"]).evaluate_as(models::kTime, bindings);
  program.instructions = limits["instructions"].number();
  if (const Node* time = limits.find("cpu_time_per_element"))
    program.cpu_seconds_per_element = Expression(*time).evaluate_as(models::kTime, bindings);
  if (const Node* instructions = limits.find("instructions_per_element"))
    program.instructions_per_element = instructions->number();
  if (!program.has_workload()) limits.only({"cpu_time", "instructions"});
  const std::vector<std::string> meanings{"upload", "compute",   "download",
                                          "time",   "bandwidth", "other"};
  for (const std::string& meaning : meanings) {
    const Node* words = node.find("words");
    program.words[meaning] =
        words ? words->only(meanings).texts_of(meaning) : std::vector<std::string>{};
  }
  for (const Node& entry : node["deductions"].entries()) {
    entry.only({"credits", "each", "meaning", "hint", "skips_large_cases"});
    program.deductions.emplace_back(
        entry.key(),
        Deduction{entry["credits"].number(), entry.flag("each", false), entry["meaning"].text(),
                  entry["hint"].text(), entry.flag("skips_large_cases", false)});
  }
  for (const Node& item : node["cases"].items())
    program.cases.push_back(load_case(item, program, bindings));
  if (std::ranges::count(program.cases, 0, &Case::needs_memory) == 0)
    node["cases"].fail("list at least one case without `needs_memory`.");
  return program;
}

}  // namespace warpmark::spec
