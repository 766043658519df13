#include <csignal>
#include <iostream>

#include "cli/execute.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"

int main(int argc, char** argv) {
  using namespace warpmark;
  catch_interrupts();
  try {
    return cli::execute(argc, argv);
  } catch (const UsageError& error) {
    std::cerr << "warpmark: " << error.what() << '\n';
    return cli::kWrongCall;
  } catch (const Interrupted& interrupt) {
    std::signal(interrupt.signal, SIG_DFL);
    std::raise(interrupt.signal);
  } catch (const std::exception& error) {
    std::cerr << "warpmark: not run: " << error.what() << '\n';
  }
  return cli::kUndecided;
}
