#include "kernel_bench.hpp"

#include "gpu/vgpu/decode/decode.hpp"
#include "marking/spec/machine_file.hpp"

namespace warpmark::test {
namespace {

std::string module_around(const std::string& body) {
  return R"(.version 8.0 .target sm_86 .address_size 64
    .visible .entry k(.param .u64 data, .param .u64 count) {
      .reg .pred %p<9>; .reg .b32 %r<9>; .reg .b64 %a, %n, %i, %l<9>; .reg .f64 %d<9>;
      ld.param.u64 %a, [data]; ld.param.u64 %n, [count];
      mov.u32 %r1, %ctaid.x; mov.u32 %r2, %ntid.x; mov.u32 %r3, %tid.x;
      mad.lo.s32 %r1, %r1, %r2, %r3; cvt.u64.u32 %i, %r1;)" +
         body + "}";
}

}  // namespace

KernelBench::KernelBench(const std::string& body, uint64_t data_bytes)
    : region_(memory_.allocate(trace::MemoryKind::Device, data_bytes)),
      image_({module_around(body)}, memory_, "/"),
      kernel_(vgpu::decode_kernel(image_, *image_.function("k"))) {}

void KernelBench::configure(uint32_t blocks, uint32_t threads, uint64_t count) {
  const std::array<uint64_t, 2> parameters{region_->address, count};
  grid_ = {&kernel_,
           {blocks, 1, 1},
           {threads, 1, 1},
           0,
           std::string(reinterpret_cast<const char*>(parameters.data()), sizeof parameters)};
  grid_.resident_blocks = 64;
}

vgpu::Execution KernelBench::run(uint32_t blocks, uint32_t threads, uint64_t count, unsigned cores,
                                 uint64_t budget) {
  configure(blocks, threads, count);
  return vgpu::Launcher(memory_, false, cores).run(grid_, {budget, budget}).execution;
}

vgpu::Launcher::Outcome KernelBench::launch(uint32_t blocks, uint32_t threads, uint64_t count,
                                            bool analyses, unsigned cores) {
  configure(blocks, threads, count);
  return vgpu::Launcher(memory_, analyses, cores).run(grid_, {});
}

vgpu::Execution KernelBench::analyse(uint32_t blocks, uint32_t threads, uint64_t count,
                                     std::byte fresh_byte) {
  configure(blocks, threads, count);
  grid_.fresh_byte = fresh_byte;
  return analysing_.run(grid_, {}).execution;
}

std::string doubling_loop() {
  return R"(setp.ge.u64 %p1, %i, %n; @%p1 bra DONE;
    mov.u32 %r4, %nctaid.x; mul.wide.u32 %l1, %r2, %r4;
    LOOP: shl.b64 %l2, %i, 3; add.s64 %l3, %a, %l2;
    ld.global.f64 %d1, [%l3]; add.f64 %d2, %d1, %d1; st.global.f64 [%l3], %d2;
    add.s64 %i, %i, %l1; setp.lt.u64 %p2, %i, %n; @%p2 bra LOOP;
    DONE: ret;)";
}

vgpu::Gpu bundled_gpu(const std::string& name) {
  std::map<std::string, double> figures;
  for (const auto& [path, figure] : spec::load_machine(spec::find_machine(name, {})).figures)
    figures[path] = figure.value;
  return {name, figures};
}

}  // namespace warpmark::test
