#include "course/workers/message.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <random>

#include "marking/result/stored.hpp"
#include "marking/spec/script_files.hpp"
#include "support/hash.hpp"
#include "support/serial.hpp"

namespace warpmark::workers {
namespace {

/// An encoded message is an 8-byte length, followed by the CBOR array [kFormat, message].
constexpr int kFormat = 2;
constexpr uint64_t kLongestMessage = 1024 * kGiB;

[[noreturn]] void fail_as_unreadable() {
  throw CannotRun(
      "a message between a worker and its coordinator is damaged, or of another release. Use one "
      "release of warpmark on all machines.");
}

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
    for (const spec::Node& check : part.checks) {
      for (const plan::CaseFile& file : spec::files_of_script(check, assignment.folder))
        hash.add(file.digest());
    }
    if (!part.program) continue;
    for (const plan::GivenFile& file : part.program->plan.harness) hash.add(file.text);
    for (const spec::Case& test_case : part.program->cases) {
      for (const auto* files : {&test_case.inputs, &test_case.expected}) {
        for (const plan::CaseFile& file : *files)
          hash.add(file.path.filename().native()).add(file.digest());
      }
      if (!test_case.input_file.path.empty()) hash.add(test_case.input_file.digest());
    }
  }
  return hash.finish();
}

std::string encode(const Message& message) {
  std::string bytes = to_cbor(Message::array({kFormat, message}));
  const uint64_t length = bytes.size();
  return bytes.insert(0, reinterpret_cast<const char*>(&length), sizeof length);
}

std::optional<Message> take_message(std::string& buffer) {
  uint64_t length = 0;
  if (buffer.size() < sizeof length) return std::nullopt;
  std::memcpy(&length, buffer.data(), sizeof length);
  if (length > kLongestMessage) fail_as_unreadable();
  if (buffer.size() - sizeof length < length) return std::nullopt;
  return read_or_fail("a worker's message", [&] {
    Message framed = from_cbor(std::string_view(buffer).substr(sizeof length, length));
    if (framed.at(0) != kFormat) fail_as_unreadable();
    buffer.erase(0, sizeof length + length);
    return std::make_optional(std::move(framed.at(1)));
  });
}

Message read_message(const fs::path& file) {
  std::string bytes = read_file(file, SIZE_MAX);
  std::optional<Message> message = take_message(bytes);
  if (!message || !bytes.empty()) fail_as_unreadable();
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

Message task_message(const Task& task) {
  return {{"id", task.id},
          {"folder", task.folder.string()},
          {"student", task.draw.student},
          {"variant_seed", task.draw.seed}};
}

Task task_in(const Message& message) {
  const auto text = [&](const char* key) { return message.at(key).get<std::string>(); };
  return {text("id"), text("folder"), "", spec::Draw(text("student"), text("variant_seed"))};
}

Message outcome_message(const Outcome& outcome) {
  return {{"result", result::to_stored(outcome.result)}, {"evidence", outcome.evidence}};
}

Outcome outcome_in(const Message& message) {
  return read_or_fail("a worker's outcome", [&] {
    Outcome outcome;
    outcome.result = result::from_stored(message.at("result").get_ref<const std::string&>());
    message.at("evidence").get_to(outcome.evidence);
    return outcome;
  });
}

Message settings_message(const Batch& batch) {
  const pipeline::Options& options = batch.options;
  return {{"assignment", options.assignment_argument},
          {"spec_hash", hash_of_spec(batch.assignment, options.assignment_argument)},
          {"quick", options.quick},
          {"seed", options.seed},
          {"device", options.device},
          {"scaling", options.scaling},
          {"parts", options.parts}};
}

Settings::Settings(const Message& message)
    : spec_hash(message.at("spec_hash")),
      assignment(load_unchanged(message.at("assignment"), spec_hash, {})) {
  message.at("assignment").get_to(options.assignment_argument);
  message.at("quick").get_to(options.quick);
  message.at("seed").get_to(options.seed);
  message.at("device").get_to(options.device);
  message.at("scaling").get_to(options.scaling);
  message.at("parts").get_to(options.parts);
}

spec::Assignment Settings::variant(const spec::Draw& draw) const {
  return load_unchanged(options.assignment_argument, spec_hash, draw);
}

}  // namespace warpmark::workers
