#pragma once

#include <string>

#include "marking/result/result.hpp"

/// Pictures that stand by themselves, and can be put into a page as they are.
namespace warpmark::report {

std::string to_svg(const result::Chart& chart);
std::string to_svg(const result::Timeline& timeline);

}  // namespace warpmark::report
