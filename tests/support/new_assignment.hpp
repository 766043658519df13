#pragma once

#include "fixtures.hpp"

namespace warpmark::test {

/// The skeleton in a scratch folder, to be edited.
struct NewAssignment : ScratchDirectory {
  NewAssignment();
  std::string folder() const { return path() / "mine"; }
  void write(const std::string& file, const std::string& content) const;
  void edit(const std::string& file, const std::string& from, const std::string& to) const;
  /// Makes its kernel a C++ function in saxpy.cpp, which builds much faster.
  void move_to_the_host() const;
};

}  // namespace warpmark::test
