#include <fmt/format.h>
#include <glob.h>

#include <algorithm>
#include <cstring>

#include "marking/spec/loading.hpp"
#include "support/text.hpp"

namespace warpmark::spec {

std::vector<fs::path> paths_matching(const Node& pattern, const fs::path& folder) {
  const fs::path named = (folder / replace_all(pattern.text(), "\\", "/")).lexically_normal();
  if (fs::exists(named)) return {named};
  std::string escaped = folder;
  for (const char* special : {"\\", "*", "?", "["})
    escaped = replace_all(escaped, special, std::string("\\") + special);
  glob_t found{};
  glob((fs::path(escaped) / replace_all(pattern.text(), "\\", "/")).c_str(), GLOB_NOSORT, nullptr,
       &found);
  std::vector<fs::path> paths;
  for (size_t i = 0; i < found.gl_pathc; ++i)
    paths.push_back(fs::path(found.gl_pathv[i]).lexically_normal());
  globfree(&found);
  if (paths.empty())
    pattern.fail(
        fmt::format("{} does not exist. Create it, or take it off this list.", named.string()));
  std::ranges::sort(paths, [](const fs::path& a, const fs::path& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  });
  return paths;
}

}  // namespace warpmark::spec
