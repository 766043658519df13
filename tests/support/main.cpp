#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <iostream>

#include "skip.hpp"

namespace {

bool has_skipped = false;

}  // namespace

void warpmark::test::skip(const std::string& reason) {
  std::cout << "skipped: " << reason << '\n';
  has_skipped = true;
}

int main(int argc, char** argv) {
  constexpr int kSkippedStatus = 77;
  const int status = doctest::Context(argc, argv).run();
  return status == 0 && has_skipped ? kSkippedStatus : status;
}
