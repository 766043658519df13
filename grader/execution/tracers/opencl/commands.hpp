#pragma once

#include <array>
#include <map>
#include <tuple>

#include "schedule.hpp"

namespace watch {

/// No OpenCL call has more arguments. Passing the surplus ones to a shorter call is harmless.
using Arguments = std::array<Word, 14>;

template <class Result = int32_t>
Result pass_on(const char* name, const Arguments& given) {
  return std::apply([&](auto... each) { return call<Result>(name, each...); }, given);
}

/// The arguments begin with the queue, and end with a wait list's length, the list and the event.
struct Form {
  const char* name;
  int count;
  /// This is the index of the call's blocking flag, or 0 if it has none.
  int blocking = 0;
};

inline int32_t enqueue(const Form& form, Arguments given, Command command) {
  Word* const tail = &given[form.count - 3];
  const auto length = static_cast<uint32_t>(tail[0]);
  const auto* list = reinterpret_cast<const Word*>(tail[1]);
  if (is_in_library || (length == 0) != (list == nullptr)) return pass_on(form.name, given);
  const bool blocks = form.blocking != 0 && static_cast<uint32_t>(given[form.blocking]) != 0;
  if (form.blocking != 0) given[form.blocking] = 0;
  command.queue = given[0];
  return schedule().enqueue(command, blocks, {list, list + length},
                            reinterpret_cast<Word*>(tail[2]),
                            [&](const std::vector<Word>& awaited, Word* event) {
                              tail[0] = awaited.size();
                              tail[1] = awaited.empty() ? 0 : word(awaited.data());
                              tail[2] = word(event);
                              return pass_on(form.name, given);
                            });
}

inline int32_t mark(Word queue, Word length, Word list, Word event, Command command) {
  return enqueue({"clEnqueueMarkerWithWaitList", 4}, {queue, length, list, event}, command);
}

struct Objects {
  std::mutex mutex;
  /// The pointer-sized arguments, which may be buffers, are stored by kernel and index.
  std::map<Word, std::map<uint32_t, Word>> arguments;
  std::map<Word, bool> was_launched_with;
};

inline Objects& objects() {
  static auto* only = new Objects;
  return *only;
}

inline void note_argument(Word kernel, uint32_t index, Word value) {
  const std::lock_guard lock(objects().mutex);
  objects().arguments[kernel][index] = value;
}

inline Command launch_of(Word kernel) {
  const std::lock_guard lock(objects().mutex);
  Command launch{"kernel"};
  for (const auto& [index, value] : objects().arguments[kernel]) {
    launch.memory.push_back(value);
    objects().was_launched_with[value] = true;
  }
  return launch;
}

inline size_t volume(Word sizes, uint32_t dimensions) {
  size_t product = 1;
  for (uint32_t i = 0; sizes && i < dimensions && i < 3; ++i)
    product *= reinterpret_cast<const size_t*>(sizes)[i];
  return product;
}

}  // namespace watch
