#include "execution/cache/kept_builds.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "execution/builder/fingerprint.hpp"
#include "execution/cache/entries.hpp"
#include "execution/cache/fields.hpp"
#include "support/file_hash.hpp"
#include "support/text.hpp"

namespace warpmark::builder {
WARPMARK_FIELDS(BuildError, message, where, toolkit_change, missing_file, missing_toolkit_header,
                refused_feature, stage, in_harness, harness_message)
WARPMARK_FIELDS(Program, folder, executable, name, imports, resources, inputs, libraries, uses)
WARPMARK_FIELDS(Build, has_sources, programs, error, detour, dropped_architecture,
                programs_beside_error)
}  // namespace warpmark::builder

namespace warpmark::cache {
namespace {

constexpr size_t kMostKeptBuilds = 12;
constexpr uint64_t kMostKeptBytes = 64 * kMiB;
constexpr auto kWholeTree = fs::copy_options::recursive | fs::copy_options::copy_symlinks;

fs::path builds_folder;

/// Answers, data and plots change often, and matter to a build only if a source names their kind.
void add_inputs(Hash& hash, const submission::Submission& submission, const plan::Plan& plan) {
  const auto is_document = [](const fs::path& file) {
    return is_one_of(file.extension().string(), ".yaml|.csv|.md|.svg|.png|.jpg|.pdf");
  };
  std::string sources = plan.build_command;
  for (const plan::GivenFile& file : plan.harness) sources += file.text;
  for (const fs::path& file : submission.files) {
    if (!is_document(file)) sources += submission.read(file);
  }
  for (const fs::path& file : submission.files) {
    const bool is_listed = std::ranges::count(plan.files, file.filename().string()) > 0;
    if (is_document(file) && !is_listed && !contains(sources, file.extension().string())) continue;
    add_file(hash, file, submission.root / file);
    hash.add(access((submission.root / file).c_str(), X_OK) == 0 ? "x" : "");
  }
  for (const fs::path& folder : submission.empty_folders) hash.add(folder.native());
  hash.add(submission.only_source.value_or("").native()).add(submission.folder.native());
}

std::string key_of_build(const submission::Submission& submission, const plan::Plan& plan,
                         const builder::Toolchain& toolchain) {
  Hash hash;
  hash.add(builder::own_fingerprint()).add(plan.build_fingerprint());
  for (const auto& [name, value] : toolchain.job({}, "/", false).environment)
    hash.add(name).add(value);
  for (const fs::path& tool : toolchain.tools()) {
    std::error_code absent;
    hash.add(fmt::format("{} {} {}", tool.string(), fs::file_size(tool, absent),
                         fs::last_write_time(tool, absent).time_since_epoch().count()));
  }
  add_inputs(hash, submission, plan);
  return hash.finish();
}

builder::Build moved(builder::Build build, const fs::path& from, const fs::path& to) {
  for (auto* programs : {&build.programs, &build.programs_beside_error}) {
    for (builder::Program& program : *programs)
      program.folder = to / program.folder.lexically_relative(from);
  }
  return build;
}

void forget_oldest_builds() {
  std::vector<fs::directory_entry> kept{fs::directory_iterator(builds_folder), {}};
  std::ranges::sort(kept, std::greater(),
                    [](const auto& entry) { return entry.last_write_time(); });
  for (size_t i = kMostKeptBuilds; i < kept.size(); ++i) fs::remove_all(kept[i]);
}

void keep(const builder::Build& build, const fs::path& scratch, const fs::path& place) {
  uint64_t bytes = 0;
  for (const fs::path& file : regular_files(scratch)) bytes += fs::file_size(scratch / file);
  if (bytes > kMostKeptBytes) return;
  const fs::path draft = fmt::format("{}.{}", place.string(), getpid());
  write_file(draft / "build", to_cbor(moved(build, scratch, "/")));
  fs::copy(scratch, draft / "tree", kWholeTree);
  fs::rename(draft, place);
  forget_oldest_builds();
}

}  // namespace

void keep_builds_in(const fs::path& folder) { builds_folder = folder; }

builder::Build build_or_reuse(const submission::Submission& submission, const plan::Plan& plan,
                              const builder::Toolchain& toolchain, const fs::path& scratch) {
  if (builds_folder.empty()) return builder::build(submission, plan, toolchain, scratch);
  const fs::path place = builds_folder / key_of_build(submission, plan, toolchain);
  try {
    const auto kept = from_cbor(read_file(place / "build")).get<builder::Build>();
    fs::last_write_time(place, fs::file_time_type::clock::now());
    fs::copy(place / "tree", scratch / "kept", kWholeTree);
    return moved(kept, "/", scratch / "kept");
  } catch (const std::exception&) {
    // A build that is missing or damaged is made again.
  }
  builder::Build build = builder::build(submission, plan, toolchain, scratch);
  try {
    keep(build, scratch, place);
  } catch (const std::runtime_error&) {
    // A build that cannot be kept, as on a full disk, still serves this once.
  }
  return build;
}

}  // namespace warpmark::cache
