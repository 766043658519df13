#include "support/file_hash.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace warpmark {

void add_file(Hash& hash, const fs::path& name, const fs::path& file) {
  static thread_local std::vector<char> block(size_t{1} << 20);
  hash.add(name.native());
  const Descriptor source(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  for (size_t filled = block.size(); filled == block.size();) {
    // Each block is filled completely, since Hash::add() also hashes the length of a piece.
    filled = 0;
    ssize_t count = 0;
    while ((count = read(source.get(), block.data() + filled, block.size() - filled)) > 0)
      filled += count;
    hash.add({block.data(), filled});
    if (count < 0) hash.add("unreadable");
  }
}

std::string file_hash(const fs::path& file) {
  Hash hash;
  add_file(hash, "", file);
  return hash.finish();
}

}  // namespace warpmark
