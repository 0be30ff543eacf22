// assay._native: the calls that must be in C++. assay/__init__.py builds the package's interface on them.
#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <optional>
#include <utility>

#include "assay/assay.h"
#include "assay/json.h"
#include "bindings/as_json.h"
#include "bindings/python/arrow.h"
#include "bindings/python/view.h"

namespace nb = nanobind;

namespace assay::python {
namespace {

// Releasing the GIL and taking it back costs about as much as checking a few hundred bytes, and far more if
// another thread takes it meanwhile.
constexpr std::size_t large_text = 16 << 10;

// It takes any depth. The schema's own limit then holds for the text.
std::string written(nb::handle value) {
  const MemberLists::Lease lease;
  return to_json(*value.ptr(), SIZE_MAX / 2);
}

// `maker` is a class or a function in assay/_errors.py.
template <class... Arguments>
[[noreturn]] void raise(const char* maker, Arguments&&... arguments) {
  const nb::object error =
      nb::module_::import_("assay._errors").attr(maker)(std::forward<Arguments>(arguments)...);
  PyErr_SetObject(error.type().ptr(), error.ptr());
  throw nb::python_error();
}

// A message may quote malformed text, which need not be UTF-8.
nb::object lenient_str(std::string_view text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

// It takes a copy, since raising runs Python code, and another thread may then reuse the report.
[[noreturn, gnu::cold]] void raise_for(Report report) {  // NOLINT(performance-unnecessary-value-param)
  if (report.outcome == Outcome::undecided) raise("Undecided", lenient_str(report.message), report.limit);
  raise("Malformed", lenient_str(report.message), report.position.line, report.position.column,
        report.incomplete);
}

void expect_verdict(const Report& report) {
  if (report.outcome == Outcome::malformed || report.outcome == Outcome::undecided) raise_for(report);
}

// Each error as JSON text.
nb::list errors_of(const Report& report) {
  expect_verdict(report);
  nb::list errors;
  for (const Error& error : report.errors) errors.append(lenient_str(to_json(error)));
  return errors;
}

// The bytes of a str, a bytes or any other buffer, which cannot be resized while this lives.
class Text {
 public:
  explicit Text(nb::handle text) {
    if (PyUnicode_Check(text.ptr())) {
      bytes = View<PyObject>::text_of(text.ptr());
    } else if (PyBytes_Check(text.ptr())) {
      bytes = {PyBytes_AS_STRING(text.ptr()), static_cast<std::size_t>(PyBytes_GET_SIZE(text.ptr()))};
    } else if (PyObject_GetBuffer(text.ptr(), &buffer_.emplace(), PyBUF_SIMPLE) == 0) {
      bytes = {static_cast<const char*>(buffer_->buf), static_cast<std::size_t>(buffer_->len)};
    } else {
      throw nb::python_error();
    }
  }
  Text(const Text&) = delete;
  ~Text() {
    if (buffer_) PyBuffer_Release(&*buffer_);
  }

  std::string_view bytes;

 private:
  std::optional<Py_buffer> buffer_;
};

// The Python object of the schema keeps `function` alive.
FormatCheck format_check(nb::handle function) {
  return [function](std::string_view text) {
    const nb::gil_scoped_acquire gil;
    const int truth = PyObject_IsTrue(function(text).ptr());
    if (truth < 0) throw nb::python_error();
    return truth != 0;
  };
}

Schema compile_texts(nb::handle schema, nb::handle options_text, const nb::dict& formats) {
  Options options = bindings::read_options(Text(options_text).bytes);
  for (const auto& [name, function] : formats) {
    options.custom_formats[nb::cast<std::string>(name)] = format_check(function);
  }
  const Text text(schema);
  try {
    const nb::gil_scoped_release others_may_run;
    return compile(text.bytes, options);
  } catch (const UnusableSchema& unusable) {
    nb::list problems;
    for (const Problem& problem : unusable.problems())
      problems.append(lenient_str(bindings::to_json(problem)));
    raise("_unusable", lenient_str(unusable.what()), problems);
  }
}

class NativeSchema {
 public:
  NativeSchema(nb::handle schema, nb::handle options, const nb::dict& formats, bool hide_values)
      : schema_(compile_texts(schema, options, formats)), calls_python_(!formats.empty()) {
    explain_.hide_values = hide_values;
  }

  bool is_valid(nb::handle value) const {
    if (calls_python_) return check_without_gil(written(value));
    const MemberLists::Lease lease;
    return check(*value.ptr());
  }
  bool is_valid_json(nb::handle object) const {
    const Text text(object);
    return keeps_gil(text.bytes) ? check(text.bytes) : check_without_gil(text.bytes);
  }

  nb::list errors(nb::handle value) const {
    return errors_of(on_value(value, [&](const Input& input) { return schema_.explain(input, explain_); }));
  }
  nb::list errors_json(nb::handle text, std::string_view pointer, std::string_view if_absent) const {
    return errors_of(on_text(Text(text).bytes, [&](const Input& input) {
      return schema_.explain(input.at(pointer, if_absent), explain_);
    }));
  }

  // The errors of the filled document, and the patch that fills it.
  nb::tuple fill(nb::handle value) const {
    const Filled filled = on_value(value, [&](const Input& input) { return schema_.fill(input, explain_); });
    return nb::make_tuple(errors_of(filled.report), filled.patch);
  }
  // The same errors, and the filled text.
  nb::tuple fill_json(nb::handle text) const {
    const Filled filled =
        on_text(Text(text).bytes, [&](const Input& input) { return schema_.fill(input, explain_); });
    return nb::make_tuple(errors_of(filled.report), filled.text);
  }

  nb::tuple check_arrow(nb::handle texts, bool with_errors) const {
    const CheckedColumn checked = check_column(schema_, texts, with_errors, explain_);
    return nb::make_tuple(checked.outcomes, checked.errors);
  }

 private:
  [[gnu::always_inline]] bool check(const Input& input) const {
    schema_.check(input, why_);
    expect_verdict(why_);
    return why_.outcome == Outcome::valid;
  }

  [[gnu::noinline]] bool check_without_gil(std::string_view text) const {
    Report why;
    on_text(text, [&](const Input& input) { schema_.check(input, why); });
    expect_verdict(why);
    return why.outcome == Outcome::valid;
  }

  // Deep work moves to another thread, where a format written in Python would wait for this thread's GIL
  // forever. So a schema with such formats is always called without the GIL, and on text.
  template <class Call>
  std::invoke_result_t<Call, Input> on_value(nb::handle value, Call call) const {
    if (calls_python_) return on_text(written(value), call);
    const MemberLists::Lease lease;
    return call(*value.ptr());
  }

  template <class Call>
  std::invoke_result_t<Call, Input> on_text(std::string_view text, Call call) const {
    if (keeps_gil(text)) return call(text);
    const nb::gil_scoped_release others_may_run;
    return call(text);
  }

  bool keeps_gil(std::string_view text) const { return text.size() < large_text && !calls_python_; }

  Schema schema_;
  bool calls_python_;
  ExplainOptions explain_;
  // Making a report for each call would add a tenth to a small document's time. The GIL guards this one.
  mutable Report why_;
};

// A method in Python's own calling convention, which is quicker than nanobind's.
template <bool (NativeSchema::*method)(nb::handle) const>
PyObject* call_directly(PyObject* self, PyObject* argument) {
  try {
    if (!nb::inst_ready(self)) throw nb::type_error("a Schema is made by assay.compile");
    if ((nb::inst_ptr<NativeSchema>(self)->*method)(argument)) Py_RETURN_TRUE;
    Py_RETURN_FALSE;
  } catch (...) {
    // Passing through one of nanobind's functions makes it a Python exception.
    const std::exception_ptr failure = std::current_exception();
    const nb::object rethrow = nb::cpp_function([&failure] { std::rethrow_exception(failure); });
    return PyObject_CallNoArgs(rethrow.ptr());
  }
}

PyMethodDef direct_methods[] = {
    {"is_valid", call_directly<&NativeSchema::is_valid>, METH_O, "Whether a Python value is valid."},
    {"is_valid_json", call_directly<&NativeSchema::is_valid_json>, METH_O, "Whether JSON text is valid."},
    {}};
const PyType_Slot schema_slots[] = {{Py_tp_methods, direct_methods}, {}};

void translate(const std::exception_ptr& failure, void*) {
  try {
    std::rethrow_exception(failure);
  } catch (const json::Malformed& malformed) {
    try {
      raise("Malformed", lenient_str(malformed.what()));
    } catch (nb::python_error& error) {
      error.restore();
    }
  }
}

}  // namespace
}  // namespace assay::python

NB_MODULE(_native, module) {
  using namespace assay::python;
  import_decimal();
  nb::register_exception_translator(translate);

  module.attr("version") = assay::version();
  module.def("to_json", written, nb::arg().none());

  nb::class_<Column>(module, "Column")
      .def("__len__", &Column::size)
      .def(
          "__arrow_c_array__", [](const Column& column, nb::handle) { return column.to_capsules(); },
          nb::arg("requested_schema") = nb::none());

  nb::class_<NativeSchema>(module, "Schema", nb::type_slots(schema_slots))
      .def(nb::init<nb::handle, nb::handle, const nb::dict&, bool>())
      .def("_errors", &NativeSchema::errors, nb::arg().none())
      .def("_errors_json", &NativeSchema::errors_json)
      .def("_fill", &NativeSchema::fill, nb::arg().none())
      .def("_fill_json", &NativeSchema::fill_json)
      .def("_check_arrow", &NativeSchema::check_arrow);
}
