#include "backends/reference/reference.h"

#include <unistd.h>

#include <cstring>
#include <new>

#include "backends/reference/interpreter.h"

namespace weft::reference {
namespace {

using runtime::Memory;

class Interpreted final : public runtime::Program {
 public:
  Interpreted(ir::Kernel kernel, std::int64_t memory) : kernel_(std::move(kernel)), memory_(memory) {}

  runtime::Outcome launch(const runtime::Arguments& arguments) override {
    return interpret(kernel_, arguments, memory_);
  }

 private:
  ir::Kernel kernel_;
  std::int64_t memory_;
};

}  // namespace

runtime::MemoryFigures Reference::memory() {
  const std::int64_t page = sysconf(_SC_PAGESIZE);
  return {.total = sysconf(_SC_PHYS_PAGES) * page, .available = sysconf(_SC_AVPHYS_PAGES) * page};
}

Memory Reference::allocate(std::size_t bytes) { return ::operator new(bytes, std::nothrow); }

void Reference::release(Memory memory, std::size_t /*bytes*/) noexcept { ::operator delete(memory); }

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
  return std::make_unique<Interpreted>(kernel, memory().total / 4);
}

}  // namespace weft::reference
