#pragma once

#include "marking/report/markup.hpp"
#include "marking/result/result.hpp"

namespace warpmark::report {

Markup begin_page(const std::string& title);
std::string address_of(const result::Picture& picture);
void write_finding(Markup& page, const result::Finding& finding, result::Status status);
void write_notes(Markup& page, const std::vector<result::Finding>& notes);

}  // namespace warpmark::report
