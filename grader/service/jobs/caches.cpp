#include "service/jobs/caches.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <thread>

#include "authoring/release.hpp"
#include "course/grading/hashes.hpp"
#include "support/hash.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace warpmark::jobs {
namespace {

/// No job lasts this long, so an older folder is in nobody's use.
constexpr std::chrono::hours kLongestUse{3};

cache::Evidence evidence_in(const fs::path& file) {
  try {
    return from_cbor(read_file(file, SIZE_MAX));
  } catch (const std::exception&) {
    return {};
  }
}

bool is_the_references(const cache::Evidence::value_type& entry) {
  return entry.first.starts_with("reference ");
}

fs::path used_now(const fs::path& folder) {
  fs::create_directories(folder);
  fs::last_write_time(folder, fs::file_time_type::clock::now());
  return folder;
}

}  // namespace

void write_whole(const fs::path& file, std::string_view content) {
  const fs::path draft = fmt::format("{}.{}", file.string(), to_hex(random_bytes(8)));
  try {
    write_file(draft, content);
    fs::rename(draft, file);
  } catch (const std::runtime_error& error) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw CannotRun(error.what());
  }
}

Descriptor wait_for_lock(const fs::path& file) {
  fs::create_directories(file.parent_path());
  Descriptor held(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0660));
  struct flock whole {
    .l_type = F_WRLCK
  };
  while (fcntl(held.get(), F_OFD_SETLK, &whole) != 0) {
    if (errno != EAGAIN && errno != EACCES) fail_to("lock " + file.string());
    stop_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return held;
}

KeptEvidence::KeptEvidence(const Order& order, const char* purpose)
    : own_file_(used_now(order.own_cache) / purpose),
      shared_file_(used_now(fs::path(order.shared_cache) / ("reference-" + order.spec_hash)) /
                   purpose),
      evidence_(evidence_in(shared_file_)),
      shared_entries_(evidence_.size()) {
  evidence_.merge(evidence_in(own_file_));
}

void KeptEvidence::save() {
  cache::Evidence shared;
  std::ranges::copy_if(evidence_, std::inserter(shared, shared.end()), is_the_references);
  std::erase_if(evidence_, is_the_references);
  if (!evidence_.empty()) write_whole(own_file_, to_cbor(evidence_));
  if (shared.size() > shared_entries_) write_whole(shared_file_, to_cbor(shared));
}

spec::Assignment release_of(const spec::Assignment& assignment, const Order& order,
                            const StepListener& progress) {
  Hash key;
  key.add(order.spec_hash)
      .add(grading::program_hash())
      .add(assignment.variant_tag)
      .add(join(order.parts, "\n"));
  const fs::path home = used_now(fs::path(order.shared_cache) / ("release-" + key.finish()));
  // A spec hides the folder above its own from programs, so each release has one to itself.
  const fs::path folder = home / "specs/release";
  if (!fs::exists(folder)) {
    progress("preparing the assignment, which happens once");
    const Descriptor lock = wait_for_lock(home / "lock");
    if (fs::exists(folder)) return spec::load_assignment(folder);
    KeptEvidence runs(order, "release");
    authoring::Release release(false, {.parts = order.parts,
                                       .quick = true,
                                       .assignment_argument = assignment.name,
                                       .evidence = runs.get()});
    fs::remove_all(home / "specs");
    release.write(assignment, home / "specs/draft");
    fs::rename(home / "specs/draft", folder);
    runs.save();
    if (order.kind == "release") {
      for (const std::string& remark : release.remarks())
        std::cerr << "warpmark: " << assignment.name << ": " << remark << '\n';
    }
  }
  return spec::load_assignment(folder);
}

void prune_caches(const fs::path& root, uint64_t bytes) {
  std::vector<std::pair<fs::file_time_type, fs::path>> folders;
  for (const fs::path& assignment : fs::directory_iterator(root)) {
    if (!fs::is_directory(assignment)) continue;
    for (const fs::directory_entry& each : fs::directory_iterator(assignment))
      folders.emplace_back(each.last_write_time(), each);
  }
  std::ranges::sort(folders, std::greater());
  uint64_t used = 0;
  for (const auto& [time, folder] : folders) {
    for (const fs::path& file : regular_files(folder)) {
      std::error_code gone;
      if (const uint64_t size = fs::file_size(folder / file, gone); !gone) used += size;
    }
    if (used > bytes &&
        fs::last_write_time(folder) + kLongestUse < fs::file_time_type::clock::now())
      fs::remove_all(folder);
  }
}

}  // namespace warpmark::jobs
