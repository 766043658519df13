#pragma once

#include <string>
#include <vector>

#include "course/gradebook/gradebook.hpp"
#include "course/grading/moves.hpp"
#include "course/grading/out_folder.hpp"

namespace warpmark::grading {

struct Publication {
  size_t decided = 0;
  size_t for_review = 0;
  size_t not_run = 0;
  std::vector<result::Person> missing;
  std::vector<Move> moves;
  std::vector<std::string> files;
  std::vector<std::string> remarks;
};

/// Updates the exports in the gradebook's folder. Only `everything` rewrites up-to-date files.
Publication publish(gradebook::Gradebook& book, bool everything = false);

/// Writes a file from the gradebook to a scratch folder, for code that needs a path.
class RestoredFile {
 public:
  explicit RestoredFile(const std::optional<gradebook::KeptFile>& kept);
  const std::optional<fs::path>& path() const { return path_; }

 private:
  std::optional<ScratchDirectory> scratch_;
  std::optional<fs::path> path_;
};

}  // namespace warpmark::grading
