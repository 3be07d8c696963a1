// A stand-in for libcuda.so.1 that checks how it is called. It holds memory and reads real cubins, but runs
// no kernel. MOCK_CUDA_VERSION and MOCK_CUDA_GPUS (architectures, such as "90 80") say what it claims to be.
#include "gpu/mock_driver.h"

#include <elf.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iterator>
#include <list>
#include <mutex>
#include <span>
#include <sstream>
#include <string_view>
#include <utility>

namespace weft::test {
namespace {

constexpr std::size_t total_memory = std::size_t{1} << 30;

struct Gpu {
  int architecture = 0;
  bool retained = false;
  /// Copies happen only when their stream is waited for, so a missing wait loses them.
  std::vector<std::function<void()>> queued{};
};

struct Function {
  std::string name;
  std::size_t parameter_bytes;
  CUmodule module;
  Gpu* gpu;
};

struct State {
  std::mutex mutex;
  bool initialised = false;
  std::vector<Gpu> gpus;
  std::map<CUdeviceptr, Gpu*> owners;
  std::list<Function> functions;
};

State& state() {
  static auto* const instance = new State;
  return *instance;
}

// A GPU's address serves as its context, and the address of its queue as its stream.
thread_local std::array<Gpu*, 8> contexts{};
thread_local std::size_t depth = 0;
Gpu& current() { return *contexts.at(depth - 1); }

enum class Needs : std::uint8_t { nothing, init, context };

struct Violation {
  const char* rule;
};
void require(bool holds, const char* rule) {
  if (!holds) throw Violation{rule};  // NOLINT(hicpp-exception-baseclass)
}

template <class Work>
CUresult call(const char* name, Needs needs, const Work& work) {
  const std::scoped_lock lock(state().mutex);
  MockDriver& mock = mock_driver();
  ++mock.calls[name];
  if (const auto fault = mock.faults.extract(name)) return fault.mapped();
  try {
    require(needs == Needs::nothing || state().initialised, "cuInit has not been called");
    require(needs != Needs::context || depth > 0, "no context is current");
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      return CUDA_SUCCESS;
    } else {
      return work();
    }
  } catch (const Violation& violation) {
    mock.violations.push_back(std::string(name) + ": " + violation.rule);
    return CUDA_ERROR_INVALID_VALUE;
  }
}

Gpu& gpu_of(CUdevice device) {
  require(device >= 0 && device < std::ssize(state().gpus), "no such device");
  return state().gpus[device];
}

void enqueue(CUstream stream, std::function<void()> work) {
  require(static_cast<void*>(stream) == &current().queued, "the stream is not the current context's");
  current().queued.push_back(std::move(work));
}

void* host_address(CUdeviceptr pointer, std::size_t bytes) {
  const auto& allocations = mock_driver().allocations;
  const auto after = allocations.upper_bound(pointer);
  require(after != allocations.begin(), "not device memory");
  const auto [start, size] = *std::prev(after);
  require(pointer + bytes <= start + size, "beyond the allocation");
  require(state().owners[start] == &current(), "another context's memory");
  return std::bit_cast<void*>(pointer);
}

void enqueue_copy(CUstream stream, void* to, const void* from, std::size_t bytes) {
  enqueue(stream, [=] { std::memcpy(to, from, bytes); });
}

std::size_t used_memory() {
  std::size_t used = 0;
  for (const auto& [pointer, size] : mock_driver().allocations) used += size;
  return used;
}

/// A section .nv.info.ENTRY is a list of attributes: a format, a tag, and 16 bits that are the value or,
/// in format 4, the length of what follows.
std::size_t parameter_bytes(std::span<const unsigned char> info) {
  constexpr unsigned char parameter_size_tag = 0x19;
  for (std::size_t at = 0; at + 4 <= info.size(); at += 4) {
    const std::size_t value = info[at + 2] | info[at + 3] << 8;
    if (info[at + 1] == parameter_size_tag) return value;
    if (info[at] == 4) at += value;
  }
  return 0;
}

CUmodule load(const unsigned char* image) {
  const auto* header = reinterpret_cast<const Elf64_Ehdr*>(image);
  require(std::memcmp(image, ELFMAG, SELFMAG) == 0 && header->e_machine == EM_CUDA, "not a cubin");
  const auto architecture = static_cast<int>(header->e_flags >> 8 & 0xff);
  require(architecture == current().architecture, "the cubin is for another architecture");
  auto* const module = std::bit_cast<CUmodule>(image);
  mock_driver().modules[module] = architecture;

  const std::span sections(reinterpret_cast<const Elf64_Shdr*>(image + header->e_shoff), header->e_shnum);
  for (const Elf64_Shdr& section : sections) {
    constexpr std::string_view prefix = ".nv.info.";
    const std::string_view name =
        reinterpret_cast<const char*>(image + sections[header->e_shstrndx].sh_offset + section.sh_name);
    if (!name.starts_with(prefix)) continue;
    state().functions.push_back({std::string(name.substr(prefix.size())),
                                 parameter_bytes({image + section.sh_offset, section.sh_size}), module,
                                 &current()});
  }
  return module;
}

const Function& function_of(CUfunction handle) {
  const auto found = std::ranges::find_if(
      state().functions, [&](const Function& function) { return &function == static_cast<void*>(handle); });
  require(found != state().functions.end() && found->gpu == &current(), "not a function of this context");
  return *found;
}

const char* setting(const char* name, const char* usual) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : usual;
}

}  // namespace

MockDriver& mock_driver() {
  static auto* const mock = new MockDriver;
  return *mock;
}

std::size_t mock_context_depth() { return depth; }
int mock_current_architecture() { return depth == 0 ? 0 : current().architecture; }

// cuda.h checks each signature, and renames some, just as it does for callers.
// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" {

CUresult cuGetErrorName(CUresult error, const char** name) {
  *name = error == CUDA_ERROR_NO_DEVICE ? "CUDA_ERROR_NO_DEVICE" : "CUDA_ERROR_MOCKED";
  return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult /*error*/, const char** text) {
  *text = "the mock refuses";
  return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int* version) {
  return call(__func__, Needs::nothing, [&] { *version = std::stoi(setting("MOCK_CUDA_VERSION", "13000")); });
}

CUresult cuInit(unsigned flags) {
  return call(__func__, Needs::nothing, [&] {
    require(flags == 0, "the flags must be 0");
    std::istringstream list(setting("MOCK_CUDA_GPUS", "90 80"));
    for (int architecture = 0; !state().initialised && list >> architecture;)
      state().gpus.push_back({architecture});
    state().initialised = !state().gpus.empty();
    return state().initialised ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
  });
}

CUresult cuDeviceGetCount(int* count) {
  return call(__func__, Needs::init, [&] { *count = static_cast<int>(state().gpus.size()); });
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return call(__func__, Needs::init, [&] { gpu_of(*device = ordinal); });
}

CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  return call(__func__, Needs::init, [&] {
    require(std::snprintf(name, length, "Mock GPU %d", gpu_of(device).architecture) < length, "no room");
  });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return call(__func__, Needs::init, [&] {
    const std::map<CUdevice_attribute, int> known{
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, gpu_of(device).architecture / 10},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, gpu_of(device).architecture % 10},
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 132},
        {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1024},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 49152}};
    require(known.contains(attribute), "the mock does not know this attribute");
    *value = known.at(attribute);
  });
}

CUresult cuDeviceTotalMem(std::size_t* bytes, CUdevice /*device*/) {
  return call(__func__, Needs::init, [&] { *bytes = total_memory; });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return call(__func__, Needs::init, [&] {
    gpu_of(device).retained = true;
    *context = reinterpret_cast<CUcontext>(&gpu_of(device));
  });
}

CUresult cuCtxPushCurrent(CUcontext context) {
  return call(__func__, Needs::init, [&] {
    auto* const gpu = reinterpret_cast<Gpu*>(context);
    require(gpu != nullptr && gpu->retained, "the context is not retained");
    contexts.at(depth++) = gpu;
  });
}

CUresult cuCtxPopCurrent(CUcontext* context) {
  return call(__func__, Needs::context,
              [&] { *context = reinterpret_cast<CUcontext>(contexts.at(--depth)); });
}

CUresult cuStreamCreate(CUstream* stream, unsigned /*flags*/) {
  return call(__func__, Needs::context, [&] { *stream = reinterpret_cast<CUstream>(&current().queued); });
}

CUresult cuStreamSynchronize(CUstream stream) {
  return call(__func__, Needs::context, [&] {
    enqueue(stream, [] {});
    for (const auto& work : std::exchange(current().queued, {})) work();
  });
}

CUresult cuCtxSynchronize() {
  return call(__func__, Needs::context, [&] {
    for (const auto& work : std::exchange(current().queued, {})) work();
  });
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** data,
                                CUdeviceptr pointer) {
  return call(__func__, Needs::init, [&] {
    for (const auto& [start, size] : mock_driver().allocations) {
      for (unsigned k = 0; k < count && pointer - start < size; ++k) {
        switch (attributes[k]) {
          case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
            *static_cast<int*>(data[k]) = static_cast<int>(state().owners[start] - state().gpus.data());
            break;
          case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: *static_cast<CUdeviceptr*>(data[k]) = start; break;
          case CU_POINTER_ATTRIBUTE_RANGE_SIZE: *static_cast<std::size_t*>(data[k]) = size; break;
          default: require(false, "the mock does not know this attribute");
        }
      }
    }
  });
}

CUresult cuMemGetInfo(std::size_t* available, std::size_t* total) {
  return call(__func__, Needs::context, [&] {
    *total = total_memory;
    *available = total_memory - used_memory();
  });
}

CUresult cuMemAlloc(CUdeviceptr* pointer, std::size_t bytes) {
  return call(__func__, Needs::context, [&] {
    require(bytes > 0, "the size is 0");
    if (bytes > total_memory - used_memory()) return CUDA_ERROR_OUT_OF_MEMORY;
    *pointer = std::bit_cast<CUdeviceptr>(::operator new(bytes));
    mock_driver().allocations[*pointer] = bytes;
    state().owners[*pointer] = &current();
    return CUDA_SUCCESS;
  });
}

CUresult cuMemFree(CUdeviceptr pointer) {
  return call(__func__, Needs::context, [&] {
    require(current().queued.empty(), "queued work may still use the memory");
    void* const memory = host_address(pointer, 1);
    require(mock_driver().allocations.erase(pointer) == 1, "not the start of an allocation");
    ::operator delete(memory);
  });
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, std::size_t bytes, CUstream stream) {
  return call(__func__, Needs::context, [&] { enqueue_copy(stream, host_address(to, bytes), from, bytes); });
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, std::size_t bytes, CUstream stream) {
  return call(__func__, Needs::context, [&] { enqueue_copy(stream, to, host_address(from, bytes), bytes); });
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, std::size_t bytes, CUstream stream) {
  return call(__func__, Needs::context,
              [&] { enqueue_copy(stream, host_address(to, bytes), host_address(from, bytes), bytes); });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return call(__func__, Needs::context, [&] { *module = load(static_cast<const unsigned char*>(image)); });
}

CUresult cuModuleUnload(CUmodule module) {
  return call(__func__, Needs::context, [&] {
    require(current().queued.empty(), "queued work may still use the module");
    require(mock_driver().modules.erase(module) == 1, "not a module");
    state().functions.remove_if([&](const Function& function) { return function.module == module; });
  });
}

CUresult cuModuleGetFunction(CUfunction* handle, CUmodule module, const char* name) {
  return call(__func__, Needs::context, [&] {
    const auto found = std::ranges::find_if(state().functions, [&](const Function& function) {
      return function.module == module && function.name == name;
    });
    require(found != state().functions.end(), "the module has no such entry");
    *handle = reinterpret_cast<CUfunction>(&*found);
  });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  return call(__func__, Needs::context, [&] {
    function_of(function);
    require(attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, "the mock does not know this attribute");
    *value = 256;
  });
}

CUresult cuLaunchKernel(CUfunction handle, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** parameters, void** extra) {
  return call(__func__, Needs::context, [&] {
    const Function& function = function_of(handle);
    require(grid_x > 0 && grid_x < 1U << 31 && block_x > 0 && block_x <= 256, "the grid is out of range");
    require(grid_y * grid_z * block_y * block_z == 1 && shared_bytes == 0 && extra == nullptr,
            "not a plain launch");
    enqueue(stream, [] {});
    MockLaunch& launch = mock_driver().launches.emplace_back(MockLaunch{function.name, grid_x, block_x, {}});
    for (const void* parameter : std::span(parameters, function.parameter_bytes / 8)) {
      launch.arguments.push_back(*static_cast<const std::uint64_t*>(parameter));
    }
  });
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

}  // namespace weft::test
