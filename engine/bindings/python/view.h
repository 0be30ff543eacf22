// The View of Python's objects: dict, list, tuple, str, int, float, bool, None, Decimal, and their
// subclasses.
//
// It runs on the caller's thread with the GIL held, and calls no Python code, so nothing changes beneath it.
// The GIL also guards its static variables.
#pragma once

#include <Python.h>

#include <array>
#include <bit>
#include <string>
#include <vector>

#include "assay/view.h"

namespace assay {

namespace python {

// These three throw json::Malformed.
[[noreturn]] void refuse(std::string_view what, PyObject* of_type = nullptr);
[[gnu::cold]] std::string_view utf8_of(PyObject* text);
// The exact digits of an int or a Decimal. Any other object is refused.
[[gnu::cold]] std::string digits_of(PyObject* number);

// Must be called once before the View is used.
void import_decimal();

struct Member {
  PyObject* key;
  PyObject* value;
};

// Room for the members of the dicts that are being read, one list for each depth.
class MemberLists {
 public:
  // Make one wherever the View is used, so that a huge value leaves no memory behind.
  struct Lease {
    ~Lease() {
      if (bytes_ > most_kept_bytes) release();
    }
  };

  static Member* room_for(std::size_t size, std::size_t depth) {
    if (depth >= lists_.size() || size > lists_[depth].size()) grow(size, depth);
    return lists_[depth].data();
  }

 private:
  static constexpr std::size_t most_kept_bytes = 1 << 20;

  [[gnu::cold]] static void grow(std::size_t size, std::size_t depth);
  [[gnu::cold]] static void release();

  static inline std::vector<std::vector<Member>> lists_;
  static inline std::size_t bytes_ = 0;
};

}  // namespace python

template <>
struct View<PyObject> {
  using Reader = ViewReader<PyObject>;
  using Items = PyObject* const*;
  using Members = const python::Member*;

  static const PyObject& item(Items at) { return **at; }
  static const PyObject& value(Members at) { return *at->value; }
  static std::string_view name(Members at) {
    if (!PyUnicode_CheckExact(at->key)) [[unlikely]] {
      if (!PyUnicode_Check(at->key)) python::refuse("a key", at->key);
    }
    return text_of(at->key);
  }

  // The two tests that need not read the object's type come first.
  static void visit(const PyObject& node, Reader& to) {
    PyObject* const object = const_cast<PyObject*>(&node);
    if (PyUnicode_CheckExact(object)) {
      to.string(text_of(object));
    } else if (PyBool_Check(object)) {
      to.boolean(object == Py_True);
    } else if (PyDict_Check(object)) {
      refuse_cycle(object, to.depth());
      to.object(members_of(object, to.depth()), PyDict_GET_SIZE(object));
    } else if (PyList_Check(object) || PyTuple_Check(object)) {
      refuse_cycle(object, to.depth());
      to.array(PySequence_Fast_ITEMS(object), Py_SIZE(object));
    } else if (PyLong_Check(object)) {
      int overflow = 0;
      const std::int64_t small = PyLong_AsLongLongAndOverflow(object, &overflow);
      overflow == 0 ? to.number(small) : to.literal(python::digits_of(object));
    } else if (object == Py_None) {
      to.null();
    } else if (PyUnicode_Check(object)) {
      to.string(python::utf8_of(object));
    } else if (PyFloat_Check(object)) {
      to.number(PyFloat_AS_DOUBLE(object));
    } else {
      to.literal(python::digits_of(object));
    }
  }

  static std::string_view text_of(PyObject* text) {
    // Asking for the data first spares a jump for each string.
    const std::string_view ascii(static_cast<const char*>(PyUnicode_DATA(text)),
                                 static_cast<std::size_t>(PyUnicode_GET_LENGTH(text)));
    if (!PyUnicode_IS_ASCII(text)) [[unlikely]] {
      return python::utf8_of(text);
    }
    return ascii;
  }

 private:
  // Keys and values lie all over the heap. Listing them first lets the processor fetch them side by side.
  static Members members_of(PyObject* dict, std::size_t depth) {
    const auto size = static_cast<std::size_t>(PyDict_GET_SIZE(dict));
    python::Member* const members = python::MemberLists::room_for(size, depth);
    Py_ssize_t position = 0;
    for (python::Member* member = members; member != members + size; ++member) {
      PyDict_Next(dict, &position, &member->key, &member->value);
      prefetch(member->key);
      prefetch(member->value);
    }
    return members;
  }

  // A short string with its header often spans two cache lines.
  static void prefetch(const PyObject* object) {
    __builtin_prefetch(object);
    __builtin_prefetch(reinterpret_cast<const char*>(object) + 56);
  }

  // Brent's method: a container is compared with just one of its ancestors, the nearest whose depth is a
  // power of two. A path that goes round a cycle soon meets that ancestor again. It also goes ever deeper, so
  // the first levels, where most values end, need no look.
  static void refuse_cycle(PyObject* container, std::size_t depth) {
    if (depth < 8) [[likely]] {
      return;
    }
    static std::array<PyObject*, 65> ancestors;
    PyObject*& ancestor = ancestors[std::bit_width(depth)];
    if ((depth & (depth - 1)) == 0) {
      ancestor = container;
    } else if (ancestor == container) {
      python::refuse("a container that holds itself");
    }
  }
};

}  // namespace assay
