#include "execution/builder/fingerprint.hpp"

#include <fmt/format.h>

#include <fstream>
#include <set>

#include "execution/builder/installation.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace warpmark::builder {
namespace {

constexpr uint64_t kOwnEndBytes = 8 * kMiB;
constexpr uint64_t kToolEndBytes = kMiB / 4;

/// Compilers are huge, so only the start (build id) and the end (section table) are hashed.
void add_ends(Hash& hash, const fs::path& file, uint64_t end_bytes) {
  std::error_code unreadable;
  const uint64_t size = fs::file_size(file, unreadable);
  if (unreadable) return;
  std::string bytes(std::min(size, 2 * end_bytes), '\0');
  const auto half = static_cast<std::streamsize>(bytes.size() / 2);
  const auto rest = static_cast<std::streamsize>(bytes.size()) - half;
  std::ifstream(file, std::ios::binary)
      .read(bytes.data(), half)
      .seekg(-rest, std::ios::end)
      .read(bytes.data() + half, rest);
  hash.add(file.filename().native()).add(std::to_string(size)).add(bytes);
}

/// A verbose link of an empty library names the real tools and libraries behind any wrapper.
std::vector<fs::path> files_behind_compiler(const Toolchain& toolchain, const fs::path& folder) {
  const plan::Recipe host{.compiler = "g++", .flags = {"-fopenmp"}};
  const plan::Recipe& recipe = toolchain.recipe() ? *toolchain.recipe() : host;
  std::vector<std::string> command{recipe.compiler};
  command.insert(command.end(), recipe.flags.begin(), recipe.flags.end());
  command.insert(command.end(), {"-v", "-shared", "-Wl,--trace", "empty.cpp"});
  command.insert(command.end(), recipe.libraries.begin(), recipe.libraries.end());
  write_file(folder / "empty.cpp", "");
  const ProcessOutcome linked = sandbox::run(toolchain.job(command, folder, true));
  return files_named_in(linked.output + "\n" + linked.errors);
}

}  // namespace

const std::string& own_fingerprint() {
  static const std::string fingerprint = [] {
    Hash hash;
    add_ends(hash, "/proc/self/exe", kOwnEndBytes);
    for (const fs::path& file : regular_files(helper_directory())) {
      const bool is_bundled_library = is_within(file, "lib");
      add_ends(hash, helper_directory() / file, is_bundled_library ? kToolEndBytes : kOwnEndBytes);
    }
    return hash.finish();
  }();
  return fingerprint;
}

std::string fingerprint_of(const Toolchain& toolchain) {
  const ScratchDirectory folder;
  const std::string compiler = toolchain.recipe() ? toolchain.recipe()->compiler : "nvcc";
  sandbox::Job job = toolchain.job({compiler, "--version"}, folder.path(), false);
  Hash hash;
  for (const auto& [name, value] : job.environment) hash.add(name).add(value);
  const ProcessOutcome version = sandbox::run(std::move(job));
  if (!version.succeeded()) throw CannotRun(fmt::format("{} does not work here.", compiler));
  hash.add(version.output);

  std::set<fs::path> files;
  for (const auto& list : {toolchain.tools(), libraries_of(toolchain.tools()),
                           files_behind_compiler(toolchain, folder.path())}) {
    for (const fs::path& file : list) files.insert(fs::weakly_canonical(file));
  }
  for (const fs::path& file : files) add_ends(hash, file, kToolEndBytes);
  return hash.finish();
}

}  // namespace warpmark::builder
