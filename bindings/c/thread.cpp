#include "thread.h"

#include <algorithm>
#include <exception>
#include <list>
#include <utility>

#include "call.h"
#include "weft/error_fields.h"

namespace weft::c {

using detail::reject;

namespace {

class Scope {
 public:
  Scope() = default;
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() { std::for_each(handles_.rbegin(), handles_.rend(), close_handle); }

  /// Makes room for one more handle, first by forgetting those that were freed early.
  void make_room() {
    if (handles_.size() < handles_.capacity()) return;
    std::erase_if(handles_, [](weft_array handle) { return !find_handle(handle); });
    handles_.reserve(2 * handles_.size() + 16);
  }
  void add(weft_array handle) { handles_.push_back(handle); }
  bool remove(weft_array handle) { return std::erase(handles_, handle) != 0; }

  std::optional<DeviceScope> device;
  std::optional<FastScope> fast;

 private:
  std::vector<weft_array> handles_;
};

/// A callback that is running.
struct Frame {
  /// The scopes that it may not end.
  std::size_t scopes = 1;
  std::exception_ptr failure{};
  weft_status status = WEFT_OK;
};

struct Thread {
  /// The first is outside all of the user's, and owns no handles.
  std::list<Scope> scopes = std::list<Scope>(1);
  Frame* frame = nullptr;
  const detail::Operation* operation = nullptr;
  weft_status status = WEFT_OK;
  std::string message;
  bool unreported = false;

  void end_scopes(std::size_t remaining) {
    while (scopes.size() > remaining) scopes.pop_back();
  }
};

/// Exit handlers run after thread-local objects have died, and then get a fresh one.
Thread& this_thread() {
  static thread_local Thread* thread = nullptr;
  if (thread != nullptr) return *thread;
  struct Owner {
    ~Owner() {
      thread->end_scopes(0);
      delete std::exchange(thread, nullptr);
    }
  };
  thread = new Thread;
  static thread_local const Owner owner;
  return *thread;
}

weft_status remember(Thread& thread, weft_status status, const char* message) noexcept {
  thread.status = status;
  try {
    thread.message = message;
  } catch (const std::bad_alloc&) {
    thread.message.clear();
  }
  return status;
}

const char* advice_for(detail::Remedy remedy) {
  using enum detail::Remedy;
  switch (remedy) {
    case copy_to_device: return "copy one with weft_to_device";
    case test_for_empty: return "test weft_numel(a) first";
    case use_least_squares: return "rescale it, or use weft_lstsq or weft_pinv";
    case use_opencl_buffer: return "copy it with weft_to_device";
    case none: break;
  }
  return "";
}

weft_status remember(Thread& thread, const Error& error) noexcept {
  const auto status = static_cast<weft_status>(error.code());
  try {
    return remember(thread, status, word_error(error.fields(), {.advice = advice_for}).c_str());
  } catch (const std::exception&) {
    return remember(thread, status, error.what());
  }
}

/// The status of the exception that is being handled.
weft_status record_failure(Thread& thread) {
  try {
    throw;
  } catch (const Error& error) {
    return remember(thread, error);
  } catch (const std::bad_alloc&) {
    return remember(thread, WEFT_OUT_OF_MEMORY, "the host has run out of memory");
  } catch (const std::length_error&) {
    return remember(thread, WEFT_OUT_OF_MEMORY, "a count is too large for the host's memory");
  } catch (const std::exception& error) {
    return remember(thread, WEFT_INTERNAL, error.what());
  } catch (...) {
    // This is how break_if leaves a loop that runs directly. It goes on once the callback has returned.
    if (thread.frame != nullptr) return WEFT_BREAK;
    return remember(thread, WEFT_INTERNAL, "an unknown exception was thrown inside a call from C");
  }
}

}  // namespace

weft_array make_handle(EntryPtr entry) {
  std::list<Scope>& scopes = this_thread().scopes;
  if (scopes.size() == 1) return open_handle(std::move(entry));
  scopes.back().make_room();
  weft_array handle = open_handle(std::move(entry));
  scopes.back().add(handle);
  return handle;
}

weft_status guard(const char* name, detail::SourceLocation site, const std::function<void()>& work) {
  Thread& thread = this_thread();
  if (thread.frame != nullptr && thread.frame->failure) return thread.frame->status;
  try {
    // Being outermost, it keeps the binding's own names and lines out of messages.
    const detail::Operation operation(name, site);
    const ScopedValue running(thread.operation, &operation);
    work();
    return WEFT_OK;
  } catch (...) {
    const weft_status status = record_failure(thread);
    thread.unreported = false;
    if (thread.frame != nullptr) *thread.frame = {thread.frame->scopes, std::current_exception(), status};
    return status;
  }
}

void leave_unreported() {
  Thread& thread = this_thread();
  thread.unreported = thread.frame == nullptr;
}

void reject_null(const std::string& what) {
  const Thread& thread = this_thread();
  if (thread.unreported) throw Error(static_cast<Code>(thread.status), thread.message);
  reject(Code::invalid_argument, "{} is NULL", what);
}

Callback::Callback(weft_callback function, void* data, const char* name)
    : function_(required(function, name)), data_(data), operation_(this_thread().operation) {}

std::vector<Array> Callback::operator()(std::span<const Array> inputs, std::size_t outputs) const {
  Thread& thread = this_thread();
  Frame frame{thread.scopes.size() + 1};
  const ScopedValue running(thread.frame, &frame);
  struct Ending {
    std::size_t remaining;
    ~Ending() { this_thread().end_scopes(remaining); }
  } const ending{thread.scopes.size()};
  thread.scopes.emplace_back();

  std::vector<weft_array> in(inputs.size());
  std::ranges::transform(inputs, in.begin(), [](const Array& input) { return to_c(input); });
  std::vector<weft_array> out(outputs);
  weft_status status = WEFT_OK;
  operation_->call_user([&] { status = function_(in.data(), out.data(), data_); });
  if (frame.failure) std::rethrow_exception(frame.failure);
  if (status == WEFT_BREAK) reject(Code::tracing, "the callback returned WEFT_BREAK; use weft_break_if");
  if (status != WEFT_OK) reject(static_cast<Code>(status), "the callback returned status {}", status);

  std::vector<Array> results;
  for (weft_array result : out) {
    if (result == nullptr) reject(Code::invalid_argument, "the callback did not set out[{}]", results.size());
    results.push_back(array_entry(result, {"the callback's out", results.size()})->value());
  }
  return results;
}

}  // namespace weft::c

using namespace weft;
using namespace weft::c;

weft_status weft_last_status() {
  this_thread().unreported = false;
  return this_thread().status;
}

const char* weft_last_error() {
  this_thread().unreported = false;
  return this_thread().message.c_str();
}

weft_status weft_fail(weft_status status, const char* message) {
  return guard(__func__, {}, [&] {
    if (status == WEFT_OK || status == WEFT_BREAK)
      reject(Code::invalid_argument, "{} is not a failure", status);
    throw Error(static_cast<Code>(status), required(message, "message"));
  });
}

weft_status weft_free(weft_array a) {
  if (a == nullptr || close_handle(a)) return WEFT_OK;
  return guard(__func__, {}, [&] { reject_stale({nullptr, 0}); });
}

weft_status weft_scope_begin() {
  return guard(__func__, {}, [] { this_thread().scopes.emplace_back(); });
}

weft_status weft_scope_end() {
  return guard(__func__, {}, [] {
    Thread& thread = this_thread();
    if (thread.scopes.size() == (thread.frame != nullptr ? thread.frame->scopes : 1)) {
      reject(Code::invalid_argument, "there is no scope to end; call weft_scope_begin first{}",
             thread.frame != nullptr ? ", in the same callback" : "");
    }
    thread.scopes.pop_back();
  });
}

weft_array weft_keep(weft_array a) {
  return call(__func__, [&] {
    static_cast<void>(entry_of(a, {nullptr, 0}));
    std::list<Scope>& scopes = this_thread().scopes;
    Scope* outer = scopes.size() > 2 ? &*std::prev(scopes.end(), 2) : nullptr;
    if (outer != nullptr) outer->make_room();
    if (scopes.back().remove(a) && outer != nullptr) outer->add(a);
    return a;
  });
}

weft_status weft_set_device(weft_device device) {
  return call(__func__, [](Device chosen) { this_thread().scopes.back().device.emplace(chosen); }, device);
}

weft_status weft_set_fast(bool fast) {
  return guard(__func__, {}, [&] { this_thread().scopes.back().fast.emplace(fast); });
}
