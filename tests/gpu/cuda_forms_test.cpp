// Compiles, for sm_90, the CUDA form of every kernel that the other tests left in WEFT_SOURCE_DIR.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <future>
#include <set>
#include <sstream>

#include "backends/cuda/compiler.h"
#include "backends/simt/source.h"
#include "gpu/cuda_sources.h"
#include "ir/builder.h"
#include "weft/error.h"

namespace weft::test {
namespace {

using ir::Op;

/// The routines of these contain multiply-adds of their own. Division and sqrt do too, but in PTX each is
/// still one instruction. The ldexp of CUDA 12 uses an approximate power of two, where that is exact.
std::vector<std::string> routines() {
  std::vector<std::string> names{"fmod", "fma", "ldexp"};
  for (const Op op : ir::math_functions()) names.emplace_back(name_of(op));
  return names;
}

/// Turns calls of those routines, and of the `fma` that fast code asks for by name, into opaque calls.
std::string without_routines(const std::string& source) {
  std::string macros;
  for (const std::string& name : routines()) {
    if (source.find(" " + name + "(") != std::string::npos)
      macros += fmt::format("#define {} opaque\n", name);
  }
  if (macros.empty()) return source;
  return "template <class T, class... More> __device__ T opaque(T x, More...);\n" + macros + source;
}

/// The float instructions that are multiply-adds, that ptxas may turn into one as they name no rounding, or
/// that are approximate or flush subnormals.
std::set<std::string> inexact_instructions(const std::string& ptx) {
  std::set<std::string> found;
  std::istringstream words(ptx);
  for (std::string word; words >> word;) {
    if (!word.ends_with(".f32") && !word.ends_with(".f64")) continue;
    const std::string name = word.substr(0, word.find('.'));
    const auto has = [&](const char* part) { return word.find(part) != std::string::npos; };
    const bool rounds = name == "add" || name == "sub" || name == "mul" || name == "div" || name == "sqrt";
    if (name == "fma" || name == "mad" || (rounds && !has(".rn.") && !has(".rz.")) || has(".ftz") ||
        has(".approx")) {
      found.insert(word);
    }
  }
  return found;
}

std::vector<std::string> options_for_ptx() {
  std::vector<std::string> options = cuda::compiler_options(90);
  options.front() = "--gpu-architecture=compute_90";
  options.emplace_back("--relocatable-device-code=true");
  return options;
}

void check_source(const std::string& source) {
  SCOPED_TRACE(source.substr(0, source.find('\n')));
  const cuda::Compiled compiled = cuda::compile(source, cuda::compiler_options(90));
  EXPECT_TRUE(compiled.cubin.starts_with("\177ELF"));
  const std::string opaque = without_routines(source);
  const std::string ptx = opaque == source ? compiled.ptx : cuda::compile(opaque, options_for_ptx()).ptx;
  EXPECT_THAT(inexact_instructions(ptx), testing::IsEmpty());
  if (source.find("#define f64") == std::string::npos) {
    EXPECT_EQ(ptx.find(".f64"), std::string::npos);
  }
}

TEST(CudaForms, CompileToCubinsWithoutContraction) {
  const char* folder = std::getenv("WEFT_SOURCE_DIR");
  ASSERT_NE(folder, nullptr);
  const std::vector<std::string> sources = cuda_sources_in(folder);
  ASSERT_FALSE(sources.empty());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t k = next++; k < sources.size(); k = next++)
      EXPECT_NO_THROW(check_source(sources[k])) << sources[k];
  };
  auto other = std::async(std::launch::async, work);
  work();
  other.get();
  fmt::print("{} kernels\n", sources.size());
}

// For the folder that tests/octave/workloads.tst fills.
TEST(CudaForms, DISABLED_NeedNoLocalMemory) {
  const char* folder = std::getenv("WEFT_SOURCE_DIR");
  ASSERT_NE(folder, nullptr);
  const std::vector<std::string> sources = cuda_sources_in(folder);
  ASSERT_GE(sources.size(), 7);
  for (const std::string& source : sources) {
    SCOPED_TRACE(source.substr(0, source.find('\n')));
    expect_no_local_memory(source);
  }
}

TEST(CudaForms, TheCheckFailsWhenContractionIsOn) {
  for (const DType type : {f32, f64}) {
    ir::Builder b;
    const ir::Value x = b.op(Op::exp, b.param({.type = type}));
    const ir::Value y = b.op(Op::sqrt, b.div(x, b.param({.type = type})));
    b.store(b.buffer(type, true), b.integer(0), b.add(b.mul(x, y), x));
    const std::string source = without_routines(simt::generate(b.kernel, {}, 4096).text(simt::Dialect::cuda));

    std::vector<std::string> options = options_for_ptx();
    EXPECT_THAT(inexact_instructions(cuda::compile(source, options).ptx), testing::IsEmpty());
    std::erase(options, "--fmad=false");
    EXPECT_THAT(inexact_instructions(cuda::compile(source, options).ptx),
                testing::Contains(testing::StartsWith("fma.rn")));
  }
}

}  // namespace
}  // namespace weft::test
