#pragma once

#include "fixtures.hpp"

namespace warpmark::test {

struct NewAssignment : ScratchDirectory {
  NewAssignment();
  std::string folder() const { return path() / "mine"; }
  void write(const std::string& file, const std::string& content) const;
  void edit(const std::string& file, const std::string& from, const std::string& to) const;
  /// Replaces the kernel with a C++ function in saxpy.cpp, which builds much faster.
  void move_to_the_host() const;
};

}  // namespace warpmark::test
