#pragma once

#include <string>

#include "marking/result/result.hpp"

/// Each picture is valid both as an SVG file and inline in a page.
namespace warpmark::report {

std::string to_svg(const result::Chart& chart);
std::string to_svg(const result::Timeline& timeline);

}  // namespace warpmark::report
