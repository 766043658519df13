#pragma once

#include <optional>
#include <string>
#include <vector>

#include "batch/batch.hpp"

/// What a coordinator and its workers tell each other, over a socket or in files.
namespace warpmark::batch {

/// Fields of any bytes. The first says what the message is.
using Message = std::vector<std::string>;

std::string encode(const Message& message);
/// Takes the first message off the bytes, if all of it is there. Throws CannotRun for bytes that
/// are no message, or one of another release.
std::optional<Message> take_message(std::string& bytes);

/// Throws CannotRun unless the file holds one whole message of that kind.
Message read_message(const fs::path& file, std::string_view kind);
/// Writes and syncs a file beside `file`, under a name that no other process on any host uses, and
/// returns that name. Renaming it makes the message appear all at once.
fs::path write_draft(const fs::path& file, const Message& message);

/// The message with the evidence as its last fields, and the reverse.
Message with_evidence(Message message, const Evidence& evidence);
Evidence evidence_in(Message& message, size_t first_field);

Message outcome_message(const Outcome& outcome);
Outcome outcome_in(Message message);

/// The batch's options, and what lets a worker see that its spec is the coordinator's.
Message settings_message(const Batch& batch);

struct Settings {
  /// Throws UsageError if the spec is no longer the coordinator's.
  explicit Settings(const Message& message);
  /// Loads the assignment again, and throws likewise.
  spec::Assignment variant(const spec::Draw& draw) const;

  std::string spec_hash;
  spec::Assignment assignment;
  engine::Options options;
};

}  // namespace warpmark::batch
