#include <algorithm>

#include "service/http/client.hpp"
#include "service/term/course/course_file.hpp"
#include "support/text.hpp"

namespace warpmark::term {
namespace {

/// Keys and tokens that travel in the clear could be replaced on the way.
std::string address_at(const spec::Node& parent, const char* key, const std::string& usual = "") {
  std::string address = usual.empty() ? parent[key].text() : parent.text_or(key, usual);
  if (!http::is_private_on_the_way(address))
    parent[key].fail("write an address that starts with https://.");
  return address;
}

Platform platform_at(const spec::Node& node) {
  node.only({"name", "kind", "issuer", "client_id", "deployment", "context", "authorize_url",
             "keys_url", "token_url"});
  const std::string kind = node["kind"].text();
  if (!is_one_of(kind, "moodle|canvas")) node["kind"].fail("write `moodle` or `canvas`.");
  const bool is_moodle = kind == "moodle";
  std::string issuer =
      address_at(node, "issuer", is_moodle ? "" : "https://canvas.instructure.com");
  if (issuer.ends_with('/')) issuer.pop_back();
  const std::string base = is_moodle ? issuer + "/mod/lti/" : "https://sso.canvaslms.com/";
  return {node.text_or("name", kind),
          is_moodle ? Platform::Moodle : Platform::Canvas,
          issuer,
          node["client_id"].text(),
          node["deployment"].text(),
          node.text_or("context", ""),
          address_at(node, "authorize_url",
                     base + (is_moodle ? "auth.php" : "api/lti/authorize_redirect")),
          address_at(node, "keys_url", base + (is_moodle ? "certs.php" : "api/lti/security/jwks")),
          address_at(node, "token_url", base + (is_moodle ? "token.php" : "login/oauth2/token"))};
}

}  // namespace

void read_sign_ins(const fs::path& folder, Course& course) {
  for (const spec::Node& node : course.root.items_of("platforms")) {
    Platform platform = platform_at(node);
    if (std::ranges::count(course.platforms, platform.name, &Platform::name) > 0)
      node.fail("two platforms have this name. Give one a `name` of its own.");
    if (std::ranges::any_of(course.platforms, [&](const Platform& other) {
          return other.issuer == platform.issuer && other.client_id == platform.client_id;
        }))
      node.fail(
          "this registration is listed twice. It can tie only one of the platform's courses.");
    course.platforms.push_back(std::move(platform));
  }
  const spec::Node* node = course.root.find("sign_in");
  if (!node) return;
  node->only({"label", "issuer", "client_id", "secret_file", "id_claim"});
  // No claim is a safe default, since a provider's own numbers may be other people's ids here.
  course.sign_in = {node->text_or("label", "your university account"), address_at(*node, "issuer"),
                    (*node)["client_id"].text(), "", (*node)["id_claim"].text()};
  if (course.sign_in->id_claim == "email")
    (*node)["id_claim"].fail(
        "people can often change their own address. Name a claim that holds their id or login.");
  const spec::Node* file = node->find("secret_file");
  if (!file) return;
  if (fs::is_regular_file(folder / file->text()))
    course.sign_in->client_secret = trim(decode_text(read_file(folder / file->text())));
  if (course.sign_in->client_secret.empty())
    file->fail("this file is missing or empty. Put the client's secret into it.");
}

}  // namespace warpmark::term
