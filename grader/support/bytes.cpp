#include "support/bytes.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "support/error.hpp"

namespace warpmark {

Bytes::Bytes(std::string text) {
  const auto owned = std::make_shared<const std::string>(std::move(text));
  owner_ = owned;
  view_ = *owned;
}

Bytes Bytes::of_file(const fs::path& file) {
  const Descriptor opened(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  const off_t end = lseek(opened.get(), 0, SEEK_END);
  if (end == 0) return {};
  const auto size = static_cast<size_t>(end);
  void* const start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, opened.get(), 0);
  if (start == MAP_FAILED)
    throw CannotRun(fmt::format("cannot read {}: {}.", file.string(), std::strerror(errno)));
  Bytes bytes;
  bytes.owner_ = std::shared_ptr<void>(start, [size](void* mapped) { munmap(mapped, size); });
  bytes.view_ = {static_cast<const char*>(start), size};
  return bytes;
}

Bytes Bytes::viewing(std::string_view bytes) {
  Bytes viewed;
  viewed.view_ = bytes;
  return viewed;
}

Bytes Bytes::from(size_t offset) const {
  Bytes rest = *this;
  rest.view_ = view_.substr(offset);
  return rest;
}

}  // namespace warpmark
