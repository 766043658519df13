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

/// Opens a SQLite file exclusively. A commit survives a crash; a power cut may undo the last few
/// but corrupts nothing. Throws UsageError for a foreign file, and CannotRun for a full disk.
class Database {
 public:
  using Value = std::variant<int64_t, std::optional<int64_t>, double, std::string_view>;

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
  Database(fs::path file, const std::vector<std::string>& migrations);

  void run(const std::string& sql, const std::vector<Value>& values = {},
           const std::function<void(const Row&)>& on_row = {});
  /// Commits unless `work` throws. A nested transaction becomes part of the outer one.
  void transaction(const std::function<void()>& work);

 private:
  struct Closer {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  void run_script(const std::string& sql);
  int64_t number_from(const std::string& sql);
  void migrate(const std::vector<std::string>& migrations);
  void expect_success(int code) const;

  fs::path file_;
  std::unique_ptr<sqlite3, Closer> connection_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Closer>> statements_;
};

}  // namespace warpmark::gradebook
