#include "marking/spec/program.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "marking/spec/call.hpp"
#include "marking/spec/extension.hpp"
#include "marking/spec/loading.hpp"
#include "marking/spec/machine_file.hpp"
#include "marking/spec/reference_program.hpp"
#include "marking/spec/toolchain_file.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace warpmark::spec {
namespace {

constexpr double kUsualCpuSeconds = 10;
constexpr double kUsualInstructions = 1e8;

uint64_t argument_at(const Node& node, const Bindings& bindings) {
  const bool is_zero = Expression(node).evaluate_as(models::kNumber, bindings) == 0;
  return is_zero ? 0 : count_at(node, bindings);
}

Case::Range load_range(const Node& node, const Bindings& bindings) {
  if (!node.is_map()) return {argument_at(node, bindings), argument_at(node, bindings)};
  const Case::Range range{argument_at(node["from"], bindings), argument_at(node["to"], bindings),
                          node.find("step") ? count_at(node["step"], bindings) : 1};
  if (range.to < range.from) node.fail("`to` is below `from`. Swap them.");
  return range;
}

Case load_case(const Node& node, const Program& program, const Bindings& bindings) {
  Case loaded{.name = node["name"].text(),
              .failures_count_as = node.text_or("failures_count_as", ""),
              .standard_input = node.text_or("input", ""),
              .is_hidden = node.flag("hidden", false),
              .is_only_for_checks = node.flag("only_for_checks", false)};
  if (std::ranges::count(program.cases, loaded.name, &Case::name) > 0)
    node["name"].fail("another case has this name. Choose a new one.");
  if (program.is_on_host() && node.find("slowed"))
    node["slowed"].fail("only the virtual GPU can be slowed. Remove this.");
  for (const std::string& name : program.arguments)
    loaded.arguments[name] = load_range(node["arguments"].only(program.arguments)[name], bindings);
  for (const Node& item : node.items_of("slowed")) {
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

void load_plan(const Node& node, const Assignment& assignment, Program& program) {
  plan::Plan& plan = program.plan;
  add_given_files(node.items_of("harness"), assignment.folder, plan.harness);
  for (const Node& item : node.items_of("files")) {
    const fs::path file = item.text();
    const auto has_its_name = [&](const fs::path& other) {
      return other.filename() == file.filename();
    };
    if (file.is_absolute() || !file.has_filename() || shell_word(item.text()) != item.text())
      item.fail("write a plain name of a file in the submission, such as sort.cpp.");
    if (std::ranges::any_of(plan.files, has_its_name) ||
        std::ranges::any_of(plan.harness, has_its_name, &plan::GivenFile::name))
      item.fail("another of the student's or the harness's files has this name. Rename one.");
    plan.files.push_back(file);
  }
  for (const char* key : {"toolchain", "harness", "call"}) {
    if (node.find(key) && plan.files.empty())
      node[key].fail(fmt::format("`{}` needs the student's `files`. List them.", key));
  }
  const Node* name = node.find("toolchain");
  if (!name) {
    if (!node.find("machine"))
      node.fail("give a `machine` for a CUDA program, or a `toolchain` such as cpp.");
    program.machine = machine_named(node["machine"], assignment.bindings);
    return;
  }
  if (node.find("machine"))
    node["machine"].fail("`machine` is for CUDA programs. Remove it, or the `toolchain`.");
  plan.recipe = load_toolchain(name->text(), assignment.folder, program.arguments, *name);
}

void load_limits(const Node& limits, const Bindings& bindings, Program& program) {
  std::vector<std::string> keys{"cpu_time"};
  if (!program.is_on_host()) keys.emplace_back("instructions");
  for (const Extension& extension : extensions()) {
    if (program.place.find(extension.keys.front().name))
      std::ranges::transform(extension.limit_keys, std::back_inserter(keys), &Key::name);
  }
  limits.only(keys);
  if (const Node* time = limits.find("cpu_time"))
    program.cpu_seconds = Expression(*time).evaluate_as(models::kTime, bindings);
  if (const Node* instructions = limits.find("instructions"))
    program.instructions = instructions->number();
}

}  // namespace

Bindings with_arguments(Bindings bindings, const Arguments& values) {
  for (const auto& [name, value] : values)
    bindings[name] = models::Quantity{static_cast<double>(value)};
  return bindings;
}

uint64_t Case::own_seed(uint64_t seed) const {
  for (const char c : name) seed = scramble(seed + c);
  return seed;
}

Arguments Case::draw(uint64_t seed) const {
  seed = own_seed(seed);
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

RunSettings Program::settings_for(const Arguments& values) const {
  RunSettings settings{cpu_seconds, instructions};
  if (adjust_run) adjust_run(values, settings);
  return settings;
}

std::vector<std::string> Program::command_line(const Arguments& values) const {
  std::vector<std::string> line;
  line.reserve(arguments.size());
  for (const std::string& name : arguments) line.push_back(std::to_string(values.at(name)));
  return line;
}

std::map<std::string, std::string> Program::named_values(const Arguments& values,
                                                         const Bindings& bindings) const {
  std::map<std::string, std::string> texts;
  for (const auto& [name, value] : values) texts[name] = std::to_string(value);
  const Bindings known = with_arguments(bindings, values);
  for (const auto& [name, expression] : derived)
    texts[name] = fmt::format("{:.17g}", expression.evaluate_as(models::kNumber, known));
  return texts;
}

Program load_program(const Node& node, const Assignment& assignment, double credits) {
  const Bindings& bindings = assignment.bindings;
  Program program{.arguments = node.texts_of("arguments"),
                  .cpu_seconds = kUsualCpuSeconds,
                  .instructions = kUsualInstructions,
                  .place = node};
  load_plan(node, assignment, program);
  if (const Node* limits = node.find("limits")) load_limits(*limits, bindings, program);
  for (const Extension& extension : extensions()) {
    if (node.find(extension.keys.front().name)) extension.load(program, assignment);
  }
  load_deductions(node, credits, program);
  for (const Node& item : node["cases"].items())
    program.cases.push_back(load_case(item, program, bindings));
  const auto always_runs = [](const Case& test_case) {
    return test_case.needs_memory == 0 && !test_case.is_only_for_checks;
  };
  if (std::ranges::none_of(program.cases, always_runs))
    node["cases"].fail("list at least one case without `needs_memory` or `only_for_checks`.");
  if (const Node* call = node.find("call")) add_call_harness(*call, bindings, program);
  reference_program(program, assignment);  // This reports its errors at load time.
  return program;
}

}  // namespace warpmark::spec
