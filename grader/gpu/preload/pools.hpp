#pragma once

#include <optional>

#include "cuda_api.hpp"

namespace warpmark::preload {

/// An allocation node has the same address in every launch, so its memory exists for as long as a
/// graph can allocate it or the program holds it.
class GraphAllocation {
 public:
  GraphAllocation(void* address, size_t bytes) : address_(address), bytes_(bytes) {}
  ~GraphAllocation();
  GraphAllocation(const GraphAllocation&) = delete;
  GraphAllocation& operator=(const GraphAllocation&) = delete;

  cudaError_t take();
  cudaError_t give_back();
  bool is_taken() const;

 private:
  void* address_;
  size_t bytes_;
};

cudaError_t allocate_in_graph(void** pointer, size_t bytes, cudaStream_t stream);
cudaError_t free_in_graph(void* pointer, cudaStream_t stream);

/// Updates the pool statistics. Returns nullopt unless a graph owns the memory, in which case the
/// free is complete and its result is returned.
std::optional<cudaError_t> return_to_pool(void* pointer);

}  // namespace warpmark::preload
