#include "service/site/site.hpp"

#include <fmt/format.h>

#include <cmath>

#include "support/error.hpp"
#include "support/hash.hpp"

namespace warpmark::site {
namespace {

constexpr std::chrono::minutes kClaimTime{5};
constexpr size_t kMostMessages = 10;

}  // namespace

Site::Site(term::Term& served) : term(served) {
  const fs::path folder = data_directory() / "web";
  Hash all;
  for (const fs::path& file : regular_files(folder))
    all.add(assets[file] = read_file(folder / file));
  assets_version = all.finish().substr(0, 12);
  if (!assets.contains("app.js"))
    throw CannotRun(fmt::format(
        "the pages' scripts are not in {}. Run ./dev serve or ./dev package, which need Node.js.",
        folder.string()));
}

void Site::count(const std::string& person, const Rate& rate) {
  const std::lock_guard held(lock_);
  const Clock::time_point present = Clock::now();
  auto& [left, since] =
      allowances_.try_emplace({person, rate.name}, rate.burst, present).first->second;
  left = std::min(rate.burst, left + std::chrono::duration<double>(present - since).count() *
                                         rate.per_minute / 60);
  since = present;
  if (left < 1) {
    const int wait = static_cast<int>(std::ceil((1 - left) * 60 / rate.per_minute));
    throw http::Refusal(429,
                        fmt::format("There may be {:g} {} a minute. Wait {} s, and try again.",
                                    rate.per_minute, rate.name, wait),
                        wait);
  }
  left -= 1;
}

void Site::tell(const std::string& person, const std::string& message) {
  const std::lock_guard held(lock_);
  std::vector<std::string>& waiting = messages_[person];
  if (waiting.size() >= kMostMessages) waiting.erase(waiting.begin());
  waiting.push_back(message);
}

std::vector<std::string> Site::take_messages(const std::string& person) {
  const std::lock_guard held(lock_);
  auto found = messages_.extract(person);
  return found ? std::move(found.mapped()) : std::vector<std::string>();
}

void Site::claim(const std::string& marker, const std::string& answer) {
  const std::lock_guard held(lock_);
  claims_[marker] = {answer, Clock::now() + kClaimTime};
}

std::map<std::string, std::string> Site::claims_beside(const std::string& marker) {
  const std::lock_guard held(lock_);
  std::map<std::string, std::string> others;
  for (const auto& [who, claim] : claims_) {
    if (who != marker && claim.second > Clock::now()) others[claim.first] = who;
  }
  return others;
}

}  // namespace warpmark::site
