#include <unistd.h>

#include <algorithm>

#include "execution/builder/installation.hpp"
#include "execution/builder/toolchain.hpp"
#include "support/text.hpp"

namespace warpmark::builder {
namespace {

constexpr const char* kRuntimeFolder = "/warpmark/runtime";

bool is_distributions(const fs::path& file) {
  const fs::path real = fs::canonical(file);
  return is_system_path(real) && !is_within(real, "/usr/local");
}

}  // namespace

void Toolchain::mount_folder(const fs::path& folder) {
  if (!may_be_mounted(folder)) return;
  // Scripts and rpaths may name the folder through a link, so both paths are mounted.
  for (const fs::path& name : {folder.lexically_normal(), fs::canonical(folder)}) {
    const auto holds_it = [&](const sandbox::Mount& mount) {
      return is_within(name, mount.inside);
    };
    if (is_system_path(name) || !may_be_mounted(name) || std::ranges::any_of(prefixes_, holds_it))
      continue;
    std::erase_if(prefixes_,
                  [&](const sandbox::Mount& mount) { return is_within(mount.inside, name); });
    prefixes_.push_back({name, name});
  }
}

void Toolchain::add_tool(const fs::path& program) {
  const fs::path real = fs::canonical(program);
  if (contains(real.filename().string(), "ccache") || !may_be_mounted(prefix_of(real))) return;
  std::error_code absent;
  mount_folder(prefix_of(real));
  if (fs::equivalent(prefix_of(program), prefix_of(real), absent)) mount_folder(prefix_of(program));
  // A link such as g++ may lead to a g++-14 that has no plain name beside it.
  const bool keeps_name = fs::equivalent(real.parent_path() / program.filename(), real, absent);
  const fs::path folder = (keeps_name ? real : program).parent_path();
  if (!may_be_mounted(folder) || fs::canonical(folder) == "/usr/bin") return;
  mount_folder(folder);
  if (std::ranges::count(search_path_, folder.string()) == 0) search_path_.push_back(folder);
}

std::optional<fs::path> Toolchain::locate(const std::string& tool) const {
  for (const std::string& folder : search_path_) {
    if (fs::path file = fs::path(folder) / tool; access(file.c_str(), F_OK) == 0) return file;
  }
  return std::nullopt;
}

void Toolchain::mount_tools(std::vector<std::string> names) {
  // Compilers such as nvcc and mpicxx call these two.
  names.insert(names.end(), {"g++", "ld"});
  for (const std::string& name : names) {
    const std::optional<fs::path> program = find_program(name);
    if (program && fs::is_regular_file(*program) && !contains(name, ".so")) add_tool(*program);
  }
  if (recipe_) search_path_.emplace_back("/usr/local/bin");
  search_path_.insert(search_path_.end(), {"/usr/bin", "/bin"});
  environment_.try_emplace("PATH", join(search_path_, ":"));
  for (const std::string& name : names) {
    if (const auto file = locate(name); file && fs::is_regular_file(*file)) tools_.push_back(*file);
  }

  std::vector<fs::path> runtime_folders;
  if (const auto compiler = recipe_ ? locate(recipe_->compiler) : std::nullopt) {
    const fs::path prefix = prefix_of(fs::canonical(*compiler));
    runtime_folders = {prefix / "lib64", prefix / "lib"};
  }
  if (const auto compiler = locate("g++"); compiler && !is_distributions(*compiler)) {
    for (const fs::path& part : parts_of_compiler(*compiler)) {
      tools_.push_back(part);
      for (const fs::path& name : {part.lexically_normal(), fs::canonical(part)})
        mount_folder(prefix_of(name));
      runtime_folders.push_back(fs::canonical(part).parent_path());
    }
  }
  mount_libraries(std::move(runtime_folders));
}

void Toolchain::mount_libraries(std::vector<fs::path> runtime_folders) {
  std::vector<fs::path> foreign = tools_;
  std::erase_if(foreign, is_distributions);
  for (const fs::path& library : libraries_of(foreign)) {
    mount_folder(library.parent_path());
    mount_folder(fs::canonical(library).parent_path());
  }
  std::vector<std::string> path;
  if (environment_.contains("LD_LIBRARY_PATH")) path.push_back(environment_["LD_LIBRARY_PATH"]);
  for (const fs::path& folder : users_library_folders()) {
    mount_folder(folder);
    path.push_back(folder);
    runtime_folders.push_back(folder);
  }
  std::ranges::copy(own_library_folders(), std::back_inserter(runtime_folders));
  const std::vector<fs::path> runtime = newest_runtime(runtime_folders);
  for (const fs::path& library : runtime) {
    overlays_.push_back({fs::canonical(library), kRuntimeFolder / library.filename()});
    tools_.push_back(library);
  }
  if (!runtime.empty()) path.insert(path.begin(), kRuntimeFolder);
  if (path.empty()) return;
  environment_["LD_LIBRARY_PATH"] = join(path, ":");
  // A run sets the recipe's variables again, with its placeholders filled in.
  if (recipe_ && recipe_->environment.contains("LD_LIBRARY_PATH"))
    recipe_->environment["LD_LIBRARY_PATH"] += ":" + environment_["LD_LIBRARY_PATH"];
}

}  // namespace warpmark::builder
