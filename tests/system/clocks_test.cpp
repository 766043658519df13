#include <doctest/doctest.h>

#include "fixtures.hpp"

TEST_SUITE("clocks") {

using namespace warpmark;
using namespace warpmark::test;

TEST_CASE("virtual time reaches every host clock, and sleeps pass at once") {
  const std::string program = R"(
    #include <omp.h>
    #include <sys/time.h>
    #include <unistd.h>
    #include <chrono>
    #include <cstdio>
    #include <thread>
    using namespace std::chrono;
    template <class Clock> double chrono_now() { return duration<double>(Clock::now().time_since_epoch()).count(); }
    double (*const clocks[])() = {
        chrono_now<steady_clock>, chrono_now<system_clock>, omp_get_wtime,
        [] { timeval t; gettimeofday(&t, 0); return t.tv_sec + 1e-6 * t.tv_usec; },
        [] { timespec t; timespec_get(&t, TIME_UTC); return t.tv_sec + 1e-9 * t.tv_nsec; },
        [] { return double(clock()) / CLOCKS_PER_SEC; }};
    int main() {
      char *host, *device;
      cudaMallocHost(&host, 264'000'000);
      cudaMalloc(&device, 264'000'000);
      for (auto now : clocks) {
        const double start = now();
        cudaMemcpyAsync(device, host, 264'000'000, cudaMemcpyHostToDevice);
        const double issued = now();
        cudaDeviceSynchronize();
        const double copied = now();
        std::this_thread::sleep_for(minutes(10));
        sleep(400);
        printf("%.2f %.2f %.0f, ", issued - start, copied - start, now() - copied);
      }
    })";
  const Command run = test::warpmark({"run", Folder({{"clocks.cu", program}}).string()});
  CAPTURE(run.errors);
  CHECK(run.output ==
        "0.00 0.01 1000, 0.00 0.01 1000, 0.00 0.01 1000, 0.00 0.01 1000, 0.00 0.01 1000, 0.00 0.01 "
        "0, ");
}

TEST_CASE("a program that sleeps or blocks for ever is a timeout") {
  const auto verdict_with = [](const std::string& code) {
    return verdict_of(mark_files(
        "4", {{"scale.cu",
               "#include <unistd.h>\n" + edited(reference_file("scale.cu"), "  // The first launch",
                                                code + "\n  // The first launch")}}));
  };
  CHECK(verdict_with("for (int i = 0; i < 1000000; ++i) sleep(1);") == "timeout");
  CHECK(verdict_with("alarm(120); pause();") == "timeout");
}

}  // TEST_SUITE("clocks")
