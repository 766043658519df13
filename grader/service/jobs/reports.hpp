#pragma once

#include "marking/report/markup.hpp"
#include "marking/result/result.hpp"

/// A report is the JSON object that the editor shows: a verdict, HTML, and findings by line.
namespace warpmark::jobs {

/// Writes a student's view of a self-check, without the commands that only a terminal can use.
void write_self_check(report::Markup& page, result::Result result);
void drop_commands(result::Result& result);

std::string report_of(const result::Result& self_check);
std::string report_of(const result::RunResult& run);
std::string report_of(const std::string& verdict, result::Status status,
                      const std::vector<std::string>& remarks,
                      const std::vector<result::Finding>& findings = {},
                      const std::vector<result::Chart>& charts = {});

}  // namespace warpmark::jobs
