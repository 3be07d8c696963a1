// The program that this folder's scripts run. Its arguments are steps, each of which prints a line.
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <optional>
#include <thread>

#include "runtime/context.h"
#include "runtime/library.h"
#include "weft/weft.h"

namespace {

using namespace weft;

std::string take_step(std::string_view step) {
  if (step == "list") return fmt::format("{}", !devices().empty());
  if (step == "find-cuda") return Device("cuda").id();
  if (step == "fork") {
    std::fflush(stdout);
    if (fork() == 0) return "child";
    wait(nullptr);
    std::_Exit(0);
  }
  if (step == "threads") {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) thread = std::jthread([] { eval(iota(3) * 2); });
    return "joined";
  }
  if (step == "sum") return fmt::format("{} on {}", sum(iota(5)).item<int>(), Device::current().id());
  if (step == "sort") {
    const std::vector<int> sorted = sort(iota(5000) * 7 % 5000).to_vector<int>();
    return fmt::format("{}", sorted == iota(5000).to_vector<int>());
  }
  if (step == "eig") {
    const Array a = from_host(std::vector{1.0, 2.0, -2.0, 1.0}, {2, 2});
    const auto [values, vectors] = eig(a);
    const double residual = max(abs(matmul(a, vectors) - vectors * transpose(values))).item<double>();
    return fmt::format("{:.6f} {} on {}", max(imag(values)).item<double>(), residual < 1e-14,
                       vectors.device().id());
  }
  runtime::Context& device = Device::current().context();
  if (step == "buffers") return fmt::format("{}", device.backend().most_buffers());
  if (step == "lapack") return fmt::format("{}", lapack_of(device).has_general_eigen());
  if (step == "fft") static_cast<void>(fft_of(device));
  ensure(step == "fft" || step == "device", "there is no such step");
  return device.id();
}

}  // namespace

int main(int argc, char** argv) try {
  std::optional<DeviceScope> scope;
  for (const std::string_view step : std::span(argv + 1, argc - 1)) {
    if (step.starts_with("on-")) {
      scope.emplace(Device(step.substr(3)));
    } else {
      fmt::print("{}\n", take_step(step));
    }
  }
  return 0;
} catch (const std::exception& error) {
  std::printf("error: %s\n", error.what());
  return 0;
}
