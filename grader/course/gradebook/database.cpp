#include "course/gradebook/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include "support/error.hpp"
#include "support/own_files.hpp"

namespace warpmark::gradebook {
namespace {

/// The id spells "WMGB" and tells a gradebook from other SQLite files.
constexpr int64_t kApplicationId = 0x574D4742;

int bind_value(sqlite3_stmt* statement, int index, const Database::Value& value) {
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    return sqlite3_bind_text64(statement, index, text->empty() ? "" : text->data(), text->size(),
                               nullptr, SQLITE_UTF8);
  }
  if (const auto* real = std::get_if<double>(&value))
    return sqlite3_bind_double(statement, index, *real);
  if (const auto* whole = std::get_if<int64_t>(&value))
    return sqlite3_bind_int64(statement, index, *whole);
  const auto& number = std::get<std::optional<int64_t>>(value);
  return number ? sqlite3_bind_int64(statement, index, *number)
                : sqlite3_bind_null(statement, index);
}

}  // namespace

std::string Database::Row::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return bytes ? std::string(bytes, sqlite3_column_bytes(statement_, column)) : "";
}

int64_t Database::Row::number(int column) const { return sqlite3_column_int64(statement_, column); }

double Database::Row::real(int column) const { return sqlite3_column_double(statement_, column); }

std::optional<int64_t> Database::Row::number_or_null(int column) const {
  if (sqlite3_column_type(statement_, column) == SQLITE_NULL) return std::nullopt;
  return number(column);
}

void Database::Closer::operator()(sqlite3* connection) const { sqlite3_close(connection); }

void Database::Closer::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

Database::Database(fs::path file, const std::vector<std::string>& migrations)
    : file_(std::move(file)) {
  sqlite3* connection = nullptr;
  const int code = sqlite3_open(fs::absolute(file_).c_str(), &connection);
  connection_.reset(connection);
  expect_success(code);
  // SQLite gives its journal the permissions of the database file.
  close_to_others(file_);
  // In exclusive mode the write-ahead log needs no shared memory, which a cluster may lack.
  run_script("PRAGMA locking_mode = EXCLUSIVE");
  migrate(migrations);
}

void Database::migrate(const std::vector<std::string>& migrations) {
  const auto schema = static_cast<size_t>(number_from("PRAGMA user_version"));
  const bool is_empty = schema == 0 && number_from("SELECT count(*) FROM sqlite_master") == 0;
  if (!is_empty && number_from("PRAGMA application_id") != kApplicationId) {
    throw UsageError(
        fmt::format("{}: is not warpmark's gradebook. Choose another folder.", file_.string()));
  }
  if (schema > migrations.size()) {
    throw UsageError(
        fmt::format("{}: has schema {}, and this release reads up to {}. Update warpmark.",
                    file_.string(), schema, migrations.size()));
  }
  run_script("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
  if (schema == migrations.size()) return;
  if (!is_empty) {
    const std::string copy = fmt::format("{}.schema-{}", fs::absolute(file_).string(), schema);
    write_file(copy, "");
    close_to_others(copy);
    run("VACUUM INTO ?", {copy});
  }
  transaction([&] {
    for (size_t step = schema; step < migrations.size(); ++step) run_script(migrations[step]);
    run_script(fmt::format("PRAGMA user_version = {}; PRAGMA application_id = {}",
                           migrations.size(), kApplicationId));
  });
}

void Database::run(const std::string& sql, const std::vector<Value>& values,
                   const std::function<void(const Row&)>& on_row) {
  auto& kept = statements_[sql];
  if (!kept) {
    sqlite3_stmt* prepared = nullptr;
    expect_success(sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &prepared, nullptr));
    kept.reset(prepared);
  }
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(kept.get(), sqlite3_reset);
  int index = 0;
  for (const Value& value : values) expect_success(bind_value(statement.get(), ++index, value));
  int code = SQLITE_OK;
  while ((code = sqlite3_step(statement.get())) == SQLITE_ROW) {
    if (on_row) on_row(Row(statement.get()));
  }
  expect_success(code);
}

void Database::transaction(const std::function<void()>& work) {
  if (sqlite3_get_autocommit(connection_.get()) == 0) return work();
  run("BEGIN IMMEDIATE");
  try {
    work();
    run("COMMIT");
  } catch (...) {
    // ROLLBACK fails only if SQLite has already rolled back.
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

void Database::run_script(const std::string& sql) {
  expect_success(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

int64_t Database::number_from(const std::string& sql) {
  int64_t number = 0;
  run(sql, {}, [&](const Row& row) { number = row.number(0); });
  return number;
}

void Database::expect_success(int code) const {
  if (code == SQLITE_OK || code == SQLITE_DONE) return;
  const std::string problem =
      fmt::format("{}: {}.", file_.string(), sqlite3_errmsg(connection_.get()));
  if (code == SQLITE_NOTADB || code == SQLITE_CORRUPT)
    throw UsageError(problem + " Restore it from a backup, or grade into another folder.");
  if (code == SQLITE_BUSY) throw UsageError(problem + " Close the program that has it open.");
  if (code == SQLITE_READONLY) throw UsageError(problem + " Check its permissions.");
  if (code == SQLITE_FULL || code == SQLITE_IOERR || code == SQLITE_CANTOPEN) {
    throw CannotRun(problem +
                    " What was finished is kept. Make room on the disk, and repeat the command.");
  }
  throw CannotRun(problem);
}

}  // namespace warpmark::gradebook
