#pragma once

#include "gpu/vgpu/model/timing.hpp"

namespace warpmark::test {

/// A launch that was timed on hardware, with what it does on the virtual GPU.
struct MeasuredLaunch {
  std::string name;
  vgpu::Work work;
  double seconds = 0;
};

/// "h100", or a table of published-bandwidths.csv.
std::vector<MeasuredLaunch> measured_launches(const std::string& table, uint64_t most_elements);

/// What the launch adds to a queue of launches.
double modelled_seconds(const vgpu::Gpu& gpu, const vgpu::Work& work);

/// Prints the median and the worst of the errors, and checks them.
void expect_spread(const std::string& what, std::vector<double> errors, double median,
                   double worst);

}  // namespace warpmark::test
