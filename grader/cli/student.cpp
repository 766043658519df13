#include "cli/student.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <iostream>

#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::cli {

std::string secret_of(const Arguments& arguments) {
  if (!trim(arguments.secret).empty()) return std::string(trim(arguments.secret));
  if (!arguments.secret_file.empty()) {
    std::string secret(trim(decode_text(read_file(arguments.secret_file))));
    if (secret.empty())
      throw UsageError(fmt::format("{}: is empty. Put the secret in it.", arguments.secret_file));
    return secret;
  }
  const char* set = std::getenv("WARPMARK_SECRET");
  return std::string(trim(set ? set : ""));
}

spec::Assignment load(const Arguments& arguments) {
  const spec::Student student{arguments.student, secret_of(arguments)};
  spec::Assignment assignment = spec::load_assignment(arguments.assignment, student);
  if (!assignment.student.empty() && student.secret.empty()) {
    std::cerr << "warpmark: note: there is no course secret, so anyone can work out this variant, "
                 "and `grade` would mark by the defaults. Give --secret-file.\n";
  }
  return assignment;
}

}  // namespace warpmark::cli
