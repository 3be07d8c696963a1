// error and assert, whose messages may show values that the kernel computed.
#include <algorithm>

#include "matlab/builtins/format.h"
#include "matlab/builtins/shared_rules.h"
#include "matlab/values/containers.h"
#include "matlab/values/scalars.h"

namespace weft::matlab {
namespace {

/// A format and its items. A failing check can report up to three items that only the kernel knows.
struct Message {
  Message(std::string format, std::span<const Value> args) : pattern(std::move(format)) {
    constexpr std::size_t max_reported = 3;
    for (const Value& arg : args) {
      if (const auto text = known_text(arg)) {
        items.emplace_back(*text);
      } else if (const auto numbers = known_numbers(arg)) {
        items.insert(items.end(), numbers->begin(), numbers->end());
      } else if (arg.is_scalar() && !is_complex(arg.type()) && traced.size() < max_reported) {
        places.push_back(items.size());
        traced.push_back(arg.array());
        items.emplace_back(0.0);
      } else {
        is_complete = false;
      }
    }
  }

  std::string pattern;
  std::vector<Printed> items;
  std::vector<Array> traced;
  std::vector<std::size_t> places;
  bool is_complete = true;
};

bool is_identifier(const std::string& text) {
  return text.find(':') != std::string::npos && text.find_first_of("% \t\n") == std::string::npos &&
         text.back() != ':';
}

/// Raises the error that `error (args{:})` would, unless a logical scalar holds.
void raise_unless(const Array& condition, std::span<const Value> args) {
  if (args.front().is_struct()) {
    const auto field = [&](const char* name) {
      return required_text(field_values(args.front().container(), name).container().items.at(0), name);
    };
    check(condition, field_number(args.front().container(), "identifier") ? field("identifier") : "",
          field("message"));
    return;
  }
  std::string identifier;
  std::string pattern = required_text(args.front(), "the message of an error");
  if (is_identifier(pattern)) {
    if (args.size() == 1) raise("", "call to error with message identifier '{}' requires message", pattern);
    args = args.subspan(1);
    identifier = std::exchange(pattern, required_text(args.front(), "the message of an error"));
  }
  if (pattern.empty()) return;
  const Message message(std::move(pattern), args.subspan(1));
  check(condition, identifier, message.traced,
        [pattern = message.pattern, known = message.items, places = message.places,
         is_complete = message.is_complete](const detail::Fault& fault) {
          std::vector<Printed> items = known;
          for (std::size_t k = 0; k < places.size(); ++k) items[places[k]] = fault.real(k);
          // Made-up values would mislead, so if any is missing the format is shown as it is.
          std::string text = is_complete && !items.empty() ? format_items(pattern, items) : pattern;
          if (text.ends_with("\\n")) text.resize(text.size() - 2);
          if (text.ends_with('\n')) text.pop_back();
          return text;
        });
}

Values run_assert(const Call& call) {
  if (call.size() > 1 && !call[1].is_char())
    unsupported("assert with an expected value", "assert a comparison instead");
  raise_unless(truth(call[0]),
               call.size() > 1 ? call.args.subspan(1) : Values{Value::text("assert (cond) failed")});
  return {};
}

}  // namespace

void library::add_errors(std::vector<Builtin>& table) {
  const Family family(table, "Errors", Method::none);
  family.add("error", 1, unlimited, 0, [](const Call& call) {
    raise_unless(fixed_truth(false), call.args);
    return Values{};
  });
  family.add("assert", 1, unlimited, 0, run_assert);
  family.add("sprintf", 1, unlimited, [](const Call& call) {
    const Message message(required_text(call[0], "the format of sprintf"), call.args.subspan(1));
    if (!message.traced.empty() || !message.is_complete) {
      unsupported("sprintf of values that depend on the data",
                  "for a message, pass the format and the values to error itself");
    }
    return Value::text(format_items(message.pattern, message.items));
  });
}

}  // namespace weft::matlab
