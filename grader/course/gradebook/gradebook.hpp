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
  /// This key is present if the student has other attempts, whose decisions do not concern this.
  static constexpr const char* kDecidedApart = "decided_apart";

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

/// A marker's comment stands on one line of one version of the work.
struct Comment {
  int64_t id = 0;
  std::string part;
  std::string file;
  int line = 0;
  std::string text;
  std::string who;
};

struct Regrade {
  std::string question;
  std::string student;
  std::string request;
  /// The answer is empty while the request is open.
  std::string answer;
};

/// A Gradebook is one assignment's share of the database. In a folder that `grade` wrote, the only
/// assignment has the empty name.
class Gradebook {
 public:
  static constexpr const char* kFile = "gradebook.sqlite";
  static constexpr const char* kLockFile = "gradebook.lock";

  /// Locks the folder, and opens its database.
  explicit Gradebook(const fs::path& home, int patience = 0, std::string assignment = "");
  Gradebook(fs::path home, Database& database, std::string assignment);

  /// Returns the folder of the exports.
  fs::path folder() const;
  const std::string& assignment() const { return assignment_; }
  void transaction(const std::function<void()>& work) { database_.transaction(work); }

  /// Returns "" for a setting that was never set.
  std::string setting(const std::string& name);
  void set(const std::string& name, const std::string& value);

  Run run();
  Run run_without_class();
  std::optional<Entry> entry(const std::string& id);
  void set_heading(const Run& run);
  void set_missing(const std::vector<result::Person>& missing);
  void put(const Entry& entry);
  void erase(const std::string& id);
  /// Replaces the stored run. Results and overrides of students who have left it are kept.
  void begin(const Run& run);

  std::map<std::string, ResultHead> result_heads();
  /// Returns "" if the entry has no result in this run.
  std::string digest_of(const Run& run, const Entry& entry);
  std::optional<result::Result> result_of(const Run& run, const Entry& entry);
  Evidence evidence_of(const Entry& entry);
  /// A course keeps the results of other attempts and runs, and `grade`'s folder does not.
  void record(const Run& run, const Entry& entry, const result::Result& result,
              const Evidence& evidence);
  void forget_raw_results();

  std::optional<KeptFile> policy();
  void set_policy(const KeptFile& file);
  std::optional<KeptFile> roster();
  void set_roster(const KeptFile& file);

  /// Returns each submission's log of overrides, oldest first.
  std::map<std::string, std::vector<Override>> overrides();
  std::vector<Override> overrides_of(const std::string& id);
  void add(const Override& entry);

  std::vector<Comment> comments_on(const Entry& entry);
  void add(const Entry& entry, const Comment& comment);
  void remove_comment(const Entry& entry, int64_t id, const std::string& who);
  std::vector<Regrade> regrades_of(const std::string& id);
  void add(const std::string& id, const Regrade& regrade);
  void answer_regrade(const std::string& id, const std::string& question, const std::string& answer,
                      const std::string& who);

  std::map<std::string, Mark> marks();
  void set_marks(const std::map<std::string, Mark>& marks);

 private:
  void add(const Entry& entry, bool is_removed);
  /// A null `id` selects all entries.
  std::vector<Entry> entries(bool are_removed, const std::string* id = nullptr);

  fs::path home_;
  std::string assignment_;
  Descriptor lock_;
  std::unique_ptr<Database> own_database_;
  Database& database_;
};

}  // namespace warpmark::gradebook
