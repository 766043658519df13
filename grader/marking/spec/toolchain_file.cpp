#include "marking/spec/toolchain_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "marking/spec/format.hpp"
#include "marking/spec/loading.hpp"
#include "support/text.hpp"

namespace warpmark::spec {
namespace {

using plan::Recipe;

void add_given_file(const Node& item, const fs::path& file, std::vector<plan::GivenFile>& files) {
  const std::string name = file.filename();
  if (!fs::is_regular_file(file))
    item.fail(
        fmt::format("{} does not exist. Create it, or take it off this list.", file.string()));
  if (std::ranges::count(files, name, &plan::GivenFile::name) > 0)
    item.fail(fmt::format("another file is called {} too. Rename one.", name));
  files.push_back({name, read_file(file), file});
}

void add_given_files(const std::vector<Node>& list, const fs::path& folder,
                     std::vector<plan::GivenFile>& files) {
  for (const Node& item : list) {
    const std::string text =
        plan::with_values(item.text(), {{"tracers", helper_directory() / "tracers"}});
    const fs::path named = (folder / text).lexically_normal();
    if (!fs::is_directory(named)) {
      add_given_file(item, named, files);
      continue;
    }
    for (const fs::path& file : regular_files(named)) {
      if (!plan::is_source(file)) add_given_file(item, named / file, files);
    }
  }
}

class ToolchainReader {
 public:
  ToolchainReader(const fs::path& spec_folder, std::vector<std::string> arguments)
      : folders_(toolchain_folders(spec_folder)), run_names_(std::move(arguments)) {
    run_names_.insert(run_names_.end(), {"prefix", "reports"});
  }

  Recipe read(const std::string& name, const Node& place) {
    const fs::path file = find(name, place);
    open_files_.push_back(file);
    const Node root = load_as(file, toolchain_shape());
    check_format(root);
    check_shape(root, toolchain_shape());
    const Node* base = root.find("extends");
    Recipe recipe = base ? read(base->text(), *base)
                         : Recipe{.title = name, .compiler = root["compiler"].text()};
    recipe.name = name;
    recipe.title = root.text_or("title", recipe.title);
    recipe.compiler = root.text_or("compiler", recipe.compiler);
    recipe.install = root.text_or("install", recipe.install);
    if (const Node* slowdown = root.find("slowdown"))
      recipe.slowdown = static_cast<double>(count_at(*slowdown, {}));
    add_given_files(root.items_of("sources"), file.parent_path(), recipe.sources);
    if (const Node* self_test = root.find("self_test")) {
      std::vector<plan::GivenFile> files;
      add_given_files({*self_test}, file.parent_path(), files);
      recipe.self_test = files.front().text;
    }
    for (const auto& [key, words] : {std::pair("flags", &recipe.flags),
                                     {"libraries", &recipe.libraries},
                                     {"binds", &recipe.binds},
                                     {"needs", &recipe.needs}}) {
      for (const Node& item : root.items_of(key)) words->push_back(text_at(item, {"prefix"}));
    }
    for (const Node& item : root.items_of("binds")) {
      if (!item.text().starts_with('/') && !item.text().starts_with("{prefix}"))
        item.fail("this path is relative. Start it with / or {prefix}.");
    }
    if (root.find("launcher")) recipe.launcher.clear();
    for (const Node& item : root.items_of("launcher"))
      recipe.launcher.push_back(text_at(item, run_names_));
    for (const Node& entry : root.entries_of("environment"))
      recipe.environment[entry.key()] = text_at(entry, run_names_);
    return recipe;
  }

 private:
  /// Open files are skipped, so that a toolchain can extend the one of its name that it overrides.
  fs::path find(const std::string& name, const Node& place) const {
    std::vector<std::string> known;
    for (const fs::path& folder : folders_) {
      const fs::path file = folder / (name + ".yaml");
      if (fs::is_regular_file(file) && std::ranges::count(open_files_, file) == 0) return file;
      for (const fs::path& other : regular_files(folder)) {
        if (other.extension() == ".yaml") known.push_back(other.stem());
      }
    }
    if (std::ranges::count(known, name) > 0)
      place.fail(fmt::format("the toolchain '{}' extends itself. Name another.", name));
    place.fail(fmt::format("there is no toolchain '{}'.{}", name, suggest(name, known)));
  }

  static std::string text_at(const Node& node, const std::vector<std::string>& names) {
    if (node.is_map()) node.fail("YAML reads braces as a map. Put this in quotes.");
    for (const std::string& name : plan::placeholders_in(node.text())) {
      if (std::ranges::count(names, name) == 0) {
        node.fail(fmt::format("{{{}}} has no value here, or is no argument of the program.{}", name,
                              suggest(name, names)));
      }
    }
    return node.text();
  }

  std::vector<fs::path> folders_;
  std::vector<std::string> run_names_;
  std::vector<fs::path> open_files_;
};

}  // namespace

std::vector<fs::path> toolchain_folders(const fs::path& spec_folder) {
  const fs::path bundled = fs::weakly_canonical(data_directory() / "specs/toolchains");
  std::vector<fs::path> folders;
  for (const fs::path& folder :
       {spec_folder / "toolchains", spec_folder / "../toolchains", user_setting("toolchains")}) {
    std::error_code unreadable;
    // The bundled folder must come last, even for a bundled assignment that lies beside it.
    if (fs::is_directory(folder, unreadable) && fs::canonical(folder) != bundled)
      folders.push_back(fs::canonical(folder));
  }
  folders.push_back(bundled);
  return folders;
}

Recipe load_toolchain(const std::string& name, const fs::path& spec_folder,
                      const std::vector<std::string>& arguments, const Node& place) {
  return ToolchainReader(spec_folder, arguments).read(name, place);
}

}  // namespace warpmark::spec
