#include <fmt/chrono.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <iostream>
#include <nlohmann/json.hpp>
#include <thread>

#include "cli/console.hpp"
#include "cli/service_commands.hpp"
#include "course/platforms/zip_writer.hpp"
#include "service/http/client.hpp"
#include "service/term/limits.hpp"
#include "submission/submission.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/interrupt.hpp"
#include "support/replace_file.hpp"
#include "support/text.hpp"

namespace warpmark::cli {
namespace {

using nlohmann::json;

constexpr int kLoginFormat = 1;

struct Login {
  std::string server;
  std::string token;

  /// The server's words are made printable, since they go to a terminal.
  json call(const char* method, const std::string& path, std::string_view body = {}) const {
    http::Fields headers{{"Content-Type", "application/octet-stream"}};
    if (!token.empty()) headers.emplace("Authorization", "Bearer " + token);
    const http::Response reply = http::fetch(method, server + path, headers, body);
    json value = json::parse(reply.body, nullptr, false);
    if (reply.status / 100 == 2 && !value.is_discarded()) return value;
    const std::string error =
        value.is_object() && value["error"].is_string()
            ? printable(value["error"].get<std::string>())
            : fmt::format("{} answered {}, and not as warpmark does.", server, reply.status);
    if (reply.status >= 500 || reply.status == 429) throw CannotRun(error);
    throw UsageError(error);
  }
};

std::string local_time(const std::string& utc) {
  std::tm time{};
  if (!strptime(utc.c_str(), "%Y-%m-%dT%H:%M:%S", &time)) return utc;
  const std::time_t instant = timegm(&time);
  return fmt::format("{:%Y-%m-%d %H:%M %z}", *localtime_r(&instant, &time));
}

fs::path login_file() {
  fs::path file = user_setting("login.json");
  if (file.empty()) throw UsageError("there is no place to keep the log-in. Set HOME.");
  return file;
}

Login stored_login() {
  const json stored =
      json::parse(fs::exists(login_file()) ? read_file(login_file()) : "", nullptr, false);
  if (!stored.is_object() || stored.value("format", 0) != kLoginFormat)
    throw UsageError("you are not logged in. Run `warpmark login` with your personal link.");
  return {stored.value("server", ""), stored.value("token", "")};
}

std::string packed(const fs::path& path) {
  if (fs::is_regular_file(path)) return read_file(path, term::kMostUploadBytes + 1);
  const submission::Submission work = submission::open_folder(path);
  if (work.files.empty())
    throw UsageError(
        fmt::format("{}: holds no file. Name the folder of your work.", path.string()));
  const ScratchDirectory scratch;
  platforms::ZipWriter zip(scratch.path() / "work.zip");
  for (const fs::path& file : work.files)
    zip.add(file, read_file(work.root / file, SIZE_MAX),
            access((work.root / file).c_str(), X_OK) == 0);
  zip.finish();
  return read_file(scratch.path() / "work.zip", term::kMostUploadBytes + 1);
}

void confirm_cost(const Login& login, const std::string& assignment, bool is_sure) {
  for (const json& each : login.call("GET", "/api/assignments")) {
    if (each.at("name") != assignment || each.value("warning", "").empty()) continue;
    std::cerr << printable(each.value("warning", "")) << '\n';
    if (is_sure || isatty(STDIN_FILENO) == 0) return;
    std::cerr << "Hand in all the same? [y/N] ";
    std::string answer;
    if (!std::getline(std::cin, answer) || !is_one_of(lower(trim(answer)), "y|yes"))
      throw UsageError("nothing was handed in.");
  }
}

ExitStatus check_on_server(const Login& login, const std::string& path,
                           const std::string& archive) {
  const std::string id = login.call("POST", path + "/checks", archive).at("id").dump();
  json check;
  for (ProgressLine progress;
       (check = login.call("GET", "/api/checks/" + id)).at("state") != "done";) {
    progress.show(check.contains("place") ? "waiting, at place " + check["place"].dump()
                                          : "checking");
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    stop_if_interrupted();
  }
  if (check.at("result").is_null()) throw CannotRun(printable(check.value("error", "")));
  std::cout << printable(check.value("text", ""), SIZE_MAX);
  const std::string status = check["result"].value("status", "");
  return status == "passed" ? kClean : status == "failed" ? kFindings : kUndecided;
}

}  // namespace

ExitStatus login(const ServiceArguments& own) {
  const std::string link(trim(own.link));
  Login login{http::origin_of(link), own.token};
  const size_t join = link.find("/join/");
  if (login.server.empty() || (own.token.empty() && join == std::string::npos))
    throw UsageError("give your whole personal link, or the server's address and a token.");
  if (own.token.empty())
    login.token =
        login.call("POST", "/api/login", json{{"link", link.substr(join + 6)}}.dump()).at("token");
  const json assignments = login.call("GET", "/api/assignments");
  umask(S_IRWXG | S_IRWXO);
  replace_file(
      login_file(),
      json{{"format", kLoginFormat}, {"server", login.server}, {"token", login.token}}.dump(2) +
          "\n");
  std::cout << fmt::format("Logged in to {}. Hand in with: warpmark submit ASSIGNMENT DIR\n",
                           login.server);
  for (const json& each : assignments)
    std::cout << printable(fmt::format(
                     "  {}  {}{}", each.value("name", ""), each.value("title", ""),
                     each.at("due").is_string() ? ", due " + local_time(each.value("due", ""))
                                                : ""))
              << '\n';
  return kClean;
}

ExitStatus submit(const Arguments& arguments, const ServiceArguments& own) {
  const Login login = stored_login();
  const std::string archive = packed(arguments.path);
  const std::string path = "/api/assignments/" + http::escaped(arguments.assignment);
  if (own.checks_only) return check_on_server(login, path, archive);
  confirm_cost(login, arguments.assignment, own.is_sure);
  const json receipt = login.call("POST", path + "/submissions", archive);
  if (receipt.at("sha256") != to_hex(sha256(archive)))
    throw CannotRun("the server received other bytes than were sent. Hand in again.");
  std::cout << printable(fmt::format(
      "Handed in. Keep this receipt:\n  id        {}\n  received  {}\n  sha256    {}\nIts "
      "self-check: {}/a/{}/receipts/{}\n",
      receipt.at("id").dump(), receipt.value("received", ""), receipt.value("sha256", ""),
      login.server, arguments.assignment, receipt.at("id").dump()));
  return kClean;
}

}  // namespace warpmark::cli
