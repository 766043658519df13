#include "submission/formats/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>

#include "submission/formats/utf8_locale.hpp"
#include "submission/links.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace warpmark::submission {
namespace {

constexpr size_t kBlockBytes = 64 << 10;
constexpr size_t kDeepestFolder = 64;

void describe_file(Entry& entry, const fs::file_status& status, Descriptor& file) {
  std::error_code error;
  entry.size = fs::file_size(entry.on_disk, error);
  entry.executable = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
  if (error || access(entry.on_disk.c_str(), R_OK) != 0) entry.kind = Entry::Unreadable;
  entry.read = [&](std::span<char> buffer) {
    if (!file.is_open())
      file = Descriptor(open(entry.on_disk.c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC));
    const ssize_t count = file.is_open() ? read(file.get(), buffer.data(), buffer.size()) : -1;
    if (count < 0) throw Damaged(std::strerror(errno));
    return static_cast<size_t>(count);
  };
}

bool visit_folder(const fs::path& folder, const Names& above, const EntryVisitor& visit) {
  stop_if_interrupted();
  std::error_code error;
  std::vector<fs::path> children;
  for (fs::directory_iterator child(folder, error); !error && child != fs::end(child);
       child.increment(error))
    children.push_back(child->path());
  if (error && above.empty()) throw Damaged(error.message());
  if (error || above.size() > kDeepestFolder) return visit({Entry::Unreadable, above});
  std::ranges::sort(children);
  for (const fs::path& child : children) {
    Entry entry{.path = above, .on_disk = child};
    entry.path.push_back(composed(child.filename().string(), "WINDOWS-1252"));
    const fs::file_status status = fs::symlink_status(child, error);
    Descriptor file;
    if (fs::is_directory(status) || (above.empty() && fs::is_directory(child, error))) {
      entry.kind = Entry::Folder;
    } else if (fs::is_symlink(status)) {
      entry.kind = Entry::Link;
      entry.target = composed(link_target(child).string(), "WINDOWS-1252");
    } else {
      describe_file(entry, status, file);
    }
    if (!visit(entry)) return false;
    if (entry.kind == Entry::Folder && !is_metadata(entry.path.back()) &&
        !visit_folder(child, entry.path, visit))
      return false;
  }
  return true;
}

Names steps_of(const std::string& path) {
  Names steps = split(replace_all(path, "\\", "/"), '/');
  if (steps.size() > 1 && steps[0].empty()) steps[0] = "/";
  std::erase_if(steps, [](const std::string& step) { return step.empty() || step == "."; });
  return steps;
}

const char* path_in_archive(archive_entry* header) {
  const char* name = archive_entry_pathname(header);
  return name ? name : archive_entry_pathname_utf8(header);
}

Entry lost_beside(const Entry& neighbour) {
  Entry lost{Entry::Unreadable, neighbour.path};
  if (neighbour.kind == Entry::Folder || lost.path.empty()) lost.path.emplace_back();
  lost.path.back() += "(a file beside it, with a broken name)";
  return lost;
}

class ArchiveReader {
 public:
  ArchiveReader(const fs::path& file, std::optional<std::string_view> bytes) : file_(file) {
    // Filters are enabled one by one, since libarchive runs external programs for the rarer ones.
    for (const auto support : {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                               archive_read_support_filter_xz, archive_read_support_filter_zstd,
                               archive_read_support_format_zip, archive_read_support_format_tar,
                               archive_read_support_format_7zip, archive_read_support_format_rar,
                               archive_read_support_format_rar5, archive_read_support_format_raw})
      support(archive_.get());
    // Otherwise libarchive reads the __MACOSX entries into memory as parts of other entries.
    archive_read_set_format_option(archive_.get(), "zip", "mac-ext", nullptr);
    const int status = bytes
                           ? archive_read_open_memory(archive_.get(), bytes->data(), bytes->size())
                           : archive_read_open_filename(archive_.get(), file.c_str(), kBlockBytes);
    if (status != ARCHIVE_OK) fail();
  }

  void visit_all(const EntryVisitor& visit) {
    Entry before;
    bool lost_one = false;
    for (archive_entry* header = nullptr;;) {
      stop_if_interrupted();
      const int status = archive_read_next_header(archive_.get(), &header);
      if (status == ARCHIVE_EOF) return;
      if (status == ARCHIVE_FATAL || status == ARCHIVE_RETRY) fail();
      // libarchive withholds a wrongly encoded name, so the loss is noted at both neighbours.
      if (!path_in_archive(header)) {
        if (!visit(lost_beside(before))) return;
        lost_one = true;
        continue;
      }
      Entry entry = entry_of(header);
      if (std::exchange(lost_one, false) && !visit(lost_beside(entry))) return;
      if (status == ARCHIVE_FAILED) entry.kind = Entry::Unreadable;
      if (!entry.path.empty() && !visit(entry)) return;
      before = std::move(entry);
    }
  }

 private:
  [[noreturn]] void fail() const {
    const char* cause = archive_error_string(archive_.get());
    throw Damaged(cause ? shown(trim(cause)) : "it is damaged");
  }

  Names path_of(archive_entry* header) const {
    const int format = archive_format(archive_.get()) & ARCHIVE_FORMAT_BASE_MASK;
    if (format == ARCHIVE_FORMAT_RAW) {
      if (archive_filter_count(archive_.get()) < 2) throw Damaged("it is no archive");
      return {composed(file_.stem().string(), "WINDOWS-1252")};
    }
    return steps_of(
        composed(path_in_archive(header), format == ARCHIVE_FORMAT_ZIP ? "CP437" : "WINDOWS-1252"));
  }

  static std::string target_of(archive_entry* header, const Names& path) {
    if (const char* twin = archive_entry_hardlink(header)) {
      return fs::path(join(steps_of(composed(twin, "WINDOWS-1252")), "/"))
          .lexically_relative(fs::path(join(path, "/")).parent_path());
    }
    const char* target = archive_entry_symlink(header);
    return target ? composed(target, "WINDOWS-1252") : "";
  }

  Entry entry_of(archive_entry* header) const {
    Entry entry{.path = path_of(header),
                .size = static_cast<uint64_t>(std::max<int64_t>(archive_entry_size(header), 0)),
                .executable = (archive_entry_perm(header) & S_IXUSR) != 0};
    const auto type = archive_entry_filetype(header);
    if (type == AE_IFDIR) {
      entry.kind = Entry::Folder;
    } else if (type == AE_IFLNK || archive_entry_hardlink(header)) {
      entry.kind = Entry::Link;
      entry.target = target_of(header, entry.path);
    } else if (type != AE_IFREG) {
      entry.kind = Entry::Unreadable;
    }
    entry.read = [this, locked = archive_entry_is_encrypted(header) != 0](std::span<char> buffer) {
      if (locked) throw Damaged("it needs a password");
      const la_ssize_t count = archive_read_data(archive_.get(), buffer.data(), buffer.size());
      if (count < 0) fail();
      return static_cast<size_t>(count);
    };
    return entry;
  }

  const Utf8Locale locale_;
  fs::path file_;
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
};

}  // namespace

void visit_entries(const fs::path& source, const EntryVisitor& visit) {
  if (fs::is_directory(source)) {
    visit_folder(source, {}, visit);
  } else {
    ArchiveReader(source, std::nullopt).visit_all(visit);
  }
}

void visit_archive(const fs::path& name, std::string_view bytes, const EntryVisitor& visit) {
  ArchiveReader(name, bytes).visit_all(visit);
}

}  // namespace warpmark::submission
