#pragma once
#include "runtime/backend.h"

namespace weft::reference {

/// The interpreter as a device. It runs kernels with no passes, and claims to have memory of its own so
/// that it exercises the same transfers as a GPU. Tests derive from it to replace one step.
class Reference : public runtime::Backend {
 public:
  [[nodiscard]] std::string name() const override { return "reference interpreter"; }
  [[nodiscard]] bool is_gpu() const override { return false; }
  [[nodiscard]] bool shares_host_memory() const override { return false; }
  [[nodiscard]] bool survives_fork() const override { return true; }
  [[nodiscard]] platform::MemoryFigures memory() override;

  [[nodiscard]] runtime::Memory allocate(std::size_t bytes) override;
  void release(runtime::Memory memory, std::size_t bytes) noexcept override;
  void upload(runtime::Memory to, std::size_t offset, const void* from, std::size_t bytes) override;
  void download(void* to, runtime::Memory from, std::size_t offset, std::size_t bytes) override;
  void copy(runtime::Memory to, runtime::Memory from, std::size_t offset, std::size_t bytes) override;
  void wait() override {}

  [[nodiscard]] passes::Prepared prepare(ir::Kernel kernel) override { return {std::move(kernel), {}}; }
  [[nodiscard]] std::string compiler_identity() override { return {}; }
  [[nodiscard]] std::string compile(const ir::Kernel& /*kernel*/) override { return {}; }
  [[nodiscard]] std::unique_ptr<runtime::Program> load(const ir::Kernel& kernel,
                                                       std::string_view binary) override;
  [[nodiscard]] runtime::LibraryName library(runtime::LibraryKind kind) const override {
    switch (kind) {
      case runtime::LibraryKind::lapack: return {"openblas", "OpenBLAS and LAPACKE"};
      case runtime::LibraryKind::fft: return {"fftw", "FFTW"};
      case runtime::LibraryKind::sort: break;
    }
    return {};
  }
};

}  // namespace weft::reference
