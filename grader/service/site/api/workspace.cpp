#include "service/identity/jwt.hpp"
#include "service/site/handlers.hpp"
#include "service/term/work/answer_form.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

using term::Workspace;

Workspace workspace_of(const Visit& visit) {
  return {visit.term, *visit.assignment, *visit.person};
}

json listed(const std::vector<Workspace::Version>& versions) {
  json all = json::array();
  for (const Workspace::Version& each : versions)
    all.push_back({{"path", each.path},
                   {"version", each.number},
                   {"size", each.size.value_or(0)},
                   {"saved", each.saved}});
  return all;
}

/// The prefix keeps a tab's name apart from those of the server's own writers.
std::string writer_of(const Visit& visit) { return "tab " + printable(visit.query("tab"), 40); }

std::string answers_in(Workspace& workspace, const Assignment& assignment) {
  const auto file = workspace.file(assignment.spec->keyless.answers_file);
  return file ? workspace.content_of(file->number) : "";
}

Response readings_of(const Assignment& assignment, const std::string& file) {
  json fields = json::object();
  for (const auto& [id, reading] : term::read_form(assignment, file))
    fields[id] = {{"text", reading.text},
                  {"understood", reading.understood},
                  {"clear", reading.is_clear},
                  {"chosen", reading.chosen}};
  return json_reply(fields);
}

}  // namespace

Response list_files(Visit& visit) {
  Workspace workspace = workspace_of(visit);
  return json_reply(
      {{"files", listed(workspace.files())}, {"history", listed(workspace.history())}});
}

Response save_file(Visit& visit) {
  Workspace workspace = workspace_of(visit);
  const std::string path = visit.query("path");
  const bool removes = visit.request->method == "DELETE";
  const auto base = visit.request->query.contains("base")
                        ? std::optional(number_in(visit.query("base")))
                        : std::nullopt;
  if (const auto saved =
          workspace.save(path, removes ? std::nullopt : std::optional(visit.request->body.view()),
                         writer_of(visit), base))
    return json_reply({{"version", *saved}});
  return json_reply(
      {{"error",
        path + " was changed somewhere else. Both texts are kept; choose the one to go on with."},
       {"version", workspace.file(path).value_or(Workspace::Version()).number}},
      409);
}

Response get_version(Visit& visit) {
  std::string bytes = workspace_of(visit).content_of(number_in(visit.argument));
  if (visit.query("as") != "text")
    return untrusted_file(visit.query("name").empty() ? "file" : visit.query("name"),
                          std::move(bytes));
  const std::string text = bytes.size() > kMiB ? "" : decode_text(bytes);
  const bool is_text =
      bytes.size() <= kMiB && !bytes.starts_with("%PDF") && text.find('\0') == std::string::npos;
  return json_reply({{"text", is_text ? json(text) : json()}});
}

Response get_workspace(Visit& visit) {
  return http::download(visit.assignment->name + ".zip", workspace_of(visit).zip());
}

Response get_answers(Visit& visit) {
  Workspace workspace = workspace_of(visit);
  return readings_of(*visit.assignment, answers_in(workspace, *visit.assignment));
}

/// Only the fields that were typed are sent, so two tabs never undo each other's other answers.
Response save_answers(Visit& visit) {
  const Assignment& assignment = *visit.assignment;
  const json body = visit.json_body();
  std::map<std::string, std::string> changes;
  for (const auto& [id, text] : body.items()) changes[id] = identity::text_in(body, id);
  Workspace workspace = workspace_of(visit);
  const std::string& name = assignment.spec->keyless.answers_file;
  const auto version = [&] { return workspace.file(name).value_or(Workspace::Version()).number; };
  // Rewriting a long file takes time, so it is done between two transactions.
  for (;;) {
    int64_t base = 0;
    std::string file;
    visit.database().transaction([&] {
      base = version();
      file = answers_in(workspace, assignment);
    });
    file = term::with_answers(assignment, file, changes);
    bool is_saved = false;
    visit.database().transaction([&] {
      is_saved = version() == base && workspace.save(name, file, writer_of(visit), base);
    });
    if (is_saved) return readings_of(assignment, file);
  }
}

}  // namespace warpmark::site
