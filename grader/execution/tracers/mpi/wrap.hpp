#pragma once

#include "watching.hpp"

/// WRAP(Send, 6, family, body) defines MPI_Send with the 6 parameters that this MPI gives
/// PMPI_Send. They are numbered from the end, so the last is always a1.
namespace tracer {

/// Tracing is off before MPI_Init, after MPI_Finalize, and in a program that cannot be traced.
inline bool is_tracing = false;

template <int FromEnd, class First, class... Rest>
struct Pick : Pick<FromEnd, Rest...> {};
template <int FromEnd, class First, class... Rest>
requires(FromEnd == sizeof...(Rest) + 1) struct Pick<FromEnd, First, Rest...> {
  using Type = First;
};
template <int FromEnd, class... Parameters>
typename Pick<FromEnd, Parameters...>::Type parameter(int (*)(Parameters...));

/// Logs a use of MPI_COMM_WORLD as a call, once per site, so that a spec can forbid it.
inline void note_argument(MPI_Comm comm) {
  if (comm != MPI_COMM_WORLD || !is_recording || current_site().has_named_world) return;
  current_site().has_named_world = true;
  write_text("call MPI_COMM_WORLD argument %lx\n", current_site().offset);
}
template <class Other>
void note_argument(const Other&) {}

}  // namespace tracer

#define PARAMETER(f, n) decltype(tracer::parameter<n>(f)) a##n
#define ARGUMENT(f, n) a##n
#define NOTE_ARGUMENT(f, n) tracer::note_argument(a##n)
#define EACH1(x, f) x(f, 1)
#define EACH2(x, f) x(f, 2), EACH1(x, f)
#define EACH3(x, f) x(f, 3), EACH2(x, f)
#define EACH4(x, f) x(f, 4), EACH3(x, f)
#define EACH5(x, f) x(f, 5), EACH4(x, f)
#define EACH6(x, f) x(f, 6), EACH5(x, f)
#define EACH7(x, f) x(f, 7), EACH6(x, f)
#define EACH8(x, f) x(f, 8), EACH7(x, f)
#define EACH9(x, f) x(f, 9), EACH8(x, f)
#define EACH10(x, f) x(f, 10), EACH9(x, f)
#define EACH11(x, f) x(f, 11), EACH10(x, f)
#define EACH12(x, f) x(f, 12), EACH11(x, f)
#define ARGUMENTS(n) EACH##n(ARGUMENT, )

#define WRAP(name, n, family, ...)                                                     \
  extern "C" int MPI_##name(EACH##n(PARAMETER, PMPI_##name)) {                         \
    tracer::current_call = {"MPI_" #name, family, __builtin_return_address(0), false}; \
    const tracer::InCall in_call;                                                      \
    EACH##n(NOTE_ARGUMENT, );                                                          \
    if (tracer::is_tracing) return __VA_ARGS__;                                        \
    tracer::write_call_once();                                                         \
    return PMPI_##name(ARGUMENTS(n));                                                  \
  }
