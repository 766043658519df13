#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "course/gradebook/database.hpp"
#include "course/gradebook/overrides.hpp"
#include "course/intake/class_list.hpp"
#include "marking/result/class_result.hpp"

namespace warpmark::gradebook {

using Evidence = std::map<std::string, std::string>;

struct Entry : intake::HandIn {
  /// These keys of `fields` hold the student whose variant is used, and that variant's tag.
  static constexpr const char* kVariantOf = "variant_of";
  static constexpr const char* kVariant = "variant";
  /// This key of `fields` holds the hash of the download that brought this version of the work.
  static constexpr const char* kDownload = "download";

  std::string hash;
};

struct ResultHead {
  std::string submission_hash;
  std::string fingerprint;
  std::string digest;
  /// A result is complete if nothing in it is `not-run`.
  bool complete = false;
};

/// A run describes the latest grading of the class.
struct Run {
  /// The heading lists the parts and the missing people, but no students.
  result::ClassResult heading;
  /// The key hashes everything that a result depends on, except the submission.
  std::string key;
  /// The entries are sorted by id.
  std::vector<Entry> entries;
  std::vector<Entry> removed;

  std::string fingerprint_of(const Entry& entry) const;
  bool is_done(const Entry& entry, const ResultHead& head) const {
    return head.complete && head.fingerprint == fingerprint_of(entry);
  }
};

struct KeptFile {
  fs::path path;
  std::string content;
};

struct Mark {
  /// The stamp changes when the student's exported files or their inputs change.
  std::string stamp;
  std::string status;
  std::optional<Credits> score;
  std::string breakdown;
};

class Gradebook {
 public:
  static constexpr const char* kFile = "gradebook.sqlite";
  static constexpr const char* kLockFile = "gradebook.lock";

  /// Locks the folder. Throws UsageError if another process holds it for `patience` seconds.
  explicit Gradebook(const fs::path& folder, int patience = 0);

  const fs::path& folder() const { return folder_; }
  void transaction(const std::function<void()>& work) { database_.transaction(work); }

  /// Returns "" for a setting that was never set.
  std::string setting(const std::string& name);
  void set(const std::string& name, const std::string& value);

  Run run();
  /// Replaces the stored run. Results and overrides of students who have left it are kept.
  void begin(const Run& run);

  std::map<std::string, ResultHead> result_heads();
  std::optional<result::Result> result_of(const Run& run, const Entry& entry);
  Evidence evidence_of(const Entry& entry);
  void record(const Run& run, const Entry& entry, const result::Result& result,
              const Evidence& evidence);
  void forget_raw_results();

  std::optional<KeptFile> policy();
  void set_policy(const KeptFile& file);
  std::optional<KeptFile> roster();
  void set_roster(const KeptFile& file);

  /// Returns each submission's log of overrides, oldest first.
  std::map<std::string, std::vector<Override>> overrides();
  void add(const Override& entry);

  std::map<std::string, Mark> marks();
  void set_marks(const std::map<std::string, Mark>& marks);

 private:
  void add(const Entry& entry, bool is_removed);
  std::vector<Entry> entries(bool are_removed);

  fs::path folder_;
  Descriptor lock_;
  Database database_;
};

}  // namespace warpmark::gradebook
