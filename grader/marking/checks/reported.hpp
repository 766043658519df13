#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "execution/evidence/run.hpp"

/// Reads what <warpmark/harness.hpp> reported. The student's process wrote it, so it may be
/// anything.
namespace warpmark::checks {

/// The numbers under one name. It refers to the run's bytes.
class Reported {
 public:
  /// A damaged report holds none.
  explicit Reported(std::string_view report);

  size_t size() const { return bytes_.size() / width_; }
  bool is_whole() const { return kind_ != 'f'; }
  bool has_type_of(const Reported& other) const {
    return kind_ == other.kind_ && width_ == other.width_;
  }
  double operator[](size_t index) const;
  uint64_t bits(size_t index) const;
  /// With all digits that tell it from its neighbours.
  std::string text(size_t index) const;
  /// It still holds the poison, or is a NaN that was computed from that or from an array's guard.
  bool is_unwritten(size_t index) const;
  bool comes_from_poison(size_t index) const;

 private:
  int64_t as_signed(size_t index) const;

  char kind_ = 'u';
  size_t width_ = 1;
  std::string_view bytes_;
};

std::map<std::string, Reported> reported_values(const evidence::Run& run);
/// By name, the first thing that the harness itself found wrong.
std::map<std::string, std::string> reported_failures(const evidence::Run& run);
/// Whether each Harness object that the run made came to the end of its scope.
bool harness_finished(const evidence::Run& run);
std::optional<std::vector<double>> reported_numbers(const evidence::Run& run,
                                                    const std::string& name);

}  // namespace warpmark::checks
