#include "array/explain/libraries.h"

#include <fmt/format.h>

#include "array/explain/recorder.h"
#include "array/operation.h"
#include "runtime/context.h"
#include "runtime/observation.h"

namespace weft::detail {
namespace {

using runtime::Matrix;
using Matrices = std::initializer_list<const Matrix*>;

std::size_t bytes_of(Matrices matrices) {
  std::size_t bytes = 0;
  for (const Matrix* matrix : matrices) bytes += matrix != nullptr ? matrix->buffer->bytes() : 0;
  return bytes;
}

/// Passes each call on to the library of its first matrix's device.
class ExplainedLapack final : public runtime::Lapack {
 public:
  void multiply(const runtime::Product& p) override {
    runtime::Context& device = p.c->context();
    std::vector sizes{p.m, p.k, p.n};
    if (p.pages > 1) sizes.push_back(p.pages);
    const std::size_t read = p.a.buffer->bytes() + (p.a.buffer == p.b.buffer ? 0 : p.b.buffer->bytes());
    call_explained(
        {device, runtime::LibraryKind::lapack, "matrix product", p.type, sizes, read, p.c->bytes()},
        [&] { runtime::lapack_of(device).multiply(p); });
  }

  void solve_triangular(const Matrix& a, runtime::Triangle triangle, runtime::Use use,
                        const Matrix& b) override {
    call("triangular solve", {&a, &b}, {&b},
         [&](Lapack& real) { real.solve_triangular(a, triangle, use, b); });
  }

  std::vector<std::int64_t> factor_lu(const Matrix& a) override {
    std::vector<std::int64_t> exchanges;
    call("LU factorisation", {&a}, {&a}, [&](Lapack& real) { exchanges = real.factor_lu(a); });
    return exchanges;
  }

  std::int64_t factor_cholesky(const Matrix& a) override {
    std::int64_t order = 0;
    call("Cholesky factorisation", {&a}, {&a}, [&](Lapack& real) { order = real.factor_cholesky(a); });
    return order;
  }

  Matrix factor_qr(const Matrix& a) override {
    Matrix t = a;
    call("QR factorisation", {&a}, {&a}, [&](Lapack& real) { t = real.factor_qr(a); });
    return t;
  }

  Matrix triangle_alone(const Matrix& a) override {
    Matrix r = a;
    LibraryCall facts = facts_of("triangle of a QR factorisation", {&a}, {});
    facts.bytes_written = static_cast<std::size_t>(a.columns * a.columns) * size_of(a.type);
    call_explained(facts, [&] { r = runtime::lapack_of(a.device()).triangle_alone(a); });
    return r;
  }

  void apply_q(const Matrix& a, const Matrix& t, runtime::Use use, const Matrix& c) override {
    call("product with Q", {&a, &t, &c}, {&c}, [&](Lapack& real) { real.apply_q(a, t, use, c); });
  }

  bool hermitian_eigen(const Matrix& a, const Matrix& values, bool vectors) override {
    bool converged = false;
    call("Hermitian eigenproblem", {&a}, {&values, vectors ? &a : nullptr},
         [&](Lapack& real) { converged = real.hermitian_eigen(a, values, vectors); });
    return converged;
  }

  bool general_eigen(const Matrix& a, const Matrix& values, const Matrix* vectors) override {
    bool converged = false;
    call("general eigenproblem", {&a}, {&values, vectors},
         [&](Lapack& real) { converged = real.general_eigen(a, values, vectors); });
    return converged;
  }

  bool svd(const Matrix& a, const Matrix& values, const Matrix* u, const Matrix* vh) override {
    bool converged = false;
    call("SVD", {&a}, {&values, u, vh}, [&](Lapack& real) { converged = real.svd(a, values, u, vh); });
    return converged;
  }

 private:
  static LibraryCall facts_of(const char* name, Matrices read, Matrices written) {
    const Matrix& a = **read.begin();
    return {a.device(),       runtime::LibraryKind::lapack, name, a.type, {a.rows, a.columns}, bytes_of(read),
            bytes_of(written)};
  }

  static void call(const char* name, Matrices read, Matrices written,
                   const std::function<void(Lapack&)>& work) {
    const LibraryCall facts = facts_of(name, read, written);
    call_explained(facts, [&] { work(runtime::lapack_of(facts.device)); });
  }
};

}  // namespace

void call_explained(const LibraryCall& call, const std::function<void()>& work) {
  // Without a library, Weft's own kernels do the work, and each of them is a step already.
  if (!explaining() || !has_library(call.device, call.kind)) return work();
  runtime::Backend& backend = call.device.backend();
  backend.wait();
  const runtime::Stopwatch stopwatch;
  work();
  backend.wait();

  Run run;
  run.figures.seconds = stopwatch.seconds();
  run.figures.bytes_read = static_cast<std::int64_t>(call.bytes_read);
  run.figures.bytes_written = static_cast<std::int64_t>(call.bytes_written);
  const Request request = Operation::current();
  const std::string sizes = fmt::format("{}", fmt::join(call.sizes, " x "));
  run.key = runtime::key_of(fmt::format("{} {} {} {} {}:{}", call.device.id(), call.name, name_of(call.type),
                                        sizes, request.site.file, request.site.line));
  run.describe = [&](Step& step, bool /*with_code*/) {
    step.name = call.name;
    step.device = call.device.id();
    step.source.push_back({request.site.file, static_cast<int>(request.site.line), {}});
    if (request.name != nullptr) step.source[0].operations.emplace_back(request.name);
    step.types = {call.type};
    step.arithmetic = step.origin = "library";
    step.schedule = sizes;
    step.compiler = backend.library(call.kind).needs;
  };
  report(run);
}

runtime::Lapack& explained_lapack(runtime::Context& device) {
  runtime::Lapack& real = runtime::lapack_of(device);
  static auto* const explained = new ExplainedLapack;
  return explaining() ? *explained : real;
}

}  // namespace weft::detail
