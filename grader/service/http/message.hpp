#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/bytes.hpp"

namespace warpmark::http {

/// Fields are those of a query or a form, or headers with their names in lower case.
struct Fields : std::multimap<std::string, std::string> {
  using multimap::multimap;

  /// Returns the first value, or "".
  std::string operator[](const std::string& name) const;
  std::vector<std::string> all(const std::string& name) const;

  /// These two convert application/x-www-form-urlencoded text.
  static Fields decoded(std::string_view text);
  std::string encoded() const;
};

struct Request {
  std::string method;
  /// The path is decoded.
  std::string path;
  Fields query;
  Fields headers;
  Fields cookies;
  Bytes body;
  /// This is when the body's last byte came, in seconds since 1970.
  int64_t arrived = 0;
};

struct Response {
  int status = 200;
  std::string type;
  std::string body;
  Fields headers;
  /// If a file is open here, it is sent in place of the body.
  std::shared_ptr<Descriptor> file;
};

/// A Refusal's text names the cause and the remedy, and is fit for whoever asked.
struct Refusal : std::runtime_error {
  Refusal(int code, const std::string& text, int wait = 0)
      : std::runtime_error(text), status(code), retry_seconds(wait) {}
  int status;
  int retry_seconds;
};

/// Escapes all but unreserved characters, for a path's segment or a query's value.
std::string escaped(std::string_view text);
std::string with_query(const std::string& address, const Fields& query);
Response redirect_to(const std::string& address);
/// The browser saves such a response, and never shows or runs it.
Response download(const std::string& name, std::string bytes);

}  // namespace warpmark::http
