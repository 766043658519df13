#include "course/gradebook/schema.hpp"

#include <fmt/format.h>

namespace warpmark::gradebook {

namespace {

/// A gradebook that `grade` wrote has one assignment, whose name here is empty.
std::string with_assignments() {
  std::string sql;
  const auto rekey = [&](const char* table, const char* columns, const char* key) {
    sql += fmt::format(
        "ALTER TABLE {0} RENAME TO earlier;"
        "CREATE TABLE {0} (assignment TEXT NOT NULL, {1}, PRIMARY KEY (assignment, {2}));"
        "INSERT INTO {0} SELECT '', * FROM earlier ORDER BY rowid;"
        "DROP TABLE earlier;",
        table, columns, key);
  };
  rekey("settings", "name TEXT, value TEXT NOT NULL", "name");
  rekey("parts", "id TEXT, title TEXT NOT NULL, max_score REAL NOT NULL", "id");
  rekey("hand_ins",
        "id TEXT, name TEXT NOT NULL, folder TEXT NOT NULL, submission_hash TEXT NOT NULL, "
        "submitted_at INTEGER, submitted_local TEXT NOT NULL, flagged_late INTEGER NOT NULL, "
        "removed INTEGER NOT NULL",
        "id");
  rekey("evidence", "hand_in TEXT, submission_hash TEXT, name TEXT, value BLOB NOT NULL",
        "hand_in, submission_hash, name");
  rekey("results",
        "hand_in TEXT, submission_hash TEXT NOT NULL, spec_hash TEXT NOT NULL, fingerprint TEXT, "
        "digest TEXT NOT NULL, complete INTEGER NOT NULL, result BLOB NOT NULL",
        "hand_in, fingerprint");
  rekey("marks",
        "hand_in TEXT, stamp TEXT NOT NULL, status TEXT NOT NULL, score INTEGER, "
        "breakdown TEXT NOT NULL",
        "hand_in");
  for (const char* table : {"hand_in_details", "missing", "policies", "overrides"})
    sql += fmt::format("ALTER TABLE {} ADD COLUMN assignment TEXT NOT NULL DEFAULT '';", table);
  return sql + R"sql(
ALTER TABLE overrides ADD COLUMN recipe TEXT NOT NULL DEFAULT '';
CREATE INDEX details_by_hand_in ON hand_in_details (assignment, hand_in);
CREATE INDEX overrides_by_hand_in ON overrides (assignment, hand_in);
CREATE INDEX overrides_by_question ON overrides (assignment, part, item);
)sql";
}

constexpr const char* kServiceTables = R"sql(
-- Times are seconds since 1970. Large columns come last, so that reading a row can skip them.
CREATE TABLE course (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE tokens (
  hash TEXT PRIMARY KEY, kind TEXT NOT NULL, person TEXT NOT NULL, made INTEGER NOT NULL,
  expires INTEGER);
CREATE INDEX tokens_by_person ON tokens (person);
CREATE TABLE identities (
  issuer TEXT, subject TEXT, person TEXT NOT NULL, PRIMARY KEY (issuer, subject),
  UNIQUE (issuer, person));

-- Each version of each file in a student's workspace. A deletion has no size.
CREATE TABLE drafts (
  version INTEGER PRIMARY KEY AUTOINCREMENT, assignment TEXT NOT NULL, person TEXT NOT NULL,
  path TEXT NOT NULL, is_current INTEGER NOT NULL, writer TEXT NOT NULL, begun INTEGER NOT NULL,
  saved INTEGER NOT NULL, size INTEGER, content BLOB NOT NULL);
CREATE INDEX drafts_by_path ON drafts (assignment, person, path);

-- Every hand-in. The one that counts for a student or team also stands in hand_ins.
CREATE TABLE attempts (
  id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, student TEXT NOT NULL,
  received INTEGER NOT NULL, sha256 TEXT NOT NULL, size INTEGER NOT NULL, variant_of TEXT NOT NULL,
  after_publishing INTEGER NOT NULL, submission_hash TEXT NOT NULL, doubts TEXT NOT NULL,
  notes TEXT NOT NULL);
CREATE INDEX attempts_by_assignment ON attempts (assignment, student);
CREATE TABLE authors (
  assignment TEXT, student TEXT, attempt INTEGER, PRIMARY KEY (assignment, student, attempt));
CREATE TABLE archives (attempt INTEGER PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE self_checks (attempt INTEGER PRIMARY KEY, result BLOB NOT NULL);
CREATE TABLE choices (
  serial INTEGER PRIMARY KEY, assignment TEXT NOT NULL, hand_in TEXT NOT NULL,
  attempt INTEGER NOT NULL, latest INTEGER NOT NULL, who TEXT NOT NULL, made INTEGER NOT NULL,
  why TEXT NOT NULL);
CREATE INDEX choices_by_hand_in ON choices (assignment, hand_in);

CREATE TABLE jobs (
  id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, lane INTEGER NOT NULL,
  turn INTEGER NOT NULL, assignment TEXT NOT NULL, owner TEXT NOT NULL, attempt INTEGER NOT NULL,
  settings TEXT NOT NULL, state TEXT NOT NULL, tries INTEGER NOT NULL, queued INTEGER NOT NULL,
  error TEXT NOT NULL);
CREATE INDEX jobs_in_order ON jobs (state, lane, turn, id);
CREATE INDEX jobs_by_owner ON jobs (owner, lane);
CREATE INDEX jobs_by_attempt ON jobs (attempt);
CREATE TABLE job_files (
  job INTEGER, name TEXT, content BLOB NOT NULL, PRIMARY KEY (job, name));

CREATE TABLE rubrics (
  id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, question TEXT NOT NULL, text TEXT NOT NULL,
  credits INTEGER NOT NULL);
CREATE TABLE shares (
  assignment TEXT, question TEXT, marker TEXT, PRIMARY KEY (assignment, question, marker));
CREATE TABLE comments (
  id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, hand_in TEXT NOT NULL,
  submission_hash TEXT NOT NULL, part TEXT NOT NULL, file TEXT NOT NULL, line INTEGER NOT NULL,
  text TEXT NOT NULL, who TEXT NOT NULL, made_at TEXT NOT NULL, removed_by TEXT NOT NULL);
CREATE INDEX comments_by_hand_in ON comments (assignment, hand_in);
CREATE TABLE regrades (
  id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, hand_in TEXT NOT NULL, question TEXT NOT NULL,
  student TEXT NOT NULL, request TEXT NOT NULL, asked_at TEXT NOT NULL, answer TEXT NOT NULL,
  who TEXT NOT NULL, answered_at TEXT NOT NULL);
CREATE INDEX regrades_by_hand_in ON regrades (assignment, hand_in);

-- What students see, and what their platform was told.
CREATE TABLE published (
  assignment TEXT, student TEXT, attempt INTEGER NOT NULL, stamp TEXT NOT NULL,
  score INTEGER NOT NULL, most INTEGER NOT NULL, pseudonym TEXT NOT NULL, account TEXT NOT NULL,
  summary BLOB NOT NULL, result BLOB NOT NULL, PRIMARY KEY (assignment, student));
CREATE INDEX published_scores ON published (assignment, student, stamp, score, most);
CREATE TABLE deliveries (
  platform TEXT, assignment TEXT, student TEXT, score INTEGER NOT NULL, most INTEGER NOT NULL,
  is_sent INTEGER NOT NULL, tries INTEGER NOT NULL, next_try INTEGER NOT NULL, error TEXT NOT NULL,
  PRIMARY KEY (platform, assignment, student));

-- These follow from the rest. A row in `stale` says that a hand-in's rows must be made again.
CREATE TABLE members (
  assignment TEXT, student TEXT, hand_in TEXT NOT NULL, stamp TEXT NOT NULL,
  PRIMARY KEY (assignment, student));
CREATE INDEX members_by_hand_in ON members (assignment, hand_in);
CREATE TABLE standings (
  assignment TEXT, hand_in TEXT, alias TEXT NOT NULL, name TEXT NOT NULL, attempt INTEGER NOT NULL,
  status TEXT NOT NULL, score INTEGER, late_days INTEGER NOT NULL, late_seconds INTEGER NOT NULL,
  stamp TEXT NOT NULL, trial TEXT NOT NULL, trial_mark TEXT NOT NULL, trial_causes TEXT NOT NULL,
  PRIMARY KEY (assignment, hand_in)) WITHOUT ROWID;
CREATE INDEX standings_by_alias ON standings (assignment, alias);
CREATE TABLE summaries (
  assignment TEXT, hand_in TEXT, summary BLOB NOT NULL, PRIMARY KEY (assignment, hand_in));
CREATE TABLE matters (
  assignment TEXT, question TEXT, hand_in TEXT, likeness TEXT NOT NULL, lot INTEGER NOT NULL,
  is_regrade INTEGER NOT NULL, PRIMARY KEY (assignment, question, hand_in)) WITHOUT ROWID;
CREATE INDEX matters_by_hand_in ON matters (assignment, hand_in);
CREATE INDEX matters_by_likeness ON matters (assignment, question, likeness, lot);
CREATE TABLE stale (assignment TEXT, hand_in TEXT, PRIMARY KEY (assignment, hand_in)) WITHOUT ROWID;
)sql";

/// Triggers keep the pages right whichever command or process writes.
std::string staleness_triggers() {
  std::string sql;
  const auto watch = [&](const char* table, const char* event, const char* rows) {
    sql += fmt::format("CREATE TRIGGER {0}_{1} AFTER {1} ON {0} BEGIN REPLACE INTO stale {2}; END;",
                       table, event, rows);
  };
  for (const char* table : {"results", "overrides", "choices", "comments", "regrades", "members"})
    watch(table, "insert", "VALUES (NEW.assignment, NEW.hand_in)");
  for (const char* table : {"comments", "regrades"})
    watch(table, "update", "VALUES (NEW.assignment, NEW.hand_in)");
  for (const char* table : {"results", "members"})
    watch(table, "delete", "VALUES (OLD.assignment, OLD.hand_in)");
  watch("hand_ins", "insert", "VALUES (NEW.assignment, NEW.id)");
  watch("hand_ins", "delete", "VALUES (OLD.assignment, OLD.id)");
  watch("policies", "insert",
        "SELECT assignment, id FROM hand_ins WHERE assignment = NEW.assignment");
  return sql + "INSERT INTO stale SELECT assignment, id FROM hand_ins;";
}

}  // namespace

const std::vector<std::string>& migrations() {
  static const std::vector<std::string> steps{
      R"sql(
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- The last run: its parts, and the class as the download had it.
CREATE TABLE parts (id TEXT PRIMARY KEY, title TEXT NOT NULL, max_score REAL NOT NULL);
CREATE TABLE hand_ins (
  id TEXT PRIMARY KEY, name TEXT NOT NULL, folder TEXT NOT NULL, submission_hash TEXT NOT NULL,
  submitted_at INTEGER, submitted_local TEXT NOT NULL, flagged_late INTEGER NOT NULL);
CREATE TABLE hand_in_details (
  hand_in TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL);
CREATE TABLE missing (id TEXT NOT NULL, name TEXT NOT NULL);

-- Raw: what builds and runs showed, and what the checks made of it.
CREATE TABLE evidence (
  hand_in TEXT NOT NULL, submission_hash TEXT NOT NULL, name TEXT NOT NULL, value BLOB NOT NULL,
  PRIMARY KEY (hand_in, submission_hash, name));
CREATE TABLE results (
  hand_in TEXT PRIMARY KEY, submission_hash TEXT NOT NULL, spec_hash TEXT NOT NULL,
  fingerprint TEXT NOT NULL, digest TEXT NOT NULL, complete INTEGER NOT NULL, result BLOB NOT NULL);

-- What people decided. These two only grow. Credits are in millionths.
CREATE TABLE policies (
  serial INTEGER PRIMARY KEY, set_at TEXT NOT NULL, file TEXT NOT NULL, content TEXT NOT NULL);
CREATE TABLE overrides (
  serial INTEGER PRIMARY KEY, hand_in TEXT NOT NULL, kind INTEGER NOT NULL, part TEXT NOT NULL,
  item TEXT NOT NULL, credits INTEGER, who TEXT NOT NULL, made_at TEXT NOT NULL, why TEXT NOT NULL,
  out_of INTEGER NOT NULL, submission_hash TEXT NOT NULL);

-- What the exports last said. It follows from all of the above.
CREATE TABLE marks (
  hand_in TEXT PRIMARY KEY, stamp TEXT NOT NULL, status TEXT NOT NULL, score INTEGER,
  breakdown TEXT NOT NULL);
)sql",
      R"sql(
-- A student who was taken out of the class keeps their row, so that they can be put back.
ALTER TABLE hand_ins ADD COLUMN removed INTEGER NOT NULL DEFAULT 0;
-- The exports of schema 1 are in no ledger of written files.
INSERT INTO settings SELECT 'has_unlisted_exports', 'true' FROM settings WHERE name = 'run_key';
)sql",
      with_assignments() + kServiceTables + staleness_triggers()};
  return steps;
}

}  // namespace warpmark::gradebook
