// Streams and events. Work runs as late as CUDA allows, so that a missing wait reads junk every time.
#include <algorithm>
#include <chrono>
#include <deque>
#include <list>

#include "emulator/driver.h"

namespace weft::emulator {
namespace {

/// A real queue is finite too: the caller blocks until there is room.
constexpr std::size_t longest_queue = 1024;

struct Stream;

/// The moment when a stream has done so many pieces of work.
struct Mark {
  Stream* stream = nullptr;
  std::uint64_t done = 0;
};

struct Work {
  std::function<void()> run;
  std::vector<Mark> after;
};

/// The legacy default stream takes turns with the blocking ones.
enum class Order : std::uint8_t { legacy, blocking, independent };

struct Stream {
  Gpu* gpu;
  Order order;
  std::deque<Work> queue{};
  std::uint64_t done = 0;

  Mark end() { return {this, done + queue.size()}; }
};

struct Event {
  Gpu* gpu;
  bool timed;
  Mark mark{};
  std::shared_ptr<std::chrono::steady_clock::time_point> time{};
};

/// Every live T. Its address serves as its handle.
template <class T>
std::list<T>& every() {
  static auto* const instance = new std::list<T>;
  return *instance;
}

template <class T>
T& from_handle(const void* handle) {
  const auto found =
      std::ranges::find(every<T>(), handle, [](const T& each) -> const void* { return &each; });
  require(found != every<T>().end(), "not a live handle", CUDA_ERROR_INVALID_HANDLE);
  return *found;
}

Stream& stream_of(CUstream handle) {
  if (handle != nullptr && handle != CU_STREAM_LEGACY) {
    auto& stream = from_handle<Stream>(handle);
    require(stream.gpu == &current(), "the stream is not the current context's", CUDA_ERROR_INVALID_HANDLE);
    return stream;
  }
  for (Stream& stream : every<Stream>()) {
    if (stream.gpu == &current() && stream.order == Order::legacy) return stream;
  }
  return every<Stream>().emplace_back(Stream{&current(), Order::legacy});
}

bool is_reached(Mark mark) { return mark.stream == nullptr || mark.stream->done >= mark.done; }

void reach(Mark mark) {
  while (!is_reached(mark)) {
    Stream& stream = *mark.stream;
    for (const Mark earlier : stream.queue.front().after) reach(earlier);
    const Work work = std::move(stream.queue.front());
    stream.queue.pop_front();
    ++stream.done;
    try {
      if (stream.gpu->fault == CUDA_SUCCESS) work.run();
    } catch (const Violation& violation) {
      stream.gpu->fault = violation.result;
      throw;
    }
  }
}

void push(Stream& stream, Work work) {
  for (Stream& other : every<Stream>()) {
    const auto [first, second] = std::minmax(stream.order, other.order);
    if (other.gpu == stream.gpu && first == Order::legacy && second == Order::blocking)
      work.after.push_back(other.end());
  }
  if (stream.queue.size() == longest_queue) reach({&stream, stream.done + 1});
  stream.queue.push_back(std::move(work));
}

/// Each query lets one piece of work run, so that a loop that polls comes to an end.
CUresult query(Mark mark) {
  if (is_reached(mark)) return CUDA_SUCCESS;
  reach({mark.stream, mark.stream->done + 1});
  return CUDA_ERROR_NOT_READY;
}

}  // namespace

void enqueue(CUstream stream, std::function<void()> work) { push(stream_of(stream), {std::move(work), {}}); }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  return call(__func__, Needs::context, [&] {
    const Order order = flags == CU_STREAM_NON_BLOCKING ? Order::independent : Order::blocking;
    *stream = reinterpret_cast<CUstream>(&every<Stream>().emplace_back(Stream{&current(), order}));
  });
}

CUresult cuStreamQuery(CUstream stream) {
  return call_returning(__func__, Needs::context, [&] { return query(stream_of(stream).end()); });
}

CUresult cuStreamSynchronize(CUstream handle) {
  return call(__func__, Needs::context, [&] {
    ++mock_driver().counts.waits;
    Stream& stream = stream_of(handle);
    if (stream.order == Order::legacy) enqueue(handle, [] {});
    reach(stream.end());
  });
}

CUresult cuCtxSynchronize() {
  return call(__func__, Needs::context, [&] {
    ++mock_driver().counts.waits;
    for (Stream& stream : every<Stream>()) {
      if (stream.gpu == &current()) reach(stream.end());
    }
  });
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  return call(__func__, Needs::context, [&] {
    const bool timed = (flags & CU_EVENT_DISABLE_TIMING) == 0;
    *event = reinterpret_cast<CUevent>(&every<Event>().emplace_back(Event{&current(), timed}));
  });
}

CUresult cuEventDestroy(CUevent handle) {
  return call(__func__, Needs::context, [&] {
    const Event* const event = &from_handle<Event>(handle);
    every<Event>().remove_if([&](const Event& each) { return &each == event; });
  });
}

CUresult cuEventRecord(CUevent handle, CUstream stream) {
  return call(__func__, Needs::context, [&] {
    auto& event = from_handle<Event>(handle);
    require(event.gpu == &current(), "the event is not the current context's", CUDA_ERROR_INVALID_HANDLE);
    event.time = std::make_shared<std::chrono::steady_clock::time_point>();
    enqueue(stream, [time = event.time] { *time = std::chrono::steady_clock::now(); });
    event.mark = stream_of(stream).end();
  });
}

CUresult cuEventQuery(CUevent event) {
  return call_returning(__func__, Needs::context, [&] { return query(from_handle<Event>(event).mark); });
}

CUresult cuEventSynchronize(CUevent event) {
  return call(__func__, Needs::context, [&] {
    ++mock_driver().counts.waits;
    reach(from_handle<Event>(event).mark);
  });
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  return call_returning(__func__, Needs::context, [&] {
    const auto& first = from_handle<Event>(start);
    const auto& last = from_handle<Event>(end);
    require(first.timed && first.time && last.timed && last.time, "an event has no time",
            CUDA_ERROR_INVALID_HANDLE);
    if (!is_reached(first.mark) || !is_reached(last.mark)) return CUDA_ERROR_NOT_READY;
    *milliseconds = std::chrono::duration<float, std::milli>(*last.time - *first.time).count();
    return CUDA_SUCCESS;
  });
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned /*flags*/) {
  return call(__func__, Needs::context,
              [&] { push(stream_of(stream), {[] {}, {from_handle<Event>(event).mark}}); });
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace weft::emulator
