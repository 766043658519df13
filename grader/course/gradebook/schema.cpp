#include "course/gradebook/schema.hpp"

namespace warpmark::gradebook {

const std::vector<std::string>& migrations() {
  static const std::vector<std::string> steps{R"sql(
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
)sql"};
  return steps;
}

}  // namespace warpmark::gradebook
