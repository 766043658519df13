#include "marking/spec/call.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "execution/plan/plan.hpp"
#include "submission/includes.hpp"
#include "support/text.hpp"

namespace warpmark::spec {
namespace {

/// The student's code follows main(), so that its macros cannot affect main(). It is included, so
/// it may be static, a template or differ in const. #line puts the signature in a call's errors.
constexpr std::string_view kHarness = R"(#include <warpmark/{header}>
{more_headers}
static {returns} warpmark_call({parameters});

int main(int argc, char** argv) {{
  warpmark::Harness harness(argc, argv);
{before}  warpmark::begin_section();
  {result}warpmark_call({arguments});
  warpmark::end_section();
{after}}}

{includes}
static {returns} warpmark_call({parameters}) {{
#line 1 "/warpmark/harness/{signature}"
  {call};
}}
)";

const std::string& type_at(const Node& node) {
  static const std::vector<std::string> types{
      "float",    "double",        "int",      "unsigned", "long",    "unsigned long", "long long",
      "size_t",   "unsigned char", "char",     "bool",     "int8_t",  "uint8_t",       "int16_t",
      "uint16_t", "int32_t",       "uint32_t", "int64_t",  "uint64_t"};
  if (std::ranges::count(types, node.text()) == 0) {
    node.fail(
        fmt::format("'{}' is no type of number; an array has its elements' type and a `count`.{}",
                    node.text(), suggest(node.text(), types)));
  }
  return node.text();
}

const std::string& identifier_at(const Node& node, std::string_view also = "") {
  const auto is_allowed = [&](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || also.find(c) != std::string_view::npos;
  };
  if (!std::ranges::all_of(node.text(), is_allowed) || is_digit(node.text().front()))
    node.fail(fmt::format("'{}' is no name in C++. Write only the name.", node.text()));
  return node.text();
}

class HarnessWriter {
 public:
  HarnessWriter(const Node& call, const Bindings& bindings, Program& program)
      : call_(call), bindings_(bindings), program_(program), kernel_(call.find("kernel")) {
    if (kernel_) call.only({"kernel", "blocks", "threads", "shared_bytes", "parameters"});
    if (!kernel_) call.only({"function", "returns", "on_device", "parameters"});
    is_on_device_ = kernel_ || call.flag("on_device", false);
    if (is_on_device_ && program.is_on_host())
      call.fail("this call needs a GPU. Give the program a `machine` in place of its `toolchain`.");
  }

  std::string text() {
    const std::string& name = identifier_at(kernel_ ? *kernel_ : call_["function"], ":");
    const Node* returned = call_.find("returns");
    const std::string returns =
        returned && returned->text() != "void" ? type_at(*returned) : "void";
    if (!program_.is_on_host()) after_ = "  warpmark::finish_kernels();\n";
    for (const Node& parameter : call_.items_of("parameters")) add_parameter(parameter);
    if (returns == "void" && !has_output_)
      call_.fail(
          "this call gives nothing to compare. Add `returns`, or `output: true` to an array.");
    if (returns != "void") after_ += "  harness.report(\"the returned value\", result);\n";
    const std::string passed = join(passed_, ", ");
    const std::string call =
        (returns == "void" ? "" : "return ") + name + launch() + "(" + passed + ")";
    return fmt::format(
        fmt::runtime(kHarness),
        fmt::arg("header", program_.is_on_host() ? "harness.hpp" : "device_array.hpp"),
        fmt::arg("more_headers", sorts_ ? "#include <algorithm>\n" : ""),
        fmt::arg("returns", returns), fmt::arg("parameters", join(parameters_, ", ")),
        fmt::arg("before", before_), fmt::arg("after", after_),
        fmt::arg("result", returns == "void" ? "" : "const auto result = "),
        fmt::arg("arguments", join(arguments_, ", ")), fmt::arg("includes", includes()),
        fmt::arg("signature", fmt::format("{}{} {}({})", kernel_ ? "__global__ " : "", returns,
                                          name, join(declared_, ", "))),
        fmt::arg("call", call));
  }

 private:
  /// Registers an expression to be evaluated for each run, and returns the C++ that reads it.
  std::string value(const Node& node, bool is_count) {
    const std::string name = fmt::format("call.{}", program_.derived.size());
    const Expression& expression = program_.derived[name] = Expression(node);
    constexpr uint64_t kSeedsTried = 16;
    for (const Case& test_case : program_.cases) {
      for (uint64_t seed = 0; seed < kSeedsTried; ++seed) {
        const double number = expression.evaluate_as(
            models::kNumber, with_arguments(bindings_, test_case.draw(seed, seed % 2 == 1)));
        if (std::isfinite(number) && (!is_count || (number >= 0 && number == std::floor(number))))
          continue;
        node.fail(
            fmt::format("in the case '{}' this is {}. Make it a whole number, as with ceil().",
                        test_case.name, number));
      }
    }
    return fmt::format("harness.{}(\"{}\")", is_count ? "argument" : "number", name);
  }

  std::string range(const Node& node, const std::string& type) {
    const std::string from = value(node["from"], false);
    return fmt::format("static_cast<{0}>({1}), static_cast<{0}>({2})", type, from,
                       value(node["to"], false));
  }

  void add_parameter(const Node& node) {
    const std::string& name = identifier_at(node["name"]);
    const std::string& type = type_at(node["type"]);
    const std::string own = "warpmark_given_" + name;
    if (std::ranges::count(passed_, own) > 0)
      node["name"].fail("another parameter has this name. Choose a new one.");
    if (node.find("value") && (node.find("from") || node.find("to")))
      node.fail("give either a `value`, or `from` and `to`.");
    passed_.push_back(own);
    if (node.find("count")) return add_array(node, type, own);
    if (node.find("output") || node.find("sorted"))
      node.fail("only an array can be `output` or `sorted`. Give it a `count`, even of 1.");
    const std::string initial =
        node.find("from") || node.find("to")
            ? fmt::format("harness.between<{}>({})", type, range(node, type))
            : fmt::format("static_cast<{}>({})", type, value(node["value"], false));
    before_ += fmt::format("  const auto {} = {};\n", own, initial);
    declared_.push_back(type + " " + name);
    parameters_.push_back(type + " " + own);
    arguments_.push_back(own);
  }

  void add_array(const Node& node, const std::string& type, const std::string& own) {
    const std::string& name = node["name"].text();
    const bool is_output = node.flag("output", false);
    const std::string count = value(node["count"], true);
    std::string initial = fmt::format("poisoned<{}>({})", type, count);
    if (const Node* each = node.find("value")) {
      initial =
          fmt::format("filled<{0}>({1}, static_cast<{0}>({2}))", type, count, value(*each, false));
    } else if (!is_output || node.find("from") || node.find("to")) {
      initial = fmt::format("uniform<{}>({}, {})", type, count, range(node, type));
    }
    before_ += fmt::format("  auto {} = harness.{};\n", own, initial);
    if (node.flag("sorted", false)) {
      before_ += fmt::format("  std::sort({0}.begin(), {0}.end());\n", own);
      sorts_ = true;
    }
    if (is_output) before_ += fmt::format("  harness.show_initial(\"{}\", {});\n", name, own);
    if (is_on_device_)
      before_ += fmt::format("  warpmark::DeviceArray<{0}> device_{1}({1});\n", type, own);
    if (is_on_device_ && is_output) after_ += fmt::format("  device_{0}.download({0});\n", own);
    after_ += fmt::format("  harness.{}(\"{}\", {});\n", is_output ? "report" : "check_guards",
                          name, own);
    has_output_ |= is_output;
    declared_.push_back(fmt::format("{}{}* {}", is_output ? "" : "const ", type, name));
    parameters_.push_back(type + "* " + own);
    arguments_.push_back((is_on_device_ ? "device_" : "") + own + ".data()");
  }

  std::string launch() {
    if (!kernel_) return "";
    for (const char* key : {"blocks", "threads"}) {
      std::vector<std::string> sizes;
      for (const Node& size : call_[key].items()) sizes.push_back(value(size, true));
      if (sizes.empty() || sizes.size() > 3) call_[key].fail("give one, two or three sizes.");
      parameters_.push_back(fmt::format("dim3 warpmark_{}", key));
      arguments_.push_back(fmt::format("dim3({})", join(sizes, ", ")));
    }
    const Node* shared = call_.find("shared_bytes");
    parameters_.emplace_back("size_t warpmark_shared");
    arguments_.push_back(shared ? value(*shared, true) : "0");
    return "<<<warpmark_blocks, warpmark_threads, warpmark_shared>>>";
  }

  /// Headers are included only if there is no source file, since a source includes its own.
  std::string includes() const {
    const std::vector<std::string>& files = program_.plan.files;
    const bool has_source = std::ranges::any_of(files, plan::is_source);
    std::string lines;
    for (const fs::path file : files) {
      if (has_source ? plan::is_source(file) : submission::is_c_text(file))
        lines += fmt::format("#include \"{}\"\n", file.filename().string());
    }
    return lines;
  }

  const Node& call_;
  const Bindings& bindings_;
  Program& program_;
  const Node* kernel_;
  bool is_on_device_ = false;
  bool has_output_ = false;
  bool sorts_ = false;
  /// The first two lists are for the student's function, and the next two for warpmark_call().
  std::vector<std::string> declared_;
  std::vector<std::string> passed_;
  std::vector<std::string> parameters_;
  std::vector<std::string> arguments_;
  std::string before_;
  std::string after_;
};

}  // namespace

void add_call_harness(const Node& call, const Bindings& bindings, Program& program) {
  program.plan.harness.push_back({program.is_on_host() ? "warpmark_call.cpp" : "warpmark_call.cu",
                                  HarnessWriter(call, bindings, program).text()});
}

}  // namespace warpmark::spec
