#include "batch/message.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <charconv>
#include <cstring>
#include <random>

#include "result/stored.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"

// "warpmark-batch 1 LENGTH\n", and then each field as "LENGTH:BYTES".
namespace warpmark::batch {
namespace {

constexpr std::string_view kOpening = "warpmark-batch 1 ";

[[noreturn]] void fail_as_unreadable() {
  throw CannotRun(
      "a message between a worker and its coordinator is damaged, or of another release. Use one "
      "release of warpmark on all machines.");
}

/// Takes digits and the mark after them off the text; nothing if the text ends before the mark.
std::optional<size_t> take_length(std::string_view& text, char mark) {
  if (text.empty()) return std::nullopt;
  size_t length = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), length);
  if (error != std::errc{} || (end != text.end() && *end != mark)) fail_as_unreadable();
  if (end == text.end()) return std::nullopt;
  text.remove_prefix(end + 1 - text.begin());
  return length;
}

enum SettingsField { kAssignment = 1, kSpecHash, kQuick, kSeed, kDevice, kScaling, kFirstPart };

spec::Assignment load_unchanged(const std::string& argument, const std::string& hash,
                                const spec::Draw& draw) {
  spec::Assignment assignment = spec::load_assignment(argument, draw);
  if (hash_of_spec(assignment, argument) != hash) {
    throw UsageError(
        "the spec was changed while the class was being marked. Run the command again.");
  }
  return assignment;
}

}  // namespace

std::string hash_of_spec(const spec::Assignment& assignment, const fs::path& argument) {
  Hash hash;
  const fs::path root = assignment.folder / "assignment.yaml";
  hash.add(read_file(argument.has_extension() && fs::is_regular_file(argument) ? argument : root));
  for (const models::Machine& machine : assignment.machines) hash.add(read_file(machine.file));
  for (const spec::Part& part : assignment.parts) {
    hash.add(read_file(part.place.file()));
    if (!part.program) continue;
    for (const toolchain::GivenFile& file : part.program->plan.harness) hash.add(file.text);
  }
  return hash.finish();
}

std::string encode(const Message& message) {
  std::string body;
  for (const std::string& field : message)
    body.append(std::to_string(field.size())).append(":").append(field);
  return body.insert(0, fmt::format("{}{}\n", kOpening, body.size()));
}

std::optional<Message> take_message(std::string& bytes) {
  std::string_view rest = bytes;
  if (!kOpening.starts_with(rest.substr(0, kOpening.size()))) fail_as_unreadable();
  rest.remove_prefix(std::min(rest.size(), kOpening.size()));
  const std::optional<size_t> length = take_length(rest, '\n');
  if (!length || rest.size() < *length) return std::nullopt;

  Message message;
  for (std::string_view body = rest.substr(0, *length); !body.empty();) {
    const std::optional<size_t> size = take_length(body, ':');
    if (!size || *size > body.size()) fail_as_unreadable();
    message.emplace_back(body.substr(0, *size));
    body.remove_prefix(*size);
  }
  if (message.empty()) fail_as_unreadable();
  bytes.erase(0, bytes.size() - rest.size() + *length);
  return message;
}

Message read_message(const fs::path& file, std::string_view kind) {
  std::string bytes = read_file(file, SIZE_MAX);
  std::optional<Message> message = take_message(bytes);
  if (!message || !bytes.empty() || message->front() != kind) fail_as_unreadable();
  return std::move(*message);
}

fs::path write_draft(const fs::path& file, const Message& message) {
  std::random_device random;
  fs::path draft = fmt::format("{}.{:08x}{:08x}.draft", file.string(), random(), random());
  const Descriptor output(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  const std::string bytes = encode(message);
  std::string_view rest = bytes;
  while (output.is_open() && !rest.empty()) {
    const ssize_t written = write(output.get(), rest.data(), rest.size());
    if (written <= 0) break;
    rest.remove_prefix(written);
  }
  if (rest.empty() && fsync(output.get()) == 0) return draft;
  const int error = errno;
  unlink(draft.c_str());
  throw CannotRun(fmt::format("{}: cannot be written ({}). Check the room and the quota there.",
                              file.string(), std::strerror(error)));
}

Message with_evidence(Message message, const Evidence& evidence) {
  for (const auto& [key, value] : evidence) {
    message.push_back(key);
    message.push_back(value);
  }
  return message;
}

Evidence evidence_in(Message& message, size_t first_field) {
  Evidence evidence;
  for (size_t i = first_field; i + 1 < message.size(); i += 2)
    evidence[message[i]] = std::move(message[i + 1]);
  return evidence;
}

Message outcome_message(const Outcome& outcome) {
  return with_evidence({"outcome", result::to_stored(outcome.result)}, outcome.evidence);
}

Outcome outcome_in(Message message) {
  if (message.size() < 2) fail_as_unreadable();
  return {result::from_stored(message[1]), evidence_in(message, 2)};
}

Message settings_message(const Batch& batch) {
  const engine::Options& options = batch.options;
  Message message(kFirstPart);
  message[0] = "settings";
  message[kAssignment] = options.assignment_argument;
  message[kSpecHash] = hash_of_spec(batch.assignment, options.assignment_argument);
  message[kQuick] = options.quick ? "quick" : "";
  message[kSeed] = std::to_string(options.seed);
  message[kDevice] = options.device == engine::Device::Gpu ? "gpu" : "";
  message[kScaling] = std::to_string(static_cast<int>(options.scaling));
  message.insert(message.end(), options.parts.begin(), options.parts.end());
  return message;
}

Settings::Settings(const Message& message)
    : spec_hash(message.at(kSpecHash)),
      assignment(load_unchanged(message.at(kAssignment), spec_hash, {})) {
  options.assignment_argument = message[kAssignment];
  options.quick = !message.at(kQuick).empty();
  options.seed = std::stoull(message.at(kSeed));
  options.device = message.at(kDevice).empty() ? engine::Device::Virtual : engine::Device::Gpu;
  options.scaling = static_cast<engine::Scaling>(std::stoi(message.at(kScaling)));
  options.parts.assign(message.begin() + kFirstPart, message.end());
}

spec::Assignment Settings::variant(const spec::Draw& draw) const {
  return load_unchanged(options.assignment_argument, spec_hash, draw);
}

}  // namespace warpmark::batch
