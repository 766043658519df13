#include "course/platforms/zip_writer.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <cstring>

#include "submission/formats/utf8_locale.hpp"
#include "support/error.hpp"

namespace warpmark::platforms {

ZipWriter::ZipWriter(fs::path file)
    : file_(std::move(file)),
      draft_(file_.parent_path() / ("." + file_.filename().string())),
      archive_(archive_write_new(), archive_write_free) {
  const submission::Utf8Locale locale;
  std::error_code ignored;
  fs::create_directories(file_.parent_path(), ignored);
  archive_write_set_format_zip(archive_.get());
  expect(archive_write_open_filename(archive_.get(), draft_.c_str()) == ARCHIVE_OK);
}

ZipWriter::~ZipWriter() {
  std::error_code ignored;
  fs::remove(draft_, ignored);
}

void ZipWriter::expect(bool succeeded) const {
  if (succeeded) return;
  const int cause = archive_errno(archive_.get());
  throw CannotRun(fmt::format("{}: cannot be written ({}). Make room, or choose another place.",
                              file_.string(), std::strerror(cause > 0 ? cause : errno)));
}

void ZipWriter::add(const std::string& name, std::string_view content, bool executable) {
  constexpr time_t kYear2020 = 1'577'880'000;
  const submission::Utf8Locale locale;
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  const auto size = static_cast<la_int64_t>(content.size());
  archive_entry_set_pathname(entry.get(), name.c_str());
  archive_entry_set_mode(entry.get(), AE_IFREG | (executable ? 0755 : 0644));
  archive_entry_set_mtime(entry.get(), kYear2020, 0);
  archive_entry_set_size(entry.get(), size);
  expect(archive_write_header(archive_.get(), entry.get()) >= ARCHIVE_WARN &&
         archive_write_data(archive_.get(), content.data(), content.size()) == size);
}

void ZipWriter::finish() {
  expect(archive_write_close(archive_.get()) == ARCHIVE_OK &&
         std::rename(draft_.c_str(), file_.c_str()) == 0);
}

}  // namespace warpmark::platforms
