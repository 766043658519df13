#pragma once

#include <optional>

#include "cuda_api.hpp"

/// Memory that is allocated and freed in the order of a stream or a graph.
namespace warpmark::preload {

/// The memory of an allocation node. Its address is the same in every launch, so it exists for
/// as long as a graph can allocate it or the program holds it.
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

/// These submit an allocation node and a node that frees.
cudaError_t allocate_in_graph(void** pointer, size_t bytes, cudaStream_t stream);
cudaError_t free_in_graph(void* pointer, cudaStream_t stream);

/// Takes memory that is being freed out of the books. A graph's memory is freed by that alone,
/// and then the call's result is returned.
std::optional<cudaError_t> return_to_pool(void* pointer);

}  // namespace warpmark::preload
