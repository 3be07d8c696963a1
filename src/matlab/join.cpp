#include "matlab/join.h"

#include <algorithm>

#include "array/trace.h"
#include "matlab/checks.h"
#include "matlab/classes.h"
#include "matlab/doubts.h"
#include "matlab/scalars.h"
#include "matlab/subscripts.h"

namespace weft::matlab {
namespace {

using detail::Region;
using detail::Trace;
using detail::Variable;
using Form = Layout::Form;

/// A value in the class that it shares with the other paths.
Array in_shared_type(const Array& value, DType type) {
  // Unlike single for double, an integer would round and saturate what is computed from it later.
  if (is_integer(type) && value.dtype() != type) {
    unsupported(fmt::format("a variable that is {} on one path and {} on another", class_name(type),
                            class_name(value.dtype())),
                fmt::format("give it one class, as with {}(0) or double(x)", class_name(type)));
  }
  return convert(value, type);
}

}  // namespace

/// A scalar that a layout may or may not need.
class Join::Register {
 public:
  void declare(const Array& initial) { variable_ = std::make_unique<Variable>(initial); }
  [[nodiscard]] bool exists() const { return variable_ != nullptr; }
  [[nodiscard]] NodePtr read() const { return variable_->read(); }
  void write(const Array& value) const {
    if (exists()) variable_->write(value);
  }

 private:
  std::unique_ptr<Variable> variable_;
};

/// The variables for one layout.
class Join::Carrier {
 public:
  Carrier(Session& session, const Layout& layout, const Value& entry, bool arrives,
          std::vector<const Variable*>& taken)
      : session_(&session) {
    if (layout.maybe_unset && layout.form != Form::unseen) is_set_.declare(fixed_truth(false));
    if (layout.form == Form::array) declare_array(layout, entry, arrives, taken);
    if (layout.functions.size() > 1) chosen_.declare(constant(0, i64));
    const bool parallel = layout.form == Form::container && entry.kind() == layout.model.kind() &&
                          same(entry.shape(), layout.model.shape());
    for (std::size_t k = 0; k < layout.parts.size(); ++k) {
      parts_.emplace_back(session, layout.parts[k],
                          parallel ? item_for(layout.model.container(), entry.container(), k) : Value(),
                          arrives, taken);
    }
  }

  void store(const Layout& layout, const Value& value) {
    if (layout.form == Form::conflict) return;
    const Uncertain* uncertain = value.uncertain();
    is_set_.write(uncertain != nullptr ? Array(uncertain->is_set) : fixed_truth(value.is_defined()));
    const Value& content = uncertain != nullptr ? uncertain->value : value;
    if (!content.is_defined()) return;
    if (layout.form == Form::array) store_array(layout, content);
    if (layout.form == Form::handle) store_handle(layout, content);
    if (layout.form != Form::container) return;
    for (std::size_t k = 0; k < parts_.size(); ++k) {
      parts_[k].store(layout.parts[k], item_for(layout.model.container(), content.container(), k));
    }
  }

  [[nodiscard]] Value read(const Layout& layout) {
    Value value = read_content(layout);
    if (!layout.maybe_unset || !value.is_defined() || layout.form == Form::conflict) return value;
    return Value(Uncertain{value, is_set_.read()});
  }

 private:
  void declare_array(const Layout& layout, const Value& entry, bool arrives,
                     std::vector<const Variable*>& taken) {
    if (layout.shape.empty()) return;
    if (layout.maybe_blank) is_blank_.declare(fixed_truth(false));
    if (layout.maybe_logical && layout.type != boolean) is_logical_.declare(fixed_truth(false));
    const bool solid = entry.is_array() && !is_blank(entry) && !entry.numeric().blank;
    if (layout.is_in_registers()) {
      const bool starts = solid && is_known(entry.shape()) && same(entry.shape(), layout.shape) &&
                          (arrives || (entry.type() == layout.type && is_listed(entry)));
      cells_.resize(static_cast<std::size_t>(count_of(layout.shape).known()));
      for (std::int64_t k = 0; Register & cell : cells_) {
        cell.declare(starts ? in_shared_type(entry.element(k++), layout.type) : constant(0, layout.type));
      }
      if (starts) held_ = entry;
      return;
    }
    // Taking over the local array that already holds the value lets it be updated in place throughout.
    const Residence* home = session_->residence_of(entry);
    if (home != nullptr && entry.type() == layout.type && home->rank == layout.shape.size() &&
        fits(layout, entry, *home) && std::ranges::find(taken, home->variable.get()) == taken.end()) {
      memory_ = home->variable;
      resizable_ = home->resizable;
    } else {
      resizable_ = layout.resizable;
      memory_ = std::make_shared<Variable>(solid && arrives ? in_memory(layout, entry.array(), entry.shape())
                                                            : all_zeros(layout.type, layout.shape),
                                           resizable_);
      if (solid && arrives) held_ = entry;
    }
    taken.push_back(memory_.get());
  }

  static bool fits(const Layout& layout, const Value& entry, const Residence& home) {
    for (std::size_t axis = 0; axis < layout.shape.size(); ++axis) {
      if ((home.resizable >> axis & 1U) != 0) continue;
      if ((layout.resizable >> axis & 1U) != 0 || !same(layout.shape[axis], extent_of(entry.shape(), axis)))
        return false;
    }
    return true;
  }

  static Array in_memory(const Layout& layout, const Array& value, Extents shape) {
    shape.resize(layout.shape.size(), Extent::fixed(1));
    return in_shared_type(detail::with_shape(value, shape), layout.type);
  }

  void store_array(const Layout& layout, const Value& value) {
    const auto& blank = value.numeric().blank;
    is_blank_.write(blank ? Array(blank->when) : fixed_truth(is_blank(value)));
    const NodePtr logical = logical_when(value);
    is_logical_.write(logical ? Array(logical) : fixed_truth(value.type() == boolean));
    const Residence* home = session_->residence_of(value);
    if (value.is(held_) || (home != nullptr && home->variable == memory_)) return;
    const auto clear = [&] {
      if (memory_ && layout.resizable != 0) memory_->resize(layout.shape);
    };
    if (is_blank(value)) return clear();
    if (!blank) return store_elements(layout, value.numeric().shape, value);
    Trace& trace = Trace::active();
    Region test(trace, Region::Kind::branch, trace.begin_if(trace.only_element(blank->when).re));
    clear();
    test.otherwise();
    store_elements(layout, blank->otherwise, value);
    test.close();
  }

  void store_elements(const Layout& layout, const Extents& shape, const Value& value) {
    if (memory_) return memory_->write(in_memory(layout, value.array(), shape));
    for (std::int64_t k = 0; const Register& cell : cells_)
      cell.write(in_shared_type(value.element(k++), layout.type));
  }

  void store_handle(const Layout& layout, const Value& value) {
    NodePtr chosen;
    for (int k = 0; const Value& choice : choices_of(value)) {
      const std::size_t number = layout.function_number(choice.function());
      parts_[number].store(layout.parts[number], captures_of(choice.function()));
      const Array here = constant(static_cast<double>(number), i64);
      chosen = (chosen ? choose(exact(Op::eq, Array(value.function().chosen), k), here, Array(chosen)) : here)
                   .node();
      ++k;
    }
    chosen_.write(Array(chosen));
  }

  Value read_content(const Layout& layout) {
    if (layout.form == Form::array) return read_array(layout);
    if (layout.form == Form::handle) return read_handle(layout);
    if (layout.form != Form::container) return layout.model;
    Container container = layout.model.container();
    for (std::size_t k = 0; k < parts_.size(); ++k) container.items[k] = parts_[k].read(layout.parts[k]);
    return Value(std::move(container));
  }

  Value read_array(const Layout& layout) {
    if (layout.shape.empty()) {
      const Value blank = Value::host(layout.type, {0, 0}, nullptr, Origin::fixed);
      return layout.is_char ? blank.as_char() : blank;
    }
    std::vector<NodePtr> elements(cells_.size());
    std::ranges::transform(cells_, elements.begin(), &Register::read);
    Value value = memory_ ? session_->resident(memory_, resizable_)
                          : Value::list(layout.type, layout.shape, std::move(elements));
    if (is_blank_.exists()) {
      Numeric numeric{.type = layout.type,
                      .shape = value.shape(),
                      .node = value.array().node(),
                      .blank = Blank{is_blank_.read(), value.shape(),
                                     layout.maybe_double_blank && !layout.is_char &&
                                         kind_of(layout.type) <= Kind::integer},
                      .residence = value.numeric().residence};
      if (layout.resizable == 0) {
        Extent& extent = numeric.shape[value.is_scalar() ? 1 : vector_axis(numeric.shape).value_or(0)];
        extent = choose(Array(is_blank_.read()), Extent::fixed(0), extent);
        numeric.residence.reset();
      }
      value = Value(std::move(numeric));
    }
    if (is_logical_.exists()) value = logical_where(is_logical_.read(), value);
    if (layout.is_char) value = value.as_char();
    held_ = memory_ ? Value() : value;
    return value;
  }

  Value read_handle(const Layout& layout) {
    Values choices;
    for (std::size_t k = 0; k < parts_.size(); ++k) {
      Handle handle = layout.functions[k].function();
      const Value captures = parts_[k].read(layout.parts[k]);
      for (std::size_t c = 0; c < handle.captures.size(); ++c) {
        handle.captures[c].value = captures.is_cell() ? captures.container().items[c] : Value();
      }
      choices.push_back(Value::handle(std::move(handle)));
    }
    return chosen_.exists()
               ? Value::handle({.name = {}, .choices = std::move(choices), .chosen = chosen_.read()})
               : choices.front();
  }

  Session* session_;
  Register is_set_;
  Register is_blank_;
  Register is_logical_;
  Register chosen_;
  std::vector<Register> cells_;
  std::shared_ptr<Variable> memory_;
  std::uint32_t resizable_ = 0;
  std::vector<Carrier> parts_;
  /// A value that need not be stored, since the variables have it already.
  Value held_;
};

Join::Join(Session& session, std::vector<Layout>& layouts, const Values& entry, bool is_loop)
    : session_(session), layouts_(layouts), outer_(detail::current_region()), mark_(session.writes.size()) {
  for (std::size_t k = 0; k < entry.size(); ++k) {
    if (is_loop) layouts_[k].absorb(entry[k], outer_);
    carriers_.emplace_back(session, layouts_[k], entry[k], is_loop, written_);
  }
  if (!is_loop) return;
  for (std::size_t k = 0; k < entry.size(); ++k) carriers_[k].store(layouts_[k], entry[k]);
}

Join::~Join() {
  if (!finished_) rewind();
}

void Join::arrive(const Values& values) {
  reached_ = true;
  for (std::size_t k = 0; k < values.size(); ++k)
    settled_ = !layouts_[k].absorb(values[k], outer_) && settled_;
  if (!settled_) return;
  for (std::size_t k = 0; k < values.size(); ++k) carriers_[k].store(layouts_[k], values[k]);
  std::copy_if(session_.writes.begin() + static_cast<std::ptrdiff_t>(mark_), session_.writes.end(),
               std::back_inserter(written_), [](const Variable* variable) { return variable != nullptr; });
}

void Join::rewind() { session_.writes.resize(mark_); }

Values Join::enter_loop() {
  session_.writes.push_back(nullptr);
  return read();
}

Values Join::finish() {
  finished_ = true;
  rewind();
  std::ranges::sort(written_);
  std::ranges::unique_copy(written_, std::back_inserter(session_.writes));
  return read();
}

Values Join::read() {
  Values values;
  for (std::size_t k = 0; k < carriers_.size(); ++k) values.push_back(carriers_[k].read(layouts_[k]));
  return values;
}

}  // namespace weft::matlab
