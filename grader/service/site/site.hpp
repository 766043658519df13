#pragma once

#include <chrono>

#include "service/identity/handshakes.hpp"
#include "service/term/term.hpp"

namespace warpmark::site {

/// A Rate allows a burst of requests, and then so many a minute.
struct Rate {
  const char* name;
  double burst;
  double per_minute;
};

/// The Site is what the server keeps in memory between requests. Losing it loses nobody's work.
class Site {
 public:
  /// Throws CannotRun if the pages' scripts were not built.
  explicit Site(term::Term& served);

  term::Term& term;
  identity::Handshakes handshakes;
  /// The scripts and styles are listed by name, and the version changes with any of them.
  std::map<std::string, std::string> assets;
  std::string assets_version;

  /// Throws http::Refusal if the person has gone past the rate.
  void count(const std::string& person, const Rate& rate);

  /// A message waits for the next page that its person loads.
  void tell(const std::string& person, const std::string& message);
  std::vector<std::string> take_messages(const std::string& person);

  /// A marker claims the answer on their screen for a while, so that others are given another.
  void claim(const std::string& marker, const std::string& answer);
  /// Returns the other markers by the answers that they have claimed.
  std::map<std::string, std::string> claims_beside(const std::string& marker);

 private:
  using Clock = std::chrono::steady_clock;

  std::mutex lock_;
  std::map<std::pair<std::string, std::string>, std::pair<double, Clock::time_point>> allowances_;
  std::map<std::string, std::vector<std::string>> messages_;
  std::map<std::string, std::pair<std::string, Clock::time_point>> claims_;
};

}  // namespace warpmark::site
