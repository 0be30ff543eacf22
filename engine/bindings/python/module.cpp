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

// For writing a value as text. The schema's own limit then holds for that text.
constexpr std::size_t any_depth = SIZE_MAX / 2;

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

void expect_verdict(const Report& report) {
  if (report.outcome == Outcome::undecided) raise("Undecided", lenient_str(report.message), report.limit);
  if (report.outcome == Outcome::malformed) {
    raise("Malformed", lenient_str(report.message), report.position.line, report.position.column,
          report.incomplete);
  }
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
    return verdict([&](auto call) { return on_value(value, call); });
  }
  bool is_valid_json(nb::handle text) const {
    return verdict([&](auto call) { return on_text(Text(text).bytes, call); });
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
  // Only a call that gives no verdict pays for a report, by being made again.
  template <class OnDocument>
  bool verdict(OnDocument on_document) const {
    const Outcome outcome = on_document([&](const Input& input) { return schema_.check(input); });
    if (outcome == Outcome::valid || outcome == Outcome::invalid) return outcome == Outcome::valid;
    Report why;
    on_document([&](const Input& input) { return schema_.check(input, why); });
    expect_verdict(why);
    return why.outcome == Outcome::valid;
  }

  // Deep work moves to another thread, where a format written in Python would wait for this thread's GIL
  // forever. So a schema with such formats is always called without the GIL, and on text.
  template <class Call>
  std::invoke_result_t<Call, Input> on_value(nb::handle value, Call call) const {
    if (calls_python_) return on_text(to_json(*value.ptr(), any_depth), call);
    return call(*value.ptr());
  }

  template <class Call>
  std::invoke_result_t<Call, Input> on_text(std::string_view text, Call call) const {
    if (text.size() < large_text && !calls_python_) return call(text);
    const nb::gil_scoped_release others_may_run;
    return call(text);
  }

  Schema schema_;
  bool calls_python_;
  ExplainOptions explain_;
};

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
  module.def(
      "to_json", [](nb::handle value) { return assay::to_json(*value.ptr(), any_depth); }, nb::arg().none());

  nb::class_<Column>(module, "Column")
      .def("__len__", &Column::size)
      .def(
          "__arrow_c_array__", [](const Column& column, nb::handle) { return column.to_capsules(); },
          nb::arg("requested_schema") = nb::none());

  nb::class_<NativeSchema>(module, "Schema")
      .def(nb::init<nb::handle, nb::handle, const nb::dict&, bool>())
      .def("is_valid", &NativeSchema::is_valid, nb::arg().none(), "Whether a Python value is valid.")
      .def("is_valid_json", &NativeSchema::is_valid_json, "Whether JSON text, as str or bytes, is valid.")
      .def("_errors", &NativeSchema::errors, nb::arg().none())
      .def("_errors_json", &NativeSchema::errors_json)
      .def("_fill", &NativeSchema::fill, nb::arg().none())
      .def("_fill_json", &NativeSchema::fill_json)
      .def("_check_arrow", &NativeSchema::check_arrow);
}
