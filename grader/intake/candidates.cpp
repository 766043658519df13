#include "intake/candidates.hpp"

#include <algorithm>
#include <array>

#include "intake/names.hpp"
#include "support/text.hpp"

namespace warpmark::intake {
namespace {

/// Two already make a doubt.
constexpr size_t kMostCandidates = 4;

bool may_be(const fs::path& file, const std::vector<std::string>& names) {
  const std::string name = lower(file.filename().string());
  for (std::string form : {name, without_copy_suffix(name)}) {
    // ILIAS puts a word for "late" in front, in the marker's language.
    if (const size_t dash = form.find(" - "); dash != std::string::npos) form.erase(0, dash + 3);
    const std::string inner = form.ends_with(".txt") ? form.substr(0, form.size() - 4) : form;
    for (const std::string& wanted : names) {
      if (std::ranges::count(std::array{form, inner, without_copy_suffix(inner)}, lower(wanted)) >
          0)
        return true;
    }
  }
  return false;
}

}  // namespace

std::vector<fs::path> candidates_for(const Submission& submission,
                                     const std::vector<std::string>& names, const Gist& gist) {
  std::vector<fs::path> named;
  std::ranges::copy_if(submission.files, std::back_inserter(named),
                       [&](const fs::path& file) { return may_be(file, names); });
  if (named.size() < 2) return named;
  std::stable_partition(named.begin(), named.end(),
                        [&](const fs::path& file) { return file.filename() == names[0]; });
  std::vector<fs::path> distinct;
  std::vector<std::string> gists{""};
  for (const fs::path& file : named) {
    std::string said = gist(submission.read(file));
    if (std::ranges::count(gists, said) > 0) continue;
    distinct.push_back(file);
    gists.push_back(std::move(said));
    if (distinct.size() == kMostCandidates) break;
  }
  return distinct.empty() ? std::vector{named.front()} : distinct;
}

}  // namespace warpmark::intake
