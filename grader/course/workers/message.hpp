#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "course/workers/batch.hpp"

namespace warpmark::workers {

/// A message is an object, sent as CBOR over a socket or in a file. Its keys show its kind.
using Message = nlohmann::json;

std::string encode(const Message& message);
/// Removes the first message from the buffer and returns it, or nothing while it is incomplete.
/// Throws CannotRun if the bytes are damaged or from another release.
std::optional<Message> take_message(std::string& buffer);

/// Throws CannotRun unless the file holds exactly one message.
Message read_message(const fs::path& file);
/// Writes and syncs a uniquely named file beside `file`, and returns its path for an atomic rename.
fs::path write_draft(const fs::path& file, const Message& message);

Message task_message(const Task& task);
Task task_in(const Message& message);

Message outcome_message(const Outcome& outcome);
Outcome outcome_in(const Message& message);

Message settings_message(const Batch& batch);

struct Settings {
  /// Throws UsageError if the spec on disk differs from the coordinator's.
  explicit Settings(const Message& message);
  spec::Assignment variant(const spec::Draw& draw) const;

  std::string spec_hash;
  spec::Assignment assignment;
  pipeline::Options options;
};

}  // namespace warpmark::workers
