#pragma once

#include <stdexcept>
#include <string_view>

/// Each takes any bytes, and returns whether they were understood. An exception is a finding.
namespace warpmark::fuzz {

bool answers(std::string_view input);
bool expression(std::string_view input);
bool outputs(std::string_view input);
bool protocol(std::string_view input);
bool ptx(std::string_view input);
bool quantity(std::string_view input);
bool report(std::string_view input);

inline void expect(bool holds, const char* claim) {
  if (!holds) throw std::logic_error(claim);
}

}  // namespace warpmark::fuzz
