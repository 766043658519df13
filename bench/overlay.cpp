// Draws a table's measured data over its simulated data, and says how far they are apart.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "marking/checks/paper/measurements.hpp"
#include "marking/report/svg.hpp"

using namespace warpmark;

namespace {

void print_errors(const std::string& file, const result::Chart::Curve& measured,
                  const result::Chart::Curve& simulated) {
  std::vector<double> errors;
  for (size_t i = 0; i < measured.points.size(); ++i)
    errors.push_back(100 * std::abs(simulated.points.at(i).y / measured.points[i].y - 1));
  fmt::print(
      "  {}, {}: median error {:.1f}%, worst {:.0f}%, at the end {:.0f} measured and {:.0f} "
      "simulated\n",
      file, measured.label, models::median(errors), std::ranges::max(errors),
      measured.points.back().y, simulated.points.back().y);
}

void draw(const std::vector<std::string>& arguments) {
  const spec::Assignment assignment = spec::load_assignment(arguments.at(0));
  const std::string& file = arguments.at(1);
  const auto part = std::ranges::find_if(assignment.parts, [&](const spec::Part& each) {
    return each.table && each.table->file == file;
  });
  if (part == assignment.parts.end()) throw std::invalid_argument("no table is called " + file);
  const auto chart_in = [&](const fs::path& folder) {
    return checks::chart_of(
        assignment, *part->table,
        checks::read_measurements(*part->table, file, read_file(folder / file)));
  };
  const result::Chart measured = chart_in(arguments.at(2));
  result::Chart chart = chart_in(arguments.at(3));
  chart.provenance = "The reference solution on an H100, and on its virtual copy";
  for (size_t i = 0; i < measured.curves.size(); ++i) {
    print_errors(file, measured.curves[i], chart.curves[i]);
    const std::string name = part->table->columns[i].name;
    chart.curves[i].label = name + ", simulated";
    chart.curves.push_back({name + ", measured", measured.curves[i].points});
  }
  write_file(arguments.at(4), report::to_svg(chart));
}

}  // namespace

int main(int argc, char** argv) try {
  draw({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\nusage: overlay SPEC TABLE MEASURED_DIR SIMULATED_DIR PICTURE\n",
               error.what());
  return 2;
}
