#pragma once

#include <string>
#include <vector>

#include "course/gradebook/gradebook.hpp"
#include "course/grading/out_folder.hpp"

namespace warpmark::grading {

/// A mark that is not what the exports last said.
struct Move {
  std::string id;
  std::string name;
  /// A score, or "review" or "not-run".
  std::string before;
  std::string after;
  /// "part 4: 22 -> 30"
  std::string causes;
};

struct Publication {
  size_t decided = 0;
  size_t for_review = 0;
  size_t not_run = 0;
  std::vector<result::Person> missing;
  std::vector<Move> moves;
  /// The files of the whole class, relative to the folder.
  std::vector<std::string> files;
  std::vector<std::string> remarks;
};

/// Brings the exports in the gradebook's folder up to date. Unless `everything` is asked for, a
/// file that is untouched and would come out the same is left alone.
Publication publish(gradebook::Gradebook& book, bool everything = false);

/// Puts a kept file back on disk for those who read it by its path.
class RestoredFile {
 public:
  explicit RestoredFile(const std::optional<gradebook::KeptFile>& kept);
  const std::optional<fs::path>& path() const { return path_; }

 private:
  std::optional<ScratchDirectory> scratch_;
  std::optional<fs::path> path_;
};

}  // namespace warpmark::grading
