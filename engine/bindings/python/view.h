// The View of Python's objects: dict, list, tuple, str, int, float, bool, None, Decimal, and their
// subclasses.
//
// It runs on the caller's thread with the GIL held, and calls no Python code, so nothing changes beneath it.
#pragma once

#include <Python.h>

#include <array>
#include <bit>
#include <string>

#include "assay/view.h"

namespace assay {

namespace python {

// These three throw json::Malformed.
[[noreturn]] void refuse(std::string_view what, PyObject* of_type = nullptr);
std::string_view utf8_of(PyObject* text);
// The exact digits of an int or a Decimal. Any other object is refused.
std::string digits_of(PyObject* number);

// Must be called once before the View is used.
void import_decimal();

}  // namespace python

template <>
struct View<PyObject> {
  using Reader = ViewReader<PyObject>;
  using Items = PyObject* const*;
  struct Members {
    PyObject* dict;
    Py_ssize_t position;
    PyObject* key;
    PyObject* value;
    // Python fills in variables of their own, so that the iterator can stay in registers.
    void operator++() {
      Py_ssize_t next = position;
      PyObject* next_key = nullptr;
      PyObject* next_value = nullptr;
      PyDict_Next(dict, &next, &next_key, &next_value);
      *this = {dict, next, next_key, next_value};
    }
  };

  static const PyObject& item(Items at) { return **at; }
  static const PyObject& value(const Members& at) { return *at.value; }
  static std::string_view name(const Members& at) {
    if (!PyUnicode_Check(at.key)) python::refuse("a key", at.key);
    return text_of(at.key);
  }

  static void visit(const PyObject& node, Reader& to) {
    PyObject* const object = const_cast<PyObject*>(&node);
    if (PyUnicode_Check(object)) {
      to.string(text_of(object));
    } else if (PyDict_Check(object)) {
      refuse_cycle(object, to.depth());
      Members first{object, 0, nullptr, nullptr};
      ++first;
      to.object(first, PyDict_GET_SIZE(object));
    } else if (PyList_Check(object) || PyTuple_Check(object)) {
      refuse_cycle(object, to.depth());
      to.array(PySequence_Fast_ITEMS(object), Py_SIZE(object));
    } else if (PyBool_Check(object)) {
      to.boolean(object == Py_True);
    } else if (PyLong_Check(object)) {
      int overflow = 0;
      const std::int64_t small = PyLong_AsLongLongAndOverflow(object, &overflow);
      overflow == 0 ? to.number(small) : to.literal(python::digits_of(object));
    } else if (object == Py_None) {
      to.null();
    } else if (PyFloat_Check(object)) {
      to.number(PyFloat_AS_DOUBLE(object));
    } else {
      to.literal(python::digits_of(object));
    }
  }

  static std::string_view text_of(PyObject* text) {
    if (!PyUnicode_IS_COMPACT_ASCII(text)) return python::utf8_of(text);
    return {static_cast<const char*>(PyUnicode_DATA(text)),
            static_cast<std::size_t>(PyUnicode_GET_LENGTH(text))};
  }

 private:
  // Brent's method: a container is compared with just one of its ancestors, the nearest whose depth is a
  // power of two. A path that goes round a cycle soon meets that ancestor again.
  static void refuse_cycle(PyObject* container, std::size_t depth) {
    static std::array<PyObject*, 65> ancestors;  // the GIL guards it
    PyObject*& ancestor = ancestors[std::bit_width(depth)];
    if ((depth & (depth - 1)) == 0) {
      ancestor = container;
    } else if (ancestor == container) {
      python::refuse("a container that holds itself");
    }
  }
};

}  // namespace assay
