#include "service/term/tokens.hpp"

#include <array>

#include "submission/formats/sheet.hpp"
#include "support/hash.hpp"

namespace warpmark::term {
namespace {

const char* name_of(TokenKind kind) {
  constexpr std::array kNames{"link", "session", "api"};
  return kNames.at(static_cast<size_t>(kind));
}

}  // namespace

std::string random_token() { return to_hex(random_bytes(32)); }

std::string issue_token(Store& store, TokenKind kind, const std::string& person,
                        std::optional<int64_t> seconds) {
  std::string token = random_token();
  store.database().run("INSERT INTO tokens VALUES (?, ?, ?, ?, ?)",
                       {to_hex(sha256(token)), name_of(kind), person, now(),
                        seconds ? std::optional(now() + *seconds) : std::nullopt});
  return token;
}

std::string owner_of_token(Store& store, TokenKind kind, const std::string& token) {
  return store.database().text(
      "SELECT person FROM tokens WHERE hash = ? AND kind = ? AND (expires IS NULL OR expires > ?)",
      {to_hex(sha256(token)), name_of(kind), now()});
}

void revoke_token(Store& store, const std::string& token) {
  store.database().run("DELETE FROM tokens WHERE hash = ?", {to_hex(sha256(token))});
}

void revoke_tokens_of(Store& store, const std::string& person) {
  store.database().run("DELETE FROM tokens WHERE person = ?", {person});
}

std::string base_url(Store& store, const Course& course) {
  if (!course.url.empty()) return course.url;
  const std::string last = store.setting("origin");
  return last.empty() ? "http://127.0.0.1:8080" : last;
}

std::string new_link(Store& store, const Course& course, const std::string& person,
                     std::optional<int64_t> seconds) {
  return base_url(store, course) + "/join/" + issue_token(store, TokenKind::Link, person, seconds);
}

std::string invite(Store& store, const Course& course, const std::vector<std::string>& people,
                   bool replaces) {
  std::string csv = submission::csv_line({"id", "link"});
  store.database().transaction([&] {
    for (const std::string& id : people) {
      if (replaces) revoke_tokens_of(store, id);
      csv += submission::csv_line({id, new_link(store, course, id)});
    }
  });
  return csv;
}

std::vector<std::string> uninvited(Store& store, const Course& course) {
  std::vector<std::string> people;
  for (const auto& [id, person] : course.people) {
    if (!person.is_dropped &&
        store.database().number(
            "SELECT 1 FROM tokens WHERE person = ? AND kind = 'link' AND expires IS NULL", {id}) ==
            0)
      people.push_back(id);
  }
  return people;
}

}  // namespace warpmark::term
