#include "archives.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <array>

#include "submission/formats/archive.hpp"
#include "support/text.hpp"

namespace warpmark::test {

std::string packed(const std::string& ending, const std::vector<Packed>& entries) {
  const ScratchDirectory scratch;
  const fs::path file = scratch.path() / ("packed" + ending);
  archive* writer = archive_write_new();
  archive_write_set_format_filter_by_ext(writer, file.c_str());
  archive_write_open_filename(writer, file.c_str());
  for (const Packed& item : entries) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, item.name.c_str());
    archive_entry_set_mode(entry, (item.target.empty() ? AE_IFREG : AE_IFLNK) | 0644);
    if (!item.target.empty()) archive_entry_set_symlink(entry, item.target.c_str());
    archive_entry_set_size(entry, static_cast<la_int64_t>(item.content.size()));
    archive_write_header(writer, entry);
    archive_write_data(writer, item.content.data(), item.content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return read_file(file);
}

std::string zipped(const Files& files) {
  std::vector<Packed> entries;
  for (const auto& [name, content] : files) entries.push_back({name, content});
  return packed(".zip", entries);
}

Files files_in(const fs::path& folder_or_archive) {
  Files files;
  submission::visit_entries(folder_or_archive, [&](const submission::Entry& entry) {
    if (entry.kind == submission::Entry::Folder) return true;
    std::string& content = files[join(entry.path, "/")];
    std::array<char, 4096> block{};
    while (const size_t count = entry.read ? entry.read(block) : 0)
      content.append(block.data(), count);
    return true;
  });
  return files;
}

}  // namespace warpmark::test
