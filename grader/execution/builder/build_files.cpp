#include "execution/builder/build_files.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "execution/builder/windows_files.hpp"
#include "support/text.hpp"

namespace warpmark::builder {
namespace {

constexpr size_t kMostGoneFiles = 4;
constexpr size_t kMostTargets = 50;

std::vector<std::string> words_of_command(const std::string& line) {
  std::vector<std::string> words{""};
  char quote = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (c == '\\' && quote != '\'' && i + 1 < line.size()) {
      words.back() += line[++i];
    } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else if (quote == 0 && contains(" \t;", {&c, 1})) {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  std::erase(words, "");
  return words;
}

std::string dry_run(const Workspace& workspace, const fs::path& makefile,
                    const std::vector<std::string>& more) {
  std::vector<std::string> command{"make", "-nkB", "--eval=.DEFAULT:;", "-f", makefile.filename()};
  command.insert(command.end(), more.begin(), more.end());
  return workspace.ask(command, makefile.parent_path()).output;
}

/// Lists the targets of `make -p`; with a source, only those that need it or its object.
std::vector<std::string> targets_of(const Workspace& workspace, const fs::path& makefile,
                                    const fs::path& source = {}) {
  const auto is_of_source = [&](const fs::path& needed) {
    return is_same_name(needed.filename(), source.filename()) ||
           needed.filename() == source.filename().replace_extension(".o");
  };
  std::vector<std::string> targets;
  for (const std::string& line : split(dry_run(workspace, makefile, {"-pqr"}), '\n')) {
    const size_t colon = line.find_first_of(":=#% \t");
    if (colon == 0 || colon == std::string::npos || line[colon] != ':') continue;
    const std::string name = line.substr(0, colon);
    if (!source.empty() &&
        (name.ends_with(".o") ||
         std::ranges::none_of(split_words(line.substr(colon + 1)), is_of_source)))
      continue;
    if (!contains(".-", name.substr(0, 1)) && !is_program_text(name) &&
        targets.size() < kMostTargets)
      targets.push_back(name);
  }
  return targets;
}

}  // namespace

std::optional<BuildError> build_by_make(Workspace& workspace, const fs::path& makefile,
                                        const std::optional<fs::path>& only_source) {
  Toolchain::require("make", "make");
  std::vector<std::string> command{"make", "-k", "-f", makefile.filename()};
  if (only_source) {
    const std::vector<std::string> targets = targets_of(workspace, makefile, *only_source);
    if (targets.empty()) return std::nullopt;
    // The target named after the source is preferred, and then one that a plain `make` builds.
    const std::vector<std::string> usual = split_words(dry_run(workspace, makefile, {}));
    command.push_back(std::ranges::min(targets, {}, [&](const std::string& target) {
      return std::tuple(target != only_source->stem(), std::ranges::count(usual, target) == 0,
                        target);
    }));
  }
  if (workspace.run(command, makefile.parent_path())) return std::nullopt;
  return workspace.error();
}

std::optional<BuildError> build_by_cmake(Workspace& workspace, const fs::path& project) {
  Toolchain::require("cmake", "cmake");
  Toolchain::require("make", "make");
  const fs::path folder = project.parent_path();
  // CMake builds nothing while a target names a missing file, so an empty one is created.
  std::vector<BuildError> gone;
  while (!workspace.run(
      {"cmake", "-S", ".", "-B", "warpmark-build", "-DCMAKE_CUDA_ARCHITECTURES=OFF"}, folder)) {
    const std::string name = gone.emplace_back(workspace.error()).missing_file;
    if (name.empty() || gone.size() > kMostGoneFiles ||
        !workspace.ask({"install", "-D", "--", "/dev/null", name}, folder).succeeded())
      return gone.front();
    workspace.forget_log();
  }
  for (const BuildError& error : gone) {
    if (!plan::is_source(error.missing_file))
      workspace.ask({"rm", "--", error.missing_file}, folder);
  }
  if (workspace.run({"cmake", "--build", "warpmark-build", "--", "-k"}, folder))
    return std::nullopt;
  const BuildError error = workspace.error();
  return gone.empty() || error.stage == BuildError::Compiling ? error : gone.front();
}

Macros macros_of(const Workspace& workspace, const fs::path& makefile) {
  return macros_in(dry_run(workspace, makefile, {}) +
                   dry_run(workspace, makefile, targets_of(workspace, makefile)));
}

Macros macros_in(const std::string& commands) {
  Macros macros;
  std::set<std::string> settled;
  for (const std::string& line : split(replace_all(commands, "\\\n", " "), '\n')) {
    const std::vector<std::string> words = words_of_command(line);
    std::vector<std::string> options;
    for (size_t i = 0; i < words.size(); ++i) {
      if (words[i] == "-D" && i + 1 < words.size()) {
        options.push_back("-D" + words[++i]);
      } else if (words[i].starts_with("-D")) {
        options.push_back(words[i]);
      } else if (words[i] == "sm_90a" || words[i].ends_with("=sm_90a") ||
                 contains(words[i], "=compute_90a")) {
        options.emplace_back("-arch=sm_90a");
      }
    }
    const bool is_for_cuda = std::ranges::any_of(words, [](const fs::path& word) {
      return is_one_of(lower(word.stem().string()), "nvcc|nvc++|hipcc");
    });
    for (const fs::path word : words) {
      const std::string name = lower(proper_name(word.filename()).string());
      if (!plan::is_source(name)) continue;
      if (is_for_cuda ? settled.insert(name).second : !macros.contains(name))
        macros[name] = options;
    }
  }
  std::erase_if(macros, [](const auto& entry) { return entry.second.empty(); });
  return macros;
}

}  // namespace warpmark::builder
