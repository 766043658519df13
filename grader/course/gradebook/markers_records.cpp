#include "course/gradebook/gradebook.hpp"
#include "course/gradebook/times.hpp"

/// These members of Gradebook store what people wrote. No row of theirs is ever deleted.
namespace warpmark::gradebook {

std::map<std::string, std::vector<Override>> Gradebook::overrides() {
  std::map<std::string, std::vector<Override>> logs;
  for (const std::string& id : database_.texts(
           "SELECT DISTINCT hand_in FROM overrides WHERE assignment = ?", {assignment_}))
    logs[id] = overrides_of(id);
  return logs;
}

std::vector<Override> Gradebook::overrides_of(const std::string& id) {
  std::vector<Override> log;
  database_.run(
      "SELECT kind, part, item, credits, who, made_at, why, out_of, submission_hash, recipe, "
      "serial "
      "FROM overrides WHERE assignment = ? AND hand_in = ? ORDER BY serial",
      {assignment_, id}, [&](const Database::Row& row) {
        const Target target{static_cast<Target::Kind>(row.number(0)), row.text(1), row.text(2)};
        log.push_back({id, target, credits_from(row.number_or_null(3)), row.text(4), row.text(5),
                       row.text(6), Credits{row.number(7)}, row.text(8), row.text(9),
                       row.number(10)});
      });
  return log;
}

void Gradebook::add(const Override& entry) {
  database_.run("INSERT INTO overrides VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                {entry.hand_in, int64_t{entry.target.kind}, entry.target.part, entry.target.item,
                 millionths_of(entry.credits), entry.who, entry.when, entry.why,
                 entry.out_of.millionths, entry.submission_hash, assignment_, entry.recipe});
}

std::vector<Comment> Gradebook::comments_on(const Entry& entry) {
  std::vector<Comment> all;
  database_.run(
      "SELECT id, part, file, line, text, who FROM comments WHERE assignment = ? AND hand_in = ? "
      "AND submission_hash = ? AND removed_by = '' ORDER BY file, line, id",
      {assignment_, entry.id, entry.hash}, [&](const Database::Row& row) {
        all.push_back({row.number(0), row.text(1), row.text(2), static_cast<int>(row.number(3)),
                       row.text(4), row.text(5)});
      });
  return all;
}

void Gradebook::add(const Entry& entry, const Comment& comment) {
  database_.run("INSERT INTO comments VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, '')",
                {assignment_, entry.id, entry.hash, comment.part, comment.file,
                 int64_t{comment.line}, comment.text, comment.who, now_text()});
}

void Gradebook::remove_comment(const Entry& entry, int64_t id, const std::string& who) {
  database_.run(
      "UPDATE comments SET removed_by = ? WHERE assignment = ? AND hand_in = ? AND id = ?",
      {who, assignment_, entry.id, id});
}

std::vector<Regrade> Gradebook::regrades_of(const std::string& id) {
  std::vector<Regrade> all;
  database_.run(
      "SELECT question, student, request, answer FROM regrades WHERE assignment = ? AND hand_in = "
      "? "
      "ORDER BY id",
      {assignment_, id}, [&](const Database::Row& row) {
        all.push_back({row.text(0), row.text(1), row.text(2), row.text(3)});
      });
  return all;
}

void Gradebook::add(const std::string& id, const Regrade& regrade) {
  database_.run("INSERT INTO regrades VALUES (NULL, ?, ?, ?, ?, ?, ?, '', '', '')",
                {assignment_, id, regrade.question, regrade.student, regrade.request, now_text()});
}

void Gradebook::answer_regrade(const std::string& id, const std::string& question,
                               const std::string& answer, const std::string& who) {
  database_.run(
      "UPDATE regrades SET answer = ?, who = ?, answered_at = ? "
      "WHERE assignment = ? AND hand_in = ? AND question = ? AND answer = ''",
      {answer, who, now_text(), assignment_, id, question});
}

}  // namespace warpmark::gradebook
