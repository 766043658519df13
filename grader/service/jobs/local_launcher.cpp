#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "sandbox/control_group.hpp"
#include "sandbox/sandbox.hpp"
#include "service/jobs/launcher.hpp"

namespace warpmark::jobs {
namespace {

using std::chrono::steady_clock;

constexpr std::chrono::seconds kTimeToEnd{3};
constexpr std::chrono::hours kLongestJob{2};

class LocalLauncher : public Launcher {
 public:
  LocalLauncher() = default;
  LocalLauncher(const LocalLauncher&) = delete;
  LocalLauncher& operator=(const LocalLauncher&) = delete;

  ~LocalLauncher() override {
    for (const auto& [folder, child] : children_) LocalLauncher::stop(folder);
    while (!children_.empty()) {
      if (!LocalLauncher::ending_of(fs::path(children_.begin()->first)))
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  }

  void start(const fs::path& folder, uint64_t /*memory*/) override {
    ProcessOptions options{.environment = own_environment(), .is_killed_with_parent = false};
    options.descriptors.try_emplace(STDIN_FILENO, open("/dev/null", O_RDONLY | O_CLOEXEC));
    options.descriptors.try_emplace(STDOUT_FILENO, open("/dev/null", O_WRONLY | O_CLOEXEC));
    options.descriptors.try_emplace(STDERR_FILENO, fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0));
    children_[folder] = {spawn({program_, "job", folder}, options),
                         steady_clock::now() + kLongestJob};
  }

  std::optional<std::string> ending_of(const fs::path& folder) override {
    const Child child = children_.at(folder);
    // Sandboxed processes die with the job that started them.
    if (steady_clock::now() > child.end) kill(-child.pid, SIGKILL);
    int status = 0;
    if (waitpid(child.pid, &status, WNOHANG) == 0) return std::nullopt;
    children_.erase(folder);
    if (status != 0) sandbox::ControlGroup::remove_abandoned();
    return "its process " + sandbox::describe(outcome_of(status), {});
  }

  void stop(const fs::path& folder) override {
    Child& child = children_.at(folder);
    kill(child.pid, SIGTERM);
    child.end = std::min(child.end, steady_clock::now() + kTimeToEnd);
  }

 private:
  struct Child {
    pid_t pid = 0;
    steady_clock::time_point end;
  };

  const fs::path program_ = fs::read_symlink("/proc/self/exe");
  std::map<fs::path, Child> children_;
};

}  // namespace

std::unique_ptr<Launcher> local_launcher() { return std::make_unique<LocalLauncher>(); }

}  // namespace warpmark::jobs
