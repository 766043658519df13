#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "course/workers/batch.hpp"

/// A coordinator and its workers exchange messages, over a socket or in files.
namespace warpmark::workers {

/// A message is an object. Where several kinds can arrive, a key of its own tells each apart.
using Message = nlohmann::json;

std::string encode(const Message& message);
/// Removes the first message from the buffer and returns it, or nothing while it is incomplete.
/// Throws CannotRun for bytes that are no message of this release.
std::optional<Message> take_message(std::string& buffer);

/// Throws CannotRun unless the file holds exactly one message.
Message read_message(const fs::path& file);
/// Writes and syncs a file beside `file`, under a name that no other process on any host uses, and
/// returns that name. Renaming it makes the message appear all at once.
fs::path write_draft(const fs::path& file, const Message& message);

Message task_message(const Task& task);
Task task_in(const Message& message);

Message outcome_message(const Outcome& outcome);
Outcome outcome_in(const Message& message);

/// The settings hold a hash of the spec, so that a worker can see that it has the coordinator's.
Message settings_message(const Batch& batch);

struct Settings {
  /// Throws UsageError if the spec is no longer the coordinator's.
  explicit Settings(const Message& message);
  /// Loads the assignment again, and throws likewise.
  spec::Assignment variant(const spec::Draw& draw) const;

  std::string spec_hash;
  spec::Assignment assignment;
  pipeline::Options options;
};

}  // namespace warpmark::workers
