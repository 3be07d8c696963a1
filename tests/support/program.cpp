#include "support/program.h"

#include <fmt/core.h>

#include "backends/reference/reference.h"
#include "passes/pipeline.h"
#include "runtime/launch.h"
#include "weft/error.h"

namespace weft::test {
namespace {

using ir::Bits;

struct Result {
  std::optional<runtime::Failure> failure;
  std::vector<std::vector<std::byte>> buffers;
};

Result run(runtime::Context& device, const Program& program) {
  Result result;
  runtime::Inputs inputs;
  inputs.scalars = program.scalars;
  for (std::size_t k = 0; k < program.buffers.size(); ++k) {
    const DType type = program.kernel.buffers[k].type;
    std::vector<std::byte>& bytes = result.buffers.emplace_back(program.buffers[k].size() * size_of(type));
    for (std::int64_t i = 0; const Bits value : program.buffers[k])
      ir::write_bits(bytes.data(), i++, type, value);
    inputs.buffers.push_back(std::make_shared<runtime::Buffer>(device, bytes.size()));
    inputs.buffers.back()->upload(0, bytes.data(), bytes.size());
  }
  result.failure = launch(device, program.kernel, inputs);
  for (std::size_t k = 0; k < program.buffers.size(); ++k) {
    inputs.buffers[k]->download(result.buffers[k].data(), 0, result.buffers[k].size());
  }
  return result;
}

/// Exact, but the same for every NaN.
std::string text_of(Bits value, DType type) {
  const bool is_nan = ir::evaluate(ir::Op::ne, type, boolean, std::array{value, value}) != 0;
  return is_nan ? "nan" : ir::to_string(value, type);
}

std::string text_of(const std::optional<runtime::Failure>& failure, const ir::Kernel& kernel) {
  if (!failure) return "no failure";
  std::string text = fmt::format("element {} failing check {} with", failure->element, failure->check);
  for (const ir::Inst& inst : kernel.insts) {
    if (inst.op != ir::Op::check || inst.imm != failure->check) continue;
    for (int k = 1; k < inst.arity(); ++k) {
      const DType type = kernel[inst.args.at(k)].type;
      const Bits value = failure->values.at(k - 1);
      text += " " + (is_float(type) ? text_of(value, type) : fmt::format("{:#x}", value));
    }
    break;
  }
  return text;
}

std::string first_difference(const Program& program, const Result& actual, const Result& expected) {
  const std::string failure = text_of(actual.failure, program.kernel);
  const std::string expected_failure = text_of(expected.failure, program.kernel);
  if (failure != expected_failure) return fmt::format("{}, instead of {}", failure, expected_failure);
  for (std::size_t k = 0; !expected.failure && k < program.buffers.size(); ++k) {
    const DType type = program.kernel.buffers[k].type;
    for (std::int64_t i = 0; i < std::ssize(program.buffers[k]); ++i) {
      // A bool is compared as the byte that it is.
      const DType stored = type == boolean ? u8 : type;
      const Bits a = ir::read_bits(actual.buffers[k].data(), i, stored);
      const Bits b = ir::read_bits(expected.buffers[k].data(), i, stored);
      if (a == b || text_of(a, stored) == text_of(b, stored)) continue;
      return fmt::format("b{}[{}] = {}, instead of {}", k, i, text_of(a, stored), text_of(b, stored));
    }
  }
  return {};
}

class Optimising final : public reference::Reference {
 public:
  passes::Prepared prepare(ir::Kernel kernel) override { return passes::optimize(std::move(kernel)); }
};

}  // namespace

testing::AssertionResult agrees_with_reference(runtime::Context& device, const Program& program) {
  const Result expected = run(runtime::find_context("reference"), program);
  std::string difference;
  try {
    difference = first_difference(program, run(device, program), expected);
  } catch (const Error& error) {
    difference = fmt::format("an error: {}", error.what());
  }
  if (difference.empty()) return testing::AssertionSuccess();
  std::string scalars;
  for (std::size_t k = 0; k < program.scalars.size(); ++k) {
    scalars += fmt::format(" p{}={}", k, text_of(program.scalars[k], program.kernel.params[k].type));
  }
  return testing::AssertionFailure() << fmt::format("{} gives {}\nwith{}\n{}", device.id(), difference,
                                                    scalars, to_string(program.kernel));
}

runtime::Context& optimised_interpreter() {
  static auto* const context = new runtime::Context("optimised", std::make_unique<Optimising>());
  return *context;
}

}  // namespace weft::test
