#pragma once

#include <set>

#include "course/workers/message.hpp"

namespace warpmark::workers::slurm {

/// A share is the work of one array task.
struct Share {
  /// An entry's key hashes everything that the submission's result depends on.
  struct Entry {
    std::string key;
    fs::path folder;
    spec::Draw draw;
  };
  size_t jobs = 1;
  std::vector<Entry> entries;
};

/// The spool is the shared folder through which a coordinator and its tasks communicate. No file
/// has two writers at a time, and none is read before it is complete.
class Spool {
 public:
  explicit Spool(const fs::path& folder) : folder_(fs::absolute(folder)) {}
  static Spool around(const fs::path& share_file);
  static fs::path settings_beside(const fs::path& share_file);

  /// Only the owner may enter the folder, since it holds the seed.
  void create() const;
  void remove(bool keep_logs) const;
  const fs::path& folder() const { return folder_; }

  fs::path array(const std::string& name) const { return folder_ / "arrays" / name; }
  fs::path log(const std::string& array, const std::string& index) const;
  fs::path evidence(const std::string& key) const { return folder_ / "evidence" / key; }
  fs::path start_mark(const std::string& key) const { return folder_ / "started" / key; }
  /// A delivered result is truncated, not deleted, so that a requeued task skips the submission.
  fs::path result(const std::string& key) const { return folder_ / "results" / key; }
  std::set<std::string> keys_with_results() const;

  static void write(const fs::path& file, const Message& message);
  static void write(const fs::path& file, const Share& share);
  static Share read_share(const fs::path& file);

 private:
  fs::path folder_;
};

}  // namespace warpmark::workers::slurm
