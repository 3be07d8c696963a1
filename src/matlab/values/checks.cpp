#include "matlab/values/checks.h"

#include <algorithm>

#include "array/evaluate.h"
#include "array/trace.h"
#include "matlab/values/error.h"
#include "matlab/values/scalars.h"
#include "matlab/values/session.h"
#include "support/error.h"

namespace weft::matlab {
namespace {

thread_local Session* current_session = nullptr;

void fail_here(detail::Report report) {
  detail::Trace& trace = detail::Trace::active();
  trace.check(trace.truth(false), {}, std::move(report));
}

}  // namespace

Session::Session(const std::set<Hope>& refuted) : refuted_(&refuted), previous_(current_session) {
  current_session = this;
}

Session::~Session() { current_session = previous_; }

Session* Session::current() { return in_kernel() ? current_session : nullptr; }

Value Session::resident(std::shared_ptr<detail::Variable> variable, std::uint32_t resizable) const {
  const NodePtr node = variable->read();
  return Value(
      Numeric{.type = node->type,
              .shape = node->shape,
              .node = node,
              .residence = Residence{std::move(variable), node->shape.size(), resizable, writes.size()}});
}

const Residence* Session::residence_of(const Value& a) const {
  if (!a.is_array()) return nullptr;
  const auto& residence = a.numeric().residence;
  if (!residence || residence->stamp > writes.size()) return nullptr;
  const bool changed =
      std::any_of(writes.begin() + static_cast<std::ptrdiff_t>(residence->stamp), writes.end(),
                  [&](const auto* written) { return !written || written == residence->variable.get(); });
  return changed ? nullptr : &*residence;
}

bool in_kernel() { return detail::Trace::current() != nullptr; }

std::string located(const std::string& message, const detail::SourceLocation& site,
                    std::optional<std::int64_t> element) {
  std::string where = element ? fmt::format("element {}", *element + 1) : "";
  if (site.line != 0) where += fmt::format("{}at {}:{}", element ? ", " : "", site.file, site.line);
  return where.empty() ? message : fmt::format("{} ({})", message, where);
}

bool check(const Array& condition, const std::vector<Array>& values,
           std::function<Error(const detail::Fault&)> explain) {
  const NodePtr node = condition.node();
  if (is_literal(node) && node->literal.re != 0) return false;
  const auto report = [explain = std::move(explain), traced = in_kernel(),
                       site = detail::Operation::current().site](const detail::Fault& fault) {
    const Error error = explain(fault);
    // While the trace lasts, whoever catches the error says where it happened.
    if (!traced || (current_session != nullptr && error.identifier() != unsupported_id)) throw Error(error);
    throw Error(error.identifier(), located(error.what(), site, fault.element));
  };
  if (!is_literal(node) || !in_kernel()) return detail::require(condition, values, report);
  // The code that follows may rely on the condition, so it must not be traced.
  std::optional<detail::Untraced> now;
  if (std::ranges::all_of(values, [](const Array& value) { return is_literal(value.node()); })) now.emplace();
  detail::require(condition, values, report);
  throw Unreachable{};
}

bool check(const Array& condition, std::string_view identifier, const std::vector<Array>& values,
           Describe describe) {
  return check(condition, values,
               [identifier = std::string(identifier), describe = std::move(describe)](
                   const detail::Fault& fault) { return Error(identifier, describe(fault)); });
}

bool check(const Array& condition, std::string_view identifier, std::string message) {
  return check(condition, identifier, {},
               [message = std::move(message)](const detail::Fault&) { return message; });
}

bool assume_variant(const Array& condition, std::uint64_t variant, std::source_location where) {
  if (is_literal(condition.node())) return condition.node()->literal.re != 0;
  const Session* session = Session::current();
  const std::uint64_t file = std::hash<std::string_view>{}(where.file_name());
  const Hope hope{session ? session->expression : nullptr,
                  file + (std::uint64_t{where.line()} << 8U) + variant};
  if (session != nullptr && !session->hopes(hope)) return false;
  try {
    detail::require(condition, {}, [hope](const detail::Fault&) { throw Refuted{hope}; });
    return true;
  } catch (const Refuted&) {
    return false;
  }
}

bool assume(const Array& condition, std::source_location where) {
  return assume_variant(condition, 0, where);
}

bool decide(const Array& condition, std::string_view message, std::source_location where) {
  if (assume(condition, where)) return true;
  check(negation(condition), unsupported_id, std::string(message));
  return false;
}

bool stays_real(const Array& in_domain, std::string_view operation) {
  if (assume(in_domain)) return true;
  if (in_kernel()) return false;
  raise("weft:needs-complex", "{0}: the result is complex, but the gpuArray is real; pass complex (x) to {0}",
        operation);
}

void defer_error() {
  const detail::SourceLocation site = detail::Operation::current().site;
  try {
    throw;
  } catch (const Unreachable&) {
    return;
  } catch (const Error& error) {
    if (error.identifier() == unsupported_id) throw;
    fail_here([error, site](const detail::Fault& fault) {
      throw Error(error.identifier(), located(error.what(), site, fault.element));
    });
  } catch (const weft::Error& error) {
    if (error.code() > Code::out_of_bounds) throw;
    fail_here([error](const detail::Fault&) { throw weft::Error(error); });
  }
}

}  // namespace weft::matlab
