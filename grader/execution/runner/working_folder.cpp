#include "execution/runner/working_folder.hpp"

#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>

namespace warpmark::runner {
namespace {

constexpr size_t kMostWrittenBytes = 1 << 16;

std::string newly_written(const submission::Submission& submission, const fs::path& folder) {
  std::string written;
  for (const fs::path& file : regular_files(folder)) {
    if (written.size() > kMostWrittenBytes || access((folder / file).c_str(), R_OK) != 0) continue;
    const std::string before =
        std::ranges::count(submission.files, file) > 0 ? submission.read(file) : "";
    const std::string now = read_file(folder / file, before.size() + kMostWrittenBytes);
    if (now == before || now.find('\0') != std::string::npos) continue;
    // If a table was appended to, its heading is kept to explain the new rows.
    written += now.starts_with(before)
                   ? before.substr(0, before.find('\n') + 1) + now.substr(before.size())
                   : now;
    written += '\n';
  }
  return written;
}

}  // namespace

WorkingFolder::WorkingFolder(const submission::Submission& submission,
                             const builder::Program& program, const Request& request)
    : submission_(submission), program_(program), request_(request) {
  submission.copy_to(path(), request.most_input_bytes);
  for (const auto& [name, text] : program.inputs) {
    make_room_for(name);
    write_file(path() / name, text);
  }
  // A result that was handed in must not pass for one that the program wrote.
  for (const std::string& name : request.outputs) make_room_for(name);
  for (const plan::CaseFile& file : request.inputs) {
    make_room_for(file.name);
    fs::copy_file(file.path, path() / file.name);
    fs::permissions(path() / file.name, fs::perms::owner_write, fs::perm_options::add);
  }
  if (request.watches_files) watch();
}

void WorkingFolder::make_room_for(const fs::path& name) const {
  fs::path folder = path();
  for (const fs::path& part : name.parent_path()) {
    folder /= part;
    if (!fs::is_directory(fs::symlink_status(folder))) fs::remove(folder);
    fs::create_directory(folder);
  }
  fs::remove_all(path() / name);
}

void WorkingFolder::watch() {
  watcher_ = Descriptor(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  for (const auto& [name, text] : program_.inputs)
    watched_[inotify_add_watch(watcher_.get(), (path() / name).c_str(), IN_OPEN | IN_ONESHOT)] =
        name;
}

std::set<std::string> WorkingFolder::opened() const {
  std::set<std::string> names;
  for (inotify_event event{}; read(watcher_.get(), &event, sizeof event) == sizeof event;) {
    if ((event.mask & IN_OPEN) != 0) names.insert(watched_.at(event.wd));
  }
  return names;
}

void WorkingFolder::collect(evidence::Run& run) const {
  if (request_.watches_files) run.opened = opened();
  // The listing follows no links, through which a program could name an expected file.
  for (const fs::path& file :
       request_.outputs.empty() ? std::vector<fs::path>() : regular_files(path())) {
    if (std::ranges::count(request_.outputs, file.string()) == 0) continue;
    fs::permissions(path() / file, fs::perms::owner_read, fs::perm_options::add);
    run.outputs[file] = Bytes::of_file(path() / file);
  }
  if (program_.inputs.empty() && request_.inputs.empty() && request_.outputs.empty())
    run.written = newly_written(submission_, path());
  if (!request_.keeps_files) return;
  for (const auto& [name, text] : program_.inputs) make_room_for(name);
  for (const plan::CaseFile& file : request_.inputs) {
    if (!run.outputs.contains(file.name)) make_room_for(file.name);
  }
  run.files = keep_files(submission_, path(), request_.most_input_bytes);
}

}  // namespace warpmark::runner
