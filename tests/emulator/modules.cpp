// Modules and launches.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

#include "emulator/driver.h"
#include "emulator/host_build.h"
#include "emulator/threads.h"

namespace weft::emulator {
namespace {

/// Its address serves as its handle, and that of an entry as a function's.
struct Module {
  Gpu* gpu = &current();
  Cubin cubin;
  /// Made by the first launch.
  std::optional<HostBuild> build;
};

struct Loaded {
  std::map<CUmodule, std::shared_ptr<Module>> modules;
  std::map<CUfunction, CUmodule> functions;
};

Loaded& loaded() {
  static auto* const instance = new Loaded;
  return *instance;
}

const std::shared_ptr<Module>& module_of(CUmodule handle) {
  const auto found = loaded().modules.find(handle);
  require(found != loaded().modules.end() && found->second->gpu == &current(), "not a module of this context",
          CUDA_ERROR_INVALID_HANDLE);
  return found->second;
}

const std::shared_ptr<Module>& module_of(CUfunction handle) {
  require(loaded().functions.contains(handle), "not a function", CUDA_ERROR_INVALID_HANDLE);
  return module_of(loaded().functions.at(handle));
}

const CubinEntry& entry_of(CUfunction handle) {
  module_of(handle);
  return *reinterpret_cast<const CubinEntry*>(handle);
}

/// Notes the arguments in `launch`, and returns the work that runs it.
std::function<void()> prepare(const std::shared_ptr<Module>& module, test::MockLaunch& launch,
                              void** parameters) {
  if (!module->build) module->build.emplace(module->cubin);
  const Kernel& kernel = module->build->kernel(launch.entry);
  std::vector<Word> words;
  std::vector<View> views;
  for (const Parameter* parameter = kernel.parameters; parameter->bytes != 0; ++parameter) {
    require(parameter->bytes <= sizeof(Word), "the emulator passes no parameter of more than 8 bytes");
    Word word = 0;
    std::memcpy(&word, *parameters++, parameter->bytes);
    launch.arguments.push_back(word);
    if (parameter->is_pointer) word = std::bit_cast<Word>(views.emplace_back(view_for_kernel(word)).get());
    words.push_back(word);
  }
  return [=, &kernel] {
    try {
      run_grid(kernel, words.data(), launch.groups, launch.group_size);
      for (const View& memory : views) check_margins(memory);
    } catch (Violation& violation) {
      violation.rule += fmt::format(", in {} of {}", launch.entry, module->build->source_path());
      throw;
    }
  };
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

CUresult cuModuleLoadData(CUmodule* handle, const void* image) {
  return call(__func__, Needs::context, [&] {
    const auto module = std::make_shared<Module>();
    module->cubin = read_cubin(image);
    const int architecture = module->cubin.architecture;
    require(architecture / 10 == current().architecture / 10 && architecture <= current().architecture,
            "the cubin is for another architecture", CUDA_ERROR_NO_BINARY_FOR_GPU);
    *handle = reinterpret_cast<CUmodule>(module.get());
    loaded().modules[*handle] = module;
    mock_driver().modules[*handle] = architecture;
  });
}

CUresult cuModuleUnload(CUmodule handle) {
  return call(__func__, Needs::context, [&] {
    require(module_of(handle).use_count() == 1, "queued work still uses the module");
    std::erase_if(loaded().functions, [&](const auto& function) { return function.second == handle; });
    loaded().modules.erase(handle);
    mock_driver().modules.erase(handle);
  });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule handle, const char* name) {
  return call(__func__, Needs::context, [&] {
    std::vector<CubinEntry>& entries = module_of(handle)->cubin.entries;
    const auto found = std::ranges::find(entries, name, &CubinEntry::name);
    require(found != entries.end(), "the module has no such entry", CUDA_ERROR_NOT_FOUND);
    *function = reinterpret_cast<CUfunction>(&*found);
    loaded().functions[*function] = handle;
  });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  return call(__func__, Needs::context, [&] {
    require(attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, "the mock does not know this attribute");
    *value = static_cast<int>(entry_of(function).most_threads);
  });
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** parameters, void** extra) {
  return call(__func__, Needs::context, [&] {
    const CubinEntry& entry = entry_of(function);
    require(grid_x > 0 && grid_x < 1U << 31, "the grid is out of range");
    require(block_x > 0 && block_x <= entry.most_threads, "the block is out of range");
    // ptxas has already refused too much static shared memory, and more than 32,764 bytes of parameters.
    require(entry.parameter_bytes <= 4096 || driver_version() >= 12010,
            "more than 4,096 bytes of parameters need a driver for CUDA 12.1");
    require(
        grid_y == 1 && grid_z == 1 && block_y == 1 && block_z == 1 && shared_bytes == 0 && extra == nullptr,
        "the mock takes only one axis, static shared memory and plain parameters");

    test::MockDriver& mock = mock_driver();
    test::MockLaunch launch{entry.name, grid_x, block_x, {}};
    if (mock_runs_kernels()) {
      enqueue(stream, prepare(module_of(function), launch, parameters));
      if (mock.launches.size() == 2048)
        mock.launches.erase(mock.launches.begin(), mock.launches.end() - 1024);
    } else {
      // Weft's parameters are all words. Any of them may be an address.
      std::vector<View> views;
      for (std::size_t k = 0; k < entry.parameter_bytes / sizeof(Word); ++k) {
        launch.arguments.push_back(*static_cast<const std::uint64_t*>(parameters[k]));
        views.push_back(view_for_kernel(launch.arguments.back()));
      }
      enqueue(stream, [views, module = module_of(function)] {});
    }
    mock.launches.push_back(std::move(launch));
    ++mock.counts.launches;
  });
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace weft::emulator
