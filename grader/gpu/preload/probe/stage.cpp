#include "stage.hpp"

#include <cstring>

#include "gpu/trace/seeded.hpp"
#include "log.hpp"

namespace warpmark::preload {
namespace {

/// The padding lets a replay survive a small overrun, as the program did.
constexpr uint64_t kSpareBytes = 4096;
constexpr uint64_t kMostWait = 10 * kSecond;

/// Callers check this before a free, which would block forever behind a hung kernel.
bool is_idle() { return cuStreamQuery(nullptr) != CUDA_ERROR_NOT_READY; }

/// Out-of-memory is logged like the program's own, so the run is retried with exclusive use.
CUdeviceptr allocate(uint64_t bytes) {
  CUdeviceptr address = 0;
  const CUresult error = cuMemAlloc(&address, bytes);
  const uint64_t time = now();
  if (error == CUDA_ERROR_OUT_OF_MEMORY)
    write(
        {.kind = Record::Allocate, .error = error, .from = time, .to = time, .values = {0, bytes}});
  must(error);
  return address;
}

bool holds_a_pointer(const std::string& contents, const Memory& memory) {
  for (size_t at = 0; at + sizeof(uint64_t) <= contents.size(); at += sizeof(uint64_t)) {
    uint64_t value = 0;
    std::memcpy(&value, &contents[at], sizeof value);
    if (memory.was_ever_allocated(value)) return true;
  }
  return false;
}

}  // namespace

void must(CUresult result) {
  if (result != CUDA_SUCCESS)
    throw Refused{result >= CUDA_ERROR_ILLEGAL_ADDRESS &&
                  result != CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES};
}

Staging::Staging() { must(cuMemAllocHost(&buffer_, kBytes)); }

Staging::~Staging() {
  if (is_idle()) cuMemFreeHost(buffer_);
}

Stage::~Stage() {
  if (!is_idle()) return;
  for (const Array& array : arrays_) cuMemFree(array.copy);
}

void Stage::set_up(const Kernel& kernel, Memory& memory) {
  if (kernel.call.is_special || kernel.pointers.empty()) throw Refused{};
  call_ = kernel.call;
  parameters_ = kernel.parameters;
  for (const size_t offset : kernel.offsets) arguments_.push_back(&parameters_[offset]);
  for (const size_t at : kernel.pointers) {
    const uint64_t pointer = kernel.pointer_at(at);
    const uint64_t address = trace::logged_address(trace::logged_allocation(pointer));
    auto array = std::ranges::find(arrays_, address, &Array::address);
    if (array == arrays_.end()) {
      const Memory::Allocation& original = *memory.at_logged(address);
      if (original.bytes <= trace::kMostCopiedBytes &&
          (!original.contents || holds_a_pointer(*original.contents, memory)))
        throw Refused{};
      array = arrays_.insert(array, {address, &original});
      array->copy = allocate(original.bytes + kSpareBytes);
    }
    const uint64_t moved = array->copy + (pointer - address);
    std::memcpy(&parameters_[at], &moved, sizeof moved);
  }
  std::ranges::stable_sort(arrays_, std::greater{}, &Array::bytes);
}

void Stage::reset_arrays() const {
  for (const Array& array : arrays_) {
    const std::optional<std::string>& contents = array.original->contents;
    must(contents ? cuMemcpyHtoD(array.copy, contents->data(), contents->size())
                  : cuMemsetD8(array.copy, 0, array.bytes()));
  }
}

void Stage::launch() {
  must(cuLaunchKernel(call_.function, call_.grid[0], call_.grid[1], call_.grid[2], call_.block[0],
                      call_.block[1], call_.block[2], call_.shared_bytes, nullptr,
                      arguments_.data(), nullptr));
}

void Stage::wait() {
  const uint64_t deadline = now() + kMostWait;
  CUresult state = CUDA_ERROR_NOT_READY;
  while (state == CUDA_ERROR_NOT_READY && now() < deadline) state = cuStreamQuery(nullptr);
  if (state != CUDA_SUCCESS) throw Refused{true};
}

}  // namespace warpmark::preload
