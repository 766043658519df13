#pragma once

#include "gpu/vgpu/model/timing.hpp"

namespace warpmark::test {

struct MeasuredLaunch {
  std::string name;
  vgpu::Work work;
  double seconds = 0;
};

/// `table` is "h100" or a table in published-bandwidths.csv.
std::vector<MeasuredLaunch> measured_launches(const std::string& table, uint64_t most_elements);

/// Returns the time that the launch adds to a queue of launches.
double modelled_seconds(const vgpu::Gpu& gpu, const vgpu::Work& work);

void expect_spread(const std::string& what, std::vector<double> errors, double median,
                   double worst);

}  // namespace warpmark::test
