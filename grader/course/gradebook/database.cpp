#include "course/gradebook/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>
#include <condition_variable>
#include <mutex>

#include "support/error.hpp"
#include "support/own_files.hpp"
#include "support/text.hpp"

namespace warpmark::gradebook {
namespace {

/// The id spells "WMGB" and tells a gradebook from other SQLite files.
constexpr int64_t kApplicationId = 0x574D4742;

constexpr int kPatienceMilliseconds = 20'000;

/// SQLite makes a second writer sleep and try again, so a busy one could starve it. This queue
/// serves the threads of one process in order.
class WritingTurn {
 public:
  WritingTurn() {
    std::unique_lock held(lock_);
    const uint64_t ticket = issued_++;
    moved_.wait(held, [&] { return served_ == ticket; });
  }
  ~WritingTurn() {
    const std::lock_guard held(lock_);
    ++served_;
    moved_.notify_all();
  }
  WritingTurn(const WritingTurn&) = delete;
  WritingTurn& operator=(const WritingTurn&) = delete;

 private:
  static inline std::mutex lock_;
  static inline std::condition_variable moved_;
  static inline uint64_t issued_ = 0;
  static inline uint64_t served_ = 0;
};

int bind_value(sqlite3_stmt* statement, int index, const Database::Value& value) {
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    return sqlite3_bind_text64(statement, index, text->empty() ? "" : text->data(), text->size(),
                               nullptr, SQLITE_UTF8);
  }
  if (const auto* blob = std::get_if<Database::Blob>(&value)) {
    return sqlite3_bind_blob64(statement, index, blob->bytes.empty() ? "" : blob->bytes.data(),
                               blob->bytes.size(), nullptr);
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

Database::Database(fs::path file, const std::vector<std::string>& migrations, Sharing sharing)
    : file_(std::move(file)) {
  sqlite3* connection = nullptr;
  const int code = sqlite3_open(fs::absolute(file_).c_str(), &connection);
  connection_.reset(connection);
  expect_success(code);
  // SQLite gives its journal the permissions of the database file.
  close_to_others(file_);
  if (sharing == Exclusive) run_script("PRAGMA locking_mode = EXCLUSIVE");
  if (sharing == Shared) sqlite3_busy_timeout(connection, kPatienceMilliseconds);
  migrate(migrations);
  run_script(sharing == Shared ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL");
}

void Database::migrate(const std::vector<std::string>& migrations) {
  const auto schema = static_cast<size_t>(number("PRAGMA user_version"));
  const bool is_empty = schema == 0 && number("SELECT count(*) FROM sqlite_master") == 0;
  if (!is_empty && number("PRAGMA application_id") != kApplicationId) {
    throw UsageError(
        fmt::format("{}: is not warpmark's gradebook. Choose another folder.", file_.string()));
  }
  if (schema > migrations.size()) {
    throw UsageError(
        fmt::format("{}: has schema {}, and this release reads up to {}. Update warpmark.",
                    file_.string(), schema, migrations.size()));
  }
  run_script("PRAGMA journal_mode = WAL");
  if (schema == migrations.size()) return;
  if (!is_empty) copy_to(fmt::format("{}.schema-{}", file_.string(), schema));
  transaction([&] {
    // Another process may have migrated the file meanwhile.
    for (size_t step = number("PRAGMA user_version"); step < migrations.size(); ++step)
      run_script(migrations[step]);
    run_script(fmt::format("PRAGMA user_version = {}; PRAGMA application_id = {}",
                           migrations.size(), kApplicationId));
  });
}

void Database::run(const std::string& sql, const Values& values,
                   const std::function<void(const Row&)>& on_row) {
  auto& kept = statements_[sql];
  if (!kept) {
    sqlite3_stmt* prepared = nullptr;
    expect_success(sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &prepared, nullptr));
    kept.reset(prepared);
  }
  const bool writes = sqlite3_stmt_readonly(kept.get()) == 0;
  if (writes && sqlite3_get_autocommit(connection_.get()) != 0)
    return transaction([&] { run(sql, values, on_row); });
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
  const bool is_nested = sqlite3_get_autocommit(connection_.get()) == 0;
  std::optional<WritingTurn> turn;
  if (!is_nested) turn.emplace();
  run_script(is_nested ? "SAVEPOINT nested" : "BEGIN IMMEDIATE");
  try {
    work();
    run_script(is_nested ? "RELEASE nested" : "COMMIT");
  } catch (...) {
    // This fails only if SQLite has already rolled back.
    sqlite3_exec(connection_.get(), is_nested ? "ROLLBACK TO nested; RELEASE nested" : "ROLLBACK",
                 nullptr, nullptr, nullptr);
    throw;
  }
}

void Database::run_script(const std::string& sql) {
  expect_success(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

int64_t Database::number(const std::string& sql, const Values& values) {
  std::optional<int64_t> first;
  run(sql, values, [&](const Row& row) { first = first.value_or(row.number(0)); });
  return first.value_or(0);
}

std::string Database::text(const std::string& sql, const Values& values) {
  std::vector<std::string> all = texts(sql, values);
  return all.empty() ? "" : std::move(all.front());
}

std::vector<std::string> Database::texts(const std::string& sql, const Values& values) {
  std::vector<std::string> all;
  run(sql, values, [&](const Row& row) { all.push_back(row.text(0)); });
  return all;
}

int64_t Database::insert(const std::string& sql, const Values& values) {
  run(sql, values);
  return sqlite3_last_insert_rowid(connection_.get());
}

void Database::copy_to(const fs::path& file) {
  write_file(file, "");
  close_to_others(file);
  run_script(fmt::format("VACUUM INTO '{}'", replace_all(fs::absolute(file), "'", "''")));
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
