#include "course/workers/worker.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "course/workers/channel.hpp"
#include "course/workers/needs.hpp"
#include "marking/pipeline/marking.hpp"
#include "marking/pipeline/rubric.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace warpmark::workers {
namespace {

constexpr std::chrono::seconds kTimeToTidyUp{2};

/// The socket is moved off standard input, so that no child process inherits it.
Descriptor take_standard_input() {
  struct stat status {};
  if (fstat(STDIN_FILENO, &status) != 0 || !S_ISSOCK(status.st_mode))
    throw UsageError("a worker is started by `warpmark grade`, not by hand.");
  Descriptor socket(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3));
  const Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
  dup2(nothing.get(), STDIN_FILENO);
  return socket;
}

/// When the coordinator ends, SIGTERM unwinds the worker; a stuck worker exits after a delay.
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
  /// The worker removes its scratch folder, since a killed coordinator cannot.
  ~Service() {
    if (!scratch_.empty()) rmdir(scratch_.c_str());
  }

  void run() {
    scratch_ = receive().at("scratch").get<std::string>();
    setenv("TMPDIR", scratch_.c_str(), 1);
    end_with_coordinator(channel_.interest().fd);
    const Message settings_given = receive();
    std::optional<Settings> settings;
    pipeline::Rubric rubric;
    try {
      rubric = pipeline::rubric_of(settings.emplace(settings_given).assignment);
    } catch (const UsageError& error) {
      channel_.send({{"refusal", error.what()}});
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

  Outcome mark(const Settings& settings, const pipeline::Rubric& rubric, const Message& message) {
    const Task task = task_in(message);
    const fs::path& folder = task.folder;
    Outcome outcome;
    message.at("evidence").get_to(outcome.evidence);
    pipeline::Options options = settings.options;
    options.evidence = &outcome.evidence;
    options.wait_for_memory = [this](uint64_t bytes) {
      channel_.send({{"claim", bytes}});
      receive();
    };
    try {
      const spec::Draw& draw = task.draw;
      const submission::Submission submission = submission::open_folder(folder);
      outcome.result = draw.seed.empty()
                           ? pipeline::mark(settings.assignment, rubric, submission, options)
                           : pipeline::mark(settings.variant(draw), submission, options);
    } catch (const std::exception& error) {
      outcome.result = unmarked(settings.assignment, options, folder,
                                "warpmark could not work on the submission.", error.what());
    }
    // An interrupt may also have reached the student's program and looked like its crash.
    stop_if_interrupted();
    return outcome;
  }

  Channel channel_;
  fs::path scratch_;
};

}  // namespace

void serve_coordinator() { Service(take_standard_input()).run(); }

result::Result unmarked(const spec::Assignment& assignment, const pipeline::Options& options,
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

}  // namespace warpmark::workers
