#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "support/files.hpp"

struct archive;

namespace warpmark::platforms {

/// Writes a reproducible zip file, which appears atomically at finish(). Throws CannotRun.
class ZipWriter {
 public:
  explicit ZipWriter(fs::path file);
  ~ZipWriter();
  ZipWriter(const ZipWriter&) = delete;
  ZipWriter& operator=(const ZipWriter&) = delete;

  void add(const std::string& name, std::string_view content, bool executable = false);
  void finish();

 private:
  void expect(bool succeeded) const;

  fs::path file_;
  fs::path draft_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace warpmark::platforms
