#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "course/gradebook/database.hpp"
#include "course/gradebook/overrides.hpp"
#include "course/intake/class_list.hpp"
#include "marking/result/class_result.hpp"

/// What is kept of a class: raw results, policy and overrides, apart from each other.
namespace warpmark::gradebook {

using Evidence = std::map<std::string, std::string>;

struct Entry : intake::HandIn {
  /// Among `fields`, where variants are drawn: whose variant it is marked by, and the tag of that.
  static constexpr const char* kVariantOf = "variant_of";
  static constexpr const char* kVariant = "variant";
  /// Among `fields`: a hash of the last download that held it.
  static constexpr const char* kDownload = "download";

  std::string hash;
};

/// What can be told of a result without reading it.
struct ResultHead {
  std::string submission_hash;
  std::string fingerprint;
  /// Changes when the result does.
  std::string digest;
  /// Nothing in it is `not-run`.
  bool complete = false;
};

/// What was last marked, and how.
struct Run {
  /// Without students, but with those who are missing.
  result::ClassResult heading;
  /// A hash of all that a result depends on, except the submission.
  std::string key;
  /// Sorted by id.
  std::vector<Entry> entries;
  /// The instructor took these out of the class.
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

/// What the exports last said of one submission.
struct Mark {
  /// A hash of what the student's own files were made from.
  std::string stamp;
  std::string status;
  std::optional<Credits> score;
  /// A line for each part, and for what else makes the score.
  std::string breakdown;
};

/// The gradebook of one folder, which no other process can open meanwhile.
class Gradebook {
 public:
  static constexpr const char* kFile = "gradebook.sqlite";
  static constexpr const char* kLockFile = "gradebook.lock";

  /// Makes it if there is none. Throws UsageError if it stays in use for `patience` seconds.
  explicit Gradebook(const fs::path& folder, int patience = 0);

  const fs::path& folder() const { return folder_; }
  void transaction(const std::function<void()>& work) { database_.transaction(work); }

  /// Empty if it was never set.
  std::string setting(const std::string& name);
  void set(const std::string& name, const std::string& value);

  Run run();
  /// Results and overrides of those who are no longer in it are kept.
  void begin(const Run& run);

  std::map<std::string, ResultHead> result_heads();
  /// Empty unless there is one for this run and submission.
  std::optional<result::Result> result_of(const Run& run, const Entry& entry);
  Evidence evidence_of(const Entry& entry);
  /// Adds to the submission's evidence, and replaces its result.
  void record(const Run& run, const Entry& entry, const result::Result& result,
              const Evidence& evidence);
  /// Evidence and results.
  void forget_raw_results();

  std::optional<KeptFile> policy();
  void set_policy(const KeptFile& file);
  std::optional<KeptFile> roster();
  void set_roster(const KeptFile& file);

  /// By submission, the oldest first.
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
