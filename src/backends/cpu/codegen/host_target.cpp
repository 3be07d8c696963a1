#include "backends/cpu/codegen/host_target.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <llvm/Config/llvm-config.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "backends/threads/threads.h"
#include "support/error.h"

namespace weft::cpu {
namespace {

std::string take(char* message) {
  std::string text = message;
  LLVMDisposeMessage(message);
  return text;
}

std::string features_of_level(std::string_view level) {
  if (level == "x86-64" || level == "x86-64-v2") return "";
  if (level == "x86-64-v3") return "+avx2,+fma";
  if (level == "x86-64-v4") return "+avx2,+fma,+avx512dq,+avx512vl";
  fail(Code::invalid_argument, "WEFT_TEST_CPU is '{}'; use x86-64, x86-64-v2, -v3, -v4 or wide", level);
}

/// Virtual machines may report nothing, or nonsense.
void read_cache_size(int name, std::int64_t& bytes) {
  const std::int64_t reported = sysconf(name);
  if (reported >= bytes / 2 && reported <= bytes * 4) bytes = reported;
}

}  // namespace

std::string_view llvm_version() { return LLVM_VERSION_STRING; }

Target host_target() {
  Target target{.triple = take(LLVMGetDefaultTargetTriple()),
                .processor = take(LLVMGetHostCPUName()),
                .features = take(LLVMGetHostCPUFeatures()),
                .threads = thread_count()};
  const char* variable = std::getenv("WEFT_TEST_CPU");
  const std::string_view choice = variable != nullptr ? variable : "";
  if (!choice.empty() && choice != "wide") {
    target.processor = choice;
    target.features = features_of_level(choice);
  }

  const auto has = [listed = target.features + ","](std::string_view feature) {
    return listed.find(fmt::format("+{},", feature)) != std::string::npos;
  };
  target.fused_multiply_add = has("fma") || target.triple.starts_with("aarch64");
  if (target.triple.starts_with("x86_64")) {
    target.mask_registers = has("avx512dq") && has("avx512vl");
    target.vector_bits = target.mask_registers ? 512 : has("avx2") ? 256 : 128;
    target.separate_adders = target.fused_multiply_add && target.processor.starts_with("znver");
    target.library_bits = target.vector_bits;
    target.permute_bits = target.vector_bits >= 256 ? target.vector_bits : 0;
  }
  if (choice == "wide") {
    target.mask_registers = true;
    target.vector_bits = 512;
  }
  if (target.mask_registers || target.triple.starts_with("aarch64")) target.vector_registers = 32;
  read_cache_size(_SC_LEVEL1_DCACHE_SIZE, target.first_cache_bytes);
  read_cache_size(_SC_LEVEL2_CACHE_SIZE, target.second_cache_bytes);
  if (const std::int64_t reported = sysconf(_SC_LEVEL3_CACHE_SIZE); reported > target.second_cache_bytes)
    target.shared_cache_bytes = std::min(target.shared_cache_bytes, reported);
  return target;
}

}  // namespace weft::cpu
