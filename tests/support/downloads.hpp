#pragma once

#include "archives.hpp"
#include "course/intake/class_list.hpp"

namespace warpmark::test {

struct Download {
  explicit Download(const Files& files, bool as_zip = true, const std::string& roster_text = "");

  /// Returns "id=name" for each submission, joined by "; ".
  std::string students() const;
  std::string missing() const;
  const intake::HandIn& operator[](const std::string& id) const;
  Files files_of(const std::string& id) const { return files_in((*this)[id].folder); }
  std::string doubts_of(const std::string& id) const;
  std::string remarks() const;

  Folder scratch;
  std::optional<fs::path> roster;
  intake::ClassList list;
};

}  // namespace warpmark::test
