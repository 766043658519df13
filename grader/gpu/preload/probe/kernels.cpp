#include "kernels.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstring>

#include "log.hpp"

namespace warpmark::preload {
namespace {

/// A handle is a CUfunction or a CUkernel, each with its own query. Older drivers have neither.
template <class... Answers>
bool ask_either(const char* of_function, const char* of_kernel, CUfunction handle,
                Answers... answers) {
  return std::ranges::any_of(std::array{of_kernel, of_function}, [&](const char* name) {
    auto* const ask =
        reinterpret_cast<CUresult (*)(CUfunction, Answers...)>(dlsym(RTLD_DEFAULT, name));
    return ask && ask(handle, answers...) == CUDA_SUCCESS;
  });
}

std::string_view name_of(const LaunchCall& call) {
  const char* name = call.name;
  for (const char* function : {"cuFuncGetName", "cuKernelGetName"}) {
    auto* const ask =
        reinterpret_cast<CUresult (*)(const char**, CUfunction)>(dlsym(RTLD_DEFAULT, function));
    if (!name && ask && ask(&name, call.function) != CUDA_SUCCESS) name = nullptr;
  }
  return name ? name : "unnamed";
}

std::string configuration_of(const LaunchCall& call) {
  return std::string(bytes_of(std::vector<uint64_t>{word(call.function), call.grid[0], call.grid[1],
                                                    call.grid[2], call.block[0], call.block[1],
                                                    call.block[2], call.shared_bytes}));
}

}  // namespace

uint64_t Kernel::pointer_at(size_t offset) const {
  uint64_t value = 0;
  std::memcpy(&value, &parameters[offset], sizeof value);
  return value;
}

const Kernels::Layout& Kernels::layout_of(CUfunction function) {
  const auto [entry, is_new] = layouts_.try_emplace(function);
  Layout& layout = entry->second;
  size_t offset = 0;
  size_t bytes = 0;
  while (is_new && ask_either("cuFuncGetParamInfo", "cuKernelGetParamInfo", function, layout.size(),
                              &offset, &bytes))
    layout.emplace_back(offset, bytes);
  return layout;
}

size_t Kernels::number_of(const LaunchCall& call, Memory& memory) {
  Kernel kernel{call};
  for (const auto& [offset, bytes] : layout_of(call.function)) {
    if (!call.arguments) break;
    kernel.parameters.resize(offset);
    kernel.parameters.append(static_cast<const char*>(call.arguments[kernel.offsets.size()]),
                             bytes);
    kernel.offsets.push_back(offset);
  }
  std::string shape = kernel.parameters;
  for (size_t at = 0; at + sizeof(uint64_t) <= shape.size(); at += sizeof(uint64_t)) {
    const uint64_t logged = memory.logged(kernel.pointer_at(at));
    if (logged == kernel.pointer_at(at)) continue;
    std::memcpy(&kernel.parameters[at], &logged, sizeof logged);
    std::memset(&shape[at], 0, sizeof logged);
    kernel.pointers.push_back(at);
  }
  const std::string configuration = configuration_of(call);
  const auto [entry, is_new] = numbers_.try_emplace(configuration + kernel.parameters, all.size());
  if (!is_new) return entry->second;

  write({.kind = Record::Kernel,
         .id = shapes_.try_emplace(configuration + shape, shapes_.size()).first->second,
         .values = {call.grid[0], call.grid[1], call.grid[2], call.block[0], call.block[1],
                    call.block[2]}},
        name_of(call));
  for (const size_t at : kernel.pointers) {
    memory.at_logged(kernel.pointer_at(at))->is_argument = true;
    write({.kind = Record::Argument, .values = {entry->second, kernel.pointer_at(at)}});
  }
  all.push_back(std::move(kernel));
  return entry->second;
}

}  // namespace warpmark::preload
