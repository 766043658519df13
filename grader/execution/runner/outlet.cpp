#include "execution/runner/outlet.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "support/error.hpp"

namespace warpmark::runner {
namespace {

constexpr const char* kOutlet = "/warpmark/outlet";

bool read_exactly(int pipe, void* place, size_t count) {
  for (size_t done = 0; done < count;) {
    const ssize_t more = read(pipe, static_cast<char*>(place) + done, count - done);
    if (more == 0 || (more < 0 && errno != EINTR)) return false;
    done += std::max<ssize_t>(more, 0);
  }
  return true;
}

}  // namespace

Outlet::Outlet(size_t most_bytes) : room_(most_bytes) {
  const fs::path path = folder_.path() / "outlet";
  mkfifo(path.c_str(), S_IRUSR | S_IWUSR);
  Descriptor pipe(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  held_open_ = Descriptor(open(path.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC));
  // The pipe becomes write-only, so that the program cannot read reports back.
  if (!held_open_.is_open() || fcntl(pipe.get(), F_SETFL, 0) != 0 ||
      chmod(path.c_str(), S_IWUSR) != 0)
    throw CannotRun(fmt::format("cannot make the pipe for reports: {}", std::strerror(errno)));
  receiver_ = std::jthread([this, pipe = std::move(pipe)] { receive(pipe.get()); });
}

void Outlet::offer_to(sandbox::Job& job) const {
  job.mounts.push_back({folder_.path() / "outlet", kOutlet, true});
  job.environment["WARPMARK_OUTLET"] = kOutlet;
}

void Outlet::receive(int pipe) {
  std::array<uint16_t, 3> sizes{};
  std::string record;
  while (read_exactly(pipe, sizes.data(), sizeof sizes)) {
    record.resize(sizes[0] + sizes[1] + sizes[2]);
    if (!read_exactly(pipe, record.data(), record.size())) return;
    const std::string name = record.substr(0, sizes[0]);
    const bool is_new = !reports_.contains(name);
    const std::string_view bytes =
        std::string_view(record).substr(sizes[0] + (is_new ? 0 : sizes[1]));
    lacks_reports_ |= bytes.size() > room_ || (is_new && reports_.size() == kMostReports);
    if (lacks_reports_) continue;
    reports_[name] += bytes;
    room_ -= bytes.size();
  }
}

size_t Outlet::close(evidence::Run& run) {
  held_open_.close();
  receiver_.join();
  run.reports = std::move(reports_);
  run.lacks_reports = lacks_reports_;
  return room_;
}

}  // namespace warpmark::runner
