// The rare cases of the View, which stay out of its loop.
#include "bindings/python/view.h"

#include <nanobind/nanobind.h>

#include "assay/json.h"

namespace nb = nanobind;

namespace assay::python {
namespace {

nb::handle decimal_type;

}  // namespace

void import_decimal() {
  decimal_type = nb::object(nb::module_::import_("decimal").attr("Decimal")).release();
}

void refuse(std::string_view what, PyObject* of_type) {
  const std::string type = of_type == nullptr ? "" : std::string(" of type ") + Py_TYPE(of_type)->tp_name;
  throw json::Malformed("the value holds " + std::string(what) + type + ", which JSON cannot");
}

std::string_view utf8_of(PyObject* text) {
  Py_ssize_t size = 0;
  const char* bytes = PyUnicode_AsUTF8AndSize(text, &size);
  if (bytes != nullptr) return {bytes, static_cast<std::size_t>(size)};
  if (PyErr_ExceptionMatches(PyExc_UnicodeEncodeError) == 0) throw nb::python_error();
  PyErr_Clear();
  refuse("a string with a lone surrogate");
}

std::string digits_of(PyObject* number) {
  auto* const decimal = reinterpret_cast<PyTypeObject*>(decimal_type.ptr());
  const bool is_int = PyLong_Check(number);
  if (!is_int && PyObject_TypeCheck(number, decimal) == 0) refuse("an object", number);

  // A collection could run a finaliser that changes the value.
  struct NoCollection {
    bool was_on = PyGC_Disable() != 0;
    ~NoCollection() {
      if (was_on) PyGC_Enable();
    }
  } const paused;
  // `str` refuses an int of over 4,300 digits, and a subclass may spell itself in any way. Decimal does
  // neither.
  const nb::object exact = is_int ? decimal_type(nb::handle(number)) : nb::borrow(number);
  const nb::object text = nb::steal(decimal->tp_str(exact.ptr()));
  if (!text.is_valid()) throw nb::python_error();
  return std::string(utf8_of(text.ptr()));
}

void MemberLists::grow(std::size_t size, std::size_t depth) {
  if (depth >= lists_.size()) {
    bytes_ += (depth + 1 - lists_.size()) * sizeof(std::vector<Member>);
    lists_.resize(depth + 1);
  }
  std::vector<Member>& list = lists_[depth];
  bytes_ += (size - list.size()) * sizeof(Member);
  list.resize(size);
}

void MemberLists::release() {
  lists_ = std::vector<std::vector<Member>>();
  bytes_ = 0;
}

}  // namespace assay::python
