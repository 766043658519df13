#include "batch/worker.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "batch/channel.hpp"
#include "batch/needs.hpp"
#include "engine/marking.hpp"
#include "engine/rubric.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace warpmark::batch {
namespace {

constexpr std::chrono::seconds kTimeToTidyUp{2};

/// Nothing that the worker starts may inherit the socket.
Descriptor take_standard_input() {
  struct stat status {};
  if (fstat(STDIN_FILENO, &status) != 0 || !S_ISSOCK(status.st_mode))
    throw UsageError("a worker is started by `warpmark grade`, not by hand.");
  Descriptor socket(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3));
  const Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
  dup2(nothing.get(), STDIN_FILENO);
  return socket;
}

/// However the coordinator ends, the worker unwinds, or if it is stuck, just stops.
void end_with_coordinator(int socket) {
  std::thread([watched = pollfd{fcntl(socket, F_DUPFD_CLOEXEC, 3), POLLRDHUP, 0}]() mutable {
    while (poll(&watched, 1, -1) <= 0) continue;
    kill(getpid(), SIGTERM);
    std::this_thread::sleep_for(kTimeToTidyUp);
    _exit(EXIT_FAILURE);
  }).detach();
}

class Service {
 public:
  explicit Service(Descriptor socket) : channel_(std::move(socket)) {}
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;
  /// A coordinator that was killed leaves that to its workers.
  ~Service() {
    if (!scratch_.empty()) rmdir(scratch_.c_str());
  }

  void run() {
    scratch_ = receive().at(1);
    setenv("TMPDIR", scratch_.c_str(), 1);
    end_with_coordinator(channel_.interest().fd);
    const Message settings_given = receive();
    std::optional<Settings> settings;
    engine::Rubric rubric;
    try {
      rubric = engine::rubric_of(settings.emplace(settings_given).assignment);
    } catch (const UsageError& error) {
      channel_.send({"refusal", error.what()});
      for (;;) receive();
    }
    for (;;) channel_.send(outcome_message(mark(*settings, rubric, receive())));
  }

 private:
  Message receive() {
    for (;;) {
      if (std::optional<Message> message = channel_.receive()) return std::move(*message);
      if (!channel_.is_open()) throw Interrupted{SIGTERM};
      pollfd watched = channel_.interest();
      poll(&watched, 1, 500);
      stop_if_interrupted();
      channel_.exchange();
    }
  }

  Outcome mark(const Settings& settings, const engine::Rubric& rubric, Message task) {
    const fs::path folder = task.at(1);
    Outcome outcome{{}, evidence_in(task, 4)};
    engine::Options options = settings.options;
    options.evidence = &outcome.evidence;
    options.wait_for_memory = [this](uint64_t bytes) {
      channel_.send({"claim", std::to_string(bytes)});
      receive();
    };
    try {
      const spec::Draw draw(task.at(2), task.at(3));
      const intake::Submission submission = intake::open_folder(folder);
      outcome.result = draw.seed.empty()
                           ? engine::mark(settings.assignment, rubric, submission, options)
                           : engine::mark(settings.variant(draw), submission, options);
    } catch (const std::exception& error) {
      outcome.result = unmarked(settings.assignment, options, folder,
                                "warpmark could not work on the submission.", error.what());
    }
    // The signal may have reached the student's program too, and looked like its crash.
    stop_if_interrupted();
    return outcome;
  }

  Channel channel_;
  fs::path scratch_;
};

}  // namespace

void serve_coordinator() { Service(take_standard_input()).run(); }

result::Result unmarked(const spec::Assignment& assignment, const engine::Options& options,
                        const fs::path& folder, const std::string& why, const std::string& detail) {
  result::Result result{assignment.name, assignment.title, printable(folder.string()),
                        options.quick, options.seed};
  for (const spec::Part* part : assignment.chosen_parts(options.parts)) {
    result.parts.push_back({part->id, part->title, part->credits});
    result.parts.back().not_run.push_back({.code = "not-run",
                                           .message = "Not run: " + why,
                                           .observed = printable(detail, 1000),
                                           .credits = part->credits});
  }
  return result;
}

}  // namespace warpmark::batch
