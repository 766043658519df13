#include "execution/plan/plan.hpp"

#include <algorithm>
#include <mutex>

#include "support/file_hash.hpp"
#include "support/text.hpp"

namespace warpmark::plan {
namespace {

void add_files(Hash& hash, const std::vector<GivenFile>& files) {
  hash.add(std::to_string(files.size()));
  for (const GivenFile& file : files) hash.add(file.name).add(file.text);
}

std::string placeholder_at(const std::string& text, size_t at) {
  const size_t end = text.find('}', at);
  if (end == std::string::npos || (at > 0 && text[at - 1] == '$')) return "";
  const std::string name = text.substr(at + 1, end - at - 1);
  const auto is_plain = [](char c) { return is_letter(c) || is_digit(c) || c == '_'; };
  return std::ranges::all_of(name, is_plain) ? name : "";
}

}  // namespace

std::string CaseFile::digest() const {
  static std::map<std::pair<fs::path, fs::file_time_type>, std::string> known;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::string& digest = known[{fs::absolute(path), fs::last_write_time(path)}];
  if (digest.empty()) digest = file_hash(path);
  return digest;
}

std::string Plan::build_fingerprint() const {
  Hash hash;
  hash.add(join(files, "\n"));
  add_files(hash, harness);
  add_files(hash, spare_headers);
  hash.add(join({harness_folders.begin(), harness_folders.end()}, "\n"));
  hash.add(build_command).add(executable).add(lists_uses ? "uses" : "");
  for (const fs::path& file : regular_files(harness_library()))
    hash.add(read_file(harness_library() / file));
  if (recipe) {
    hash.add(recipe->compiler).add(join(recipe->flags, "\n")).add(join(recipe->libraries, "\n"));
    add_files(hash, recipe->sources);
  }
  return hash.finish();
}

std::string Plan::fingerprint() const {
  Hash hash;
  hash.add(build_fingerprint());
  if (recipe) {
    hash.add(join(recipe->launcher, "\n")).add(join(recipe->binds, "\n"));
    hash.add(join(recipe->needs, "\n"));
    hash.add(std::to_string(recipe->slowdown));
    for (const auto& [name, value] : recipe->environment) hash.add(name).add(value);
  }
  return hash.finish();
}

std::vector<std::string> placeholders_in(const std::string& text) {
  std::vector<std::string> names;
  for (size_t at = text.find('{'); at != std::string::npos; at = text.find('{', at + 1))
    names.push_back(placeholder_at(text, at));
  std::erase(names, "");
  return names;
}

std::string with_values(std::string text, const std::map<std::string, std::string>& values) {
  for (size_t at = text.find('{'); at != std::string::npos; at = text.find('{', at + 1)) {
    const auto value = values.find(placeholder_at(text, at));
    if (value != values.end()) text.replace(at, value->first.size() + 2, value->second);
  }
  return text;
}

bool is_source(const fs::path& file) {
  return is_one_of(lower(file.extension().string()), ".cu|.cpp|.cc|.cxx|.c");
}

fs::path harness_library() { return helper_directory() / "harness"; }

}  // namespace warpmark::plan
