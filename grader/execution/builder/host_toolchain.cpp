#include <fmt/format.h>

#include <algorithm>

#include "execution/builder/toolchain.hpp"
#include "support/text.hpp"

namespace warpmark::builder {
namespace {

[[noreturn]] void fail_for_want_of(const std::string& thing, const plan::Recipe& recipe) {
  throw plan::MissingToolchain(
      fmt::format("the toolchain for {} is not installed here: {} is {}.{}{}", recipe.title, thing,
                  fs::path(thing).is_absolute() ? "missing" : "not on PATH",
                  recipe.install.empty() ? "" : " ", recipe.install));
}

plan::Recipe located(plan::Recipe recipe) {
  const std::optional<fs::path> compiler = find_program(recipe.compiler);
  if (!compiler) fail_for_want_of(recipe.compiler, recipe);
  const std::map<std::string, std::string> values{
      {"prefix", fs::canonical(*compiler).parent_path().parent_path()}};
  for (auto* words :
       {&recipe.flags, &recipe.libraries, &recipe.launcher, &recipe.binds, &recipe.needs}) {
    for (std::string& word : *words) word = plan::with_values(word, values);
  }
  for (auto& [name, value] : recipe.environment) value = plan::with_values(value, values);
  return recipe;
}

}  // namespace

Toolchain::Toolchain(const plan::Recipe& recipe, std::vector<fs::path> hidden)
    : hidden_(std::move(hidden)), recipe_(located(recipe)) {
  require("addr2line", "binutils");
  std::vector<std::string> needs{recipe_->compiler};
  if (!recipe_->launcher.empty()) needs.push_back(recipe_->launcher.front());
  needs.insert(needs.end(), recipe_->needs.begin(), recipe_->needs.end());
  needs.emplace_back("addr2line");
  for (const std::string& need : needs) {
    if (!find_program(need) && !(fs::path(need).is_absolute() && fs::exists(need)))
      fail_for_want_of(need, *recipe_);
  }
  for (const auto& [name, value] : recipe_->environment) {
    if (plan::placeholders_in(value).empty()) environment_[name] = value;
  }
  mount_tools(needs);
  for (const std::string& path : recipe_->binds) {
    if (fs::exists(path)) prefixes_.push_back({path, path});
  }
}

}  // namespace warpmark::builder
