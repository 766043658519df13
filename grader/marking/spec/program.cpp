#include "marking/spec/program.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "marking/spec/call.hpp"
#include "marking/spec/extension.hpp"
#include "marking/spec/loading.hpp"
#include "marking/spec/machine_file.hpp"
#include "marking/spec/reference_program.hpp"
#include "marking/spec/toolchain_file.hpp"
#include "support/text.hpp"

namespace warpmark::spec {
namespace {

constexpr double kUsualCpuSeconds = 10;
constexpr double kUsualInstructions = 1e8;

double credits_of_program(const Node& part) {
  double credits = part["credits"].number();
  for (const char* key : {"questions", "checks"}) {
    for (const Node& item : part.items_of(key))
      credits -= item.find("credits") ? item["credits"].number() : 0;
  }
  return credits;
}

void load_arguments(const Node& node, Program& program) {
  if (!node.is_map()) {
    for (const Node& item : node.items()) program.arguments.push_back(item.text());
    return;
  }
  for (const Node& entry : node.entries()) {
    program.arguments.push_back(entry.key());
    if (entry.text() == "text") program.text_arguments.insert(entry.key());
  }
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
  for (const Node& item : node.items_of("files")) {
    const fs::path file = item.text();
    const auto has_its_name = [&](const fs::path& other) {
      return other.filename() == file.filename();
    };
    if (file.is_absolute() || contains(item.text(), "..") || !file.has_filename() ||
        shell_word(item.text()) != item.text())
      item.fail("write a plain name of a file in the submission, such as sort.cpp.");
    if (std::ranges::any_of(plan.files, has_its_name))
      item.fail("another of the student's files has this name. Rename one.");
    plan.files.push_back(file);
  }
  for (const char* key : {"toolchain", "harness", "call", "build"}) {
    if (node.find(key) && plan.files.empty())
      node[key].fail(fmt::format("`{}` needs the student's `files`. List them.", key));
  }
  plan.build_command = node.text_or("build", "");
  plan.executable = node.text_or("executable", "");
  if (node.find("build") && (node.find("call") || node.find("reference")))
    node["build"].fail("a `build` goes with a `harness`, and not with a `call` or a `reference`.");
  if (node.find("executable") && !node.find("build"))
    node["executable"].fail("`executable` names what the `build` makes. Add one, or remove this.");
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
  std::vector<std::string> keys{"cpu_time", "output"};
  if (!program.is_on_host()) keys.emplace_back("instructions");
  for (const Extension& extension : extensions()) {
    if (program.place.find(extension.keys.front().name))
      std::ranges::transform(extension.limit_keys, std::back_inserter(keys), &Key::name);
  }
  limits.only(keys);
  if (const Node* time = limits.find("cpu_time"))
    program.cpu_seconds = Expression(*time).evaluate_as(models::kTime, bindings);
  if (const Node* output = limits.find("output")) {
    const double bytes = Expression(*output).evaluate_as(models::kBytes, bindings);
    if (!(bytes >= 0 && bytes <= 1e12)) output->fail("write a size such as 100 MB.");
    program.output_bytes = static_cast<uint64_t>(bytes);
  }
  if (const Node* instructions = limits.find("instructions"))
    program.instructions = instructions->number();
}

}  // namespace

bool judges_runs(const Node& check) {
  return is_one_of(check.text_or("kind", ""), "speed|assert|script");
}

bool earns_on_runs(const Node& check) { return check.find("credits") && judges_runs(check); }

Bindings with_arguments(Bindings bindings, const Arguments& values) {
  for (const auto& [name, value] : values)
    bindings[name] = models::Quantity{static_cast<double>(value)};
  return bindings;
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

std::vector<std::string> Program::command_line(const Arguments& values, const Case& test_case,
                                               uint64_t seed) const {
  std::map<std::string, std::string> texts = test_case.texts;
  for (const auto& [name, value] : values) texts[name] = std::to_string(value);
  // The seed fits into an int, which is what programs read it into.
  texts.try_emplace("seed", std::to_string(seed % INT32_MAX));
  std::vector<std::string> line;
  for (const std::string& word : test_case.command) line.push_back(plan::with_values(word, texts));
  if (!line.empty()) return line;
  for (const std::string& name : arguments) line.push_back(texts.at(name));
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

Program load_program(const Node& part, const Assignment& assignment) {
  const Node& node = part["program"];
  const Bindings& bindings = assignment.bindings;
  Program program{.cpu_seconds = kUsualCpuSeconds,
                  .instructions = kUsualInstructions,
                  .place = node,
                  .credits = credits_of_program(part)};
  if (const Node* arguments = node.find("arguments")) load_arguments(*arguments, program);
  load_plan(node, assignment, program);
  program.plan.lists_uses = std::ranges::any_of(part.items_of("checks"), [](const Node& check) {
    return check.text_or("kind", "") == "uses";
  });
  if (const Node* recorded = node.find("recorded"))
    program.recording = paths_matching(*recorded, assignment.folder).front();
  if (const Node* limits = node.find("limits")) load_limits(*limits, bindings, program);
  for (const Extension& extension : extensions()) {
    if (node.find(extension.keys.front().name)) extension.load(program, assignment);
  }
  load_cases(assignment, program);
  load_stakes(program);
  load_deductions(
      node, !program.stakes.empty() || std::ranges::any_of(part.items_of("checks"), earns_on_runs),
      program);
  for (const Case& test_case : program.cases) {
    if (!test_case.failures_count_as.empty() && !program.deduction(test_case.failures_count_as))
      test_case.place["failures_count_as"].fail(
          "this code is not under `deductions`. Add it there.");
  }
  load_harness(assignment, program);
  if (const Node* call = node.find("call")) add_call_harness(*call, bindings, program);
  reference_program(program, assignment);  // This reports its errors at load time.
  return program;
}

}  // namespace warpmark::spec
