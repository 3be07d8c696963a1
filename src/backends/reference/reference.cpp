#include "backends/reference/reference.h"

#include <cstring>
#include <new>

#include "backends/reference/interpreter.h"
#include "platform/host_memory.h"

namespace weft::reference {
namespace {

using runtime::Memory;

class Interpreted final : public runtime::Program {
 public:
  explicit Interpreted(ir::Kernel kernel) : kernel_(std::move(kernel)) {}

  runtime::Outcome launch(const runtime::Arguments& arguments) override {
    return interpret(kernel_, arguments);
  }

 private:
  ir::Kernel kernel_;
};

}  // namespace

platform::MemoryFigures Reference::memory() { return platform::host_memory(); }

Memory Reference::allocate(std::size_t bytes) {
  Memory memory = platform::host_has_room(bytes) ? ::operator new(bytes, std::nothrow) : nullptr;
  platform::note_host_block(memory, bytes);
  return memory;
}

void Reference::release(Memory memory, std::size_t bytes) noexcept {
  platform::forget_host_block(memory, bytes);
  ::operator delete(memory);
}

void Reference::upload(Memory to, std::size_t offset, const void* from, std::size_t bytes) {
  std::memcpy(static_cast<std::byte*>(to) + offset, from, bytes);
}

void Reference::download(void* to, Memory from, std::size_t offset, std::size_t bytes) {
  std::memcpy(to, static_cast<const std::byte*>(from) + offset, bytes);
}

void Reference::copy(Memory to, Memory from, std::size_t offset, std::size_t bytes) {
  download(to, from, offset, bytes);
}

std::unique_ptr<runtime::Program> Reference::load(const ir::Kernel& kernel, std::string_view /*binary*/) {
  return std::make_unique<Interpreted>(kernel);
}

}  // namespace weft::reference
