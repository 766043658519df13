#include "sandbox/landlock/ruleset.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "sandbox/confinement.hpp"
#include "support/error.hpp"

namespace warpmark::landlock {
namespace {

// The Landlock ABI is declared here, since older distributions' headers lack most of it.
enum SystemCall : long { kCreateRuleset = 444, kAddRule, kRestrictSelf };
enum Right : uint64_t {
  kExecute = 1 << 0,
  kWriteFile = 1 << 1,
  kReadFile = 1 << 2,
  kReadFolder = 1 << 3,
  kMakeCharacterDevice = 1 << 6,
  kMakeBlockDevice = 1 << 11,
  kMoveBetweenFolders = 1 << 13,
  kTruncate = 1 << 14,
};
struct Handled {
  uint64_t files = 0;
  uint64_t network = 0;
  uint64_t scopes = 0;
};
struct [[gnu::packed]] PathRule {
  uint64_t rights;
  int32_t descriptor;
};
constexpr int kPathRule = 1;

Handled handled_by(int version) {
  constexpr uint64_t kBindAndConnect = 3;
  constexpr uint64_t kAbstractSocketsAndSignals = 3;
  uint64_t files = kMoveBetweenFolders - 1;
  if (version >= 2) files |= kMoveBetweenFolders;
  if (version >= 3) files |= kTruncate;
  return {files, version >= 4 ? kBindAndConnect : 0, version >= 6 ? kAbstractSocketsAndSignals : 0};
}

uint64_t rights_for(Access access) {
  if (access == Access::Write) return ~uint64_t{kMakeCharacterDevice | kMakeBlockDevice};
  if (access == Access::Device) return kReadFile | kReadFolder | kWriteFile | kTruncate;
  return kExecute | kReadFile | kReadFolder;
}

class Ruleset {
 public:
  explicit Ruleset(const View& view)
      : handled_(handled_by(sandbox::landlock_version())),
        rules_(static_cast<int>(syscall(kCreateRuleset, &handled_, sizeof handled_, 0))) {
    if (!rules_.is_open()) fail_to("use Landlock");
    for (const Place& place : view.places()) {
      if (place.access == Access::Hidden) hidden_.push_back(place.host);
    }
    for (const Place& place : view.places()) {
      if (place.access != Access::Hidden && fs::exists(place.host))
        allow(fs::canonical(place.host), rights_for(place.access));
    }
  }

  void enforce() const {
    if (syscall(kRestrictSelf, rules_.get(), 0) != 0) fail_to("enter Landlock");
  }

 private:
  /// Landlock rules have no exceptions, so a hidden folder's parent is allowed entry by entry.
  void allow(const std::string& path, uint64_t rights) const {
    if (std::ranges::any_of(hidden_, [&](const std::string& secret) {
          return secret != path && starts_with_folder(secret, path);
        })) {
      for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
        if (!entry.is_symlink() && std::ranges::count(hidden_, entry.path().string()) == 0)
          allow(entry.path(), rights);
      }
      return;
    }
    if (!fs::is_directory(path)) rights &= kExecute | kReadFile | kWriteFile | kTruncate;
    const Descriptor file(open(path.c_str(), O_PATH | O_CLOEXEC));
    const PathRule rule{rights & handled_.files, file.get()};
    if (syscall(kAddRule, rules_.get(), kPathRule, &rule, 0) != 0) fail_to("allow " + path);
  }

  Handled handled_;
  Descriptor rules_;
  std::vector<std::string> hidden_;
};

}  // namespace

void enter_landlock(const View& view) { Ruleset(view).enforce(); }

}  // namespace warpmark::landlock
