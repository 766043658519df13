#include "toolchain/build_files.hpp"

#include <algorithm>
#include <set>

#include "support/text.hpp"
#include "toolchain/windows_files.hpp"

namespace warpmark::toolchain {
namespace {

constexpr size_t kMostGoneFiles = 4;
constexpr size_t kMostTargets = 50;

/// The words of a command, without the quotes that a shell would take away.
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

/// From the rules that `make -p` lists.
std::vector<std::string> targets_in(const std::string& database) {
  std::vector<std::string> targets;
  for (const std::string& line : split(database, '\n')) {
    const size_t colon = line.find_first_of(":=#% \t");
    if (colon == 0 || colon == std::string::npos || line[colon] != ':') continue;
    const std::string name = line.substr(0, colon);
    if (!contains(".-", name.substr(0, 1)) && !is_program_text(name) &&
        targets.size() < kMostTargets)
      targets.push_back(name);
  }
  return targets;
}

}  // namespace

std::optional<BuildError> build_by_make(Workspace& workspace, const fs::path& makefile) {
  Toolchain::require("make", "make");
  if (workspace.run({"make", "-k", "-f", makefile.filename()}, makefile.parent_path()))
    return std::nullopt;
  return workspace.error();
}

std::optional<BuildError> build_by_cmake(Workspace& workspace, const fs::path& project) {
  Toolchain::require("cmake", "cmake");
  Toolchain::require("make", "make");
  const fs::path folder = project.parent_path();
  // CMake builds nothing while any target names a file that is gone, so an empty one stands in.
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
    if (!is_source(error.missing_file)) workspace.ask({"rm", "--", error.missing_file}, folder);
  }
  if (workspace.run({"cmake", "--build", "warpmark-build", "--", "-k"}, folder))
    return std::nullopt;
  const BuildError error = workspace.error();
  return gone.empty() || error.stage == BuildError::Compiling ? error : gone.front();
}

Macros macros_of(const Workspace& workspace, const fs::path& makefile) {
  const auto dry_run = [&](const std::vector<std::string>& more) {
    std::vector<std::string> command{"make", "-nkB", "--eval=.DEFAULT:;", "-f",
                                     makefile.filename()};
    command.insert(command.end(), more.begin(), more.end());
    return workspace.ask(command, makefile.parent_path()).output;
  };
  return macros_in(dry_run({}) + dry_run(targets_in(dry_run({"-pqr"}))));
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
      }
    }
    const bool is_for_cuda = std::ranges::any_of(words, [](const fs::path& word) {
      return is_one_of(lower(word.stem().string()), "nvcc|nvc++|hipcc");
    });
    for (const fs::path word : words) {
      const std::string name = lower(proper_name(word.filename()).string());
      if (!is_source(name)) continue;
      if (is_for_cuda ? settled.insert(name).second : !macros.contains(name))
        macros[name] = options;
    }
  }
  std::erase_if(macros, [](const auto& entry) { return entry.second.empty(); });
  return macros;
}

}  // namespace warpmark::toolchain
