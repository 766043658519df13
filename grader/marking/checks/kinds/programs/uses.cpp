#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "marking/checks/registry.hpp"
#include "support/text.hpp"

namespace warpmark::checks::uses_kind {
namespace {

using trace::Use;

/// Each library is known by the names of its functions.
const std::map<std::string, std::vector<std::string>> kLibraries{
    {"blas", {"cblas_*", "[sdcz]gem[mv]_", "LAPACKE_*"}},
    {"cooperative-groups", {"cooperative_groups::*"}},
    {"cub", {"cub::*"}},
    {"cublas", {"cublas*"}},
    {"cudnn", {"cudnn*"}},
    {"cufft", {"cufft*"}},
    {"curand", {"curand*"}},
    {"cusolver", {"cusolver*"}},
    {"cusparse", {"cusparse*"}},
    {"mpi", {"MPI_*", "PMPI_*"}},
    {"openmp", {"GOMP_*", "__kmpc_*", "omp_*"}},
    {"threads", {"pthread_create", "std::thread::*", "std::jthread::*", "std::async"}},
    {"thrust", {"thrust::*"}},
    {"wmma", {"nvcuda::wmma::*"}}};

struct Rule {
  std::string name;
  std::vector<std::string> patterns;
  Use::Kind kind = Use::Call;
  const char* code = "";

  /// An instruction is also meant by the start of its name, as atom.global.add is by atom.
  bool covers(const Use& use) const {
    return use.kind == kind && std::ranges::any_of(patterns, [&](const std::string& pattern) {
             return fnmatch(pattern.c_str(), use.name.c_str(), 0) == 0 ||
                    (kind == Use::Instruction &&
                     fnmatch((pattern + ".*").c_str(), use.name.c_str(), 0) == 0);
           });
  }
};

std::vector<Rule> rules_at(const spec::Node* node) {
  std::vector<Rule> rules;
  if (!node) return rules;
  for (const std::string& name : node->texts_of("libraries"))
    rules.push_back({name, kLibraries.at(name), Use::Call, "forbidden-library"});
  // CUDA's headers rename a function as cublasSgemm_v2, and a per-thread stream adds a suffix.
  for (const std::string& name : node->texts_of("calls"))
    rules.push_back(
        {name, {name, name + "_v[0-9]", name + "_pt[sd][zs]"}, Use::Call, "forbidden-call"});
  for (const std::string& name : node->texts_of("instructions"))
    rules.push_back({name, {name}, Use::Instruction, "forbidden-instruction"});
  return rules;
}

ProgramCheck make(const Setup& setup) {
  const std::vector<Rule> forbidden = rules_at(setup.node.find("forbid"));
  const std::vector<Rule> required = rules_at(setup.node.find("require"));
  if (forbidden.empty() && required.empty())
    setup.node.fail("this check sets no rule. Give `forbid` or `require`.");
  ProgramCheck check;
  std::ranges::transform(forbidden, std::back_inserter(check.codes), &Rule::code);
  if (!required.empty()) check.codes.emplace_back("missing-use");
  check.conclude = [forbidden, required](const Conclusion& end) {
    for (const Rule& rule : forbidden) {
      const auto use = std::ranges::find_if(end.uses, std::bind_front(&Rule::covers, rule));
      if (use == end.uses.end()) continue;
      end.observations.push_back(
          {.code = rule.code,
           .message = fmt::format("The program uses {}, which is not allowed here.", rule.name),
           .where = use->where,
           .observed = use->name == rule.name ? "" : use->name});
    }
    for (const Rule& rule : required) {
      if (std::ranges::none_of(end.uses, std::bind_front(&Rule::covers, rule)))
        end.observations.push_back(
            {.code = "missing-use",
             .message = fmt::format("The built program does not use {}.", rule.name)});
    }
  };
  return check;
}

spec::Shape rules_shape() {
  std::vector<std::string> libraries;
  libraries.reserve(kLibraries.size());
  for (const auto& [name, patterns] : kLibraries) libraries.push_back(name);
  return spec::map_of({{"libraries", spec::list_of(spec::one_of(libraries)), "Libraries, by name."},
                       {"calls", spec::list_of(spec::Shape::Text),
                        "Functions with their namespaces, where `*` matches any text."},
                       {"instructions", spec::list_of(spec::Shape::Text),
                        "Instructions of PTX or the host, or their first parts."}});
}

const Registration kKind(
    {.name = "uses",
     .description = "The student's lines, as they were built, use only what is allowed and all "
                    "that is asked for.",
     .settings = {{"forbid", rules_shape(),
                   "None of these `libraries`, `calls` and `instructions` may be used."},
                  {"require", rules_shape(),
                   "Each of these `libraries`, `calls` and `instructions` must be used."}},
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::uses_kind
