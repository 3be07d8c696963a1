// The `weft` command.
#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "runtime/context.h"
#include "weft/device.h"
#include "weft/error.h"

namespace {

void list_devices() {
  const weft::runtime::Context* chosen = nullptr;
  std::string no_default;
  try {
    chosen = &weft::runtime::default_context();
  } catch (const weft::Error& error) {
    no_default = error.what();
  }
  for (const weft::runtime::BackendStatus& status : weft::runtime::survey_backends()) {
    if (status.devices.empty()) fmt::print("{:10}unusable: {}\n", status.kind, status.problem);
    for (weft::runtime::Context* context : status.devices) {
      const weft::Device device(*context);
      try {
        fmt::print("{:10}{}, {:.1f} GiB{}\n", device.id(), device.name(),
                   static_cast<double>(device.total_memory()) / 0x1p30,
                   context == chosen ? " (default)" : "");
      } catch (const weft::Error& error) {
        fmt::print("{:10}unusable: {}\n", device.id(), error.what());
      }
    }
  }
  if (chosen == nullptr) fmt::print("There is no default device: {}\n", no_default);
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App app("Weft runs ordinary functions over arrays, on CPUs and GPUs.", "weft");
  app.set_version_flag("--version", WEFT_VERSION);
  app.require_subcommand(1);
  app.add_subcommand("devices", "List the devices, and say why any back end is unusable")
      ->callback(list_devices);
  CLI11_PARSE(app, argc, argv);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "weft: " << error.what() << "\n";
  return 1;
}
