#include "service/site/visit.hpp"

#include <fmt/format.h>

#include "support/hash.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

const std::map<std::string, std::string> kPictureTypes{
    {".png", "image/png"}, {".jpg", "image/jpeg"},  {".jpeg", "image/jpeg"},
    {".gif", "image/gif"}, {".webp", "image/webp"}, {".svg", "image/svg+xml"}};

bool has_tls(const term::Course& course) { return course.url.starts_with("https:"); }

std::string cookie_name(const Visit& visit, const char* name) {
  return fmt::format("{}warpmark_{}_{:.8}", has_tls(*visit.course) ? "__Host-" : "", name,
                     Hash().add(visit.term.secret()).add("cookie").finish());
}

}  // namespace

std::string Visit::field(const char* name) const {
  return std::string(trim(printable(form[name], SIZE_MAX)));
}

json Visit::json_body() const {
  json body = json::parse(
      request->body.view(), [](int depth, auto, auto&) { return depth < 8; }, false);
  if (!body.is_object()) throw Refusal(400, "The body is no JSON object. See the API's reference.");
  return body;
}

Response Visit::go_to(const std::string& path, const std::string& message) const {
  if (!message.empty()) site.tell(person->id, message);
  // A page's script posts its forms, so that a refusal leaves what was typed in place.
  return request->headers["accept"] == "application/json" ? json_reply({{"location", path}})
                                                          : http::redirect_to(path);
}

std::string Visit::cookie(const char* name) const {
  return request->cookies[cookie_name(*this, name)];
}

void Visit::set_cookie(Response& response, const char* name, const std::string& value,
                       int64_t seconds) const {
  response.headers.emplace(
      "Set-Cookie",
      fmt::format("{}={}; Path=/; Max-Age={}; HttpOnly; SameSite=Lax{}", cookie_name(*this, name),
                  value, seconds, has_tls(*course) ? "; Secure" : ""));
}

std::string Visit::csrf_token() const {
  return Hash().add(term.secret()).add("csrf").add(session).finish();
}

Response json_reply(const json& value, int status) {
  return {status, "application/json",
          value.dump(-1, ' ', false, json::error_handler_t::replace) + "\n"};
}

int64_t number_in(const std::string& text) {
  return is_whole_number(text) && text.size() < 18 ? std::stoll(text) : 0;
}

Refusal not_found() {
  return {404, "There is nothing at this address that is yours to see. Check the address."};
}

bool is_picture(const fs::path& name) {
  return kPictureTypes.contains(lower(name.extension().string()));
}

/// An SVG file opened by itself would be a document, so it too is marked as a download.
Response untrusted_file(const std::string& name, std::string bytes) {
  Response response = http::download(fs::path(name).filename(), std::move(bytes));
  if (is_picture(name))
    response.type = kPictureTypes.at(lower(fs::path(name).extension().string()));
  return response;
}

}  // namespace warpmark::site
