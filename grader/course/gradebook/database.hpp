#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "support/files.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace warpmark::gradebook {

/// Opens a SQLite file. Throws UsageError for a foreign file, and CannotRun for a full disk.
class Database {
 public:
  enum Sharing {
    /// This mode needs no shared memory, which a cluster's file system may lack. A commit survives
    /// a crash; a power cut may undo the last few but corrupts nothing.
    Exclusive,
    /// Several connections work at once, each in one thread. A commit survives a power cut.
    Shared
  };
  struct Blob {
    std::string_view bytes;
  };
  using Value = std::variant<int64_t, std::optional<int64_t>, double, std::string_view, Blob>;
  using Values = std::vector<Value>;

  class Row {
   public:
    explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
    std::string text(int column) const;
    int64_t number(int column) const;
    double real(int column) const;
    std::optional<int64_t> number_or_null(int column) const;

   private:
    sqlite3_stmt* statement_;
  };

  /// Migration N is the SQL that turns schema N into N + 1; an empty file has schema 0. Missing
  /// migrations are applied in one transaction, after a backup to `<file>.schema-N`.
  Database(fs::path file, const std::vector<std::string>& migrations, Sharing sharing = Exclusive);

  void run(const std::string& sql, const Values& values = {},
           const std::function<void(const Row&)>& on_row = {});
  /// These two return the first row's first column, or else 0 and "".
  int64_t number(const std::string& sql, const Values& values = {});
  std::string text(const std::string& sql, const Values& values = {});
  std::vector<std::string> texts(const std::string& sql, const Values& values = {});
  /// Returns the id of the new row.
  int64_t insert(const std::string& sql, const Values& values);
  void copy_to(const fs::path& file);
  /// Commits unless `work` throws. A nested transaction is committed with the outer one.
  void transaction(const std::function<void()>& work);

 private:
  struct Closer {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  void run_script(const std::string& sql);
  void migrate(const std::vector<std::string>& migrations);
  void expect_success(int code) const;

  fs::path file_;
  std::unique_ptr<sqlite3, Closer> connection_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Closer>> statements_;
};

}  // namespace warpmark::gradebook
