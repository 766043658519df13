#include "ptx_mutations.hpp"
#include "targets.hpp"

namespace warpmark::fuzz {

bool ptx(std::string_view input) {
  const std::string refusal = test::try_to_run(std::string(input)).refusal;
  expect(refusal.size() < 1000, "a refusal is short");
  return refusal.empty();
}

}  // namespace warpmark::fuzz
