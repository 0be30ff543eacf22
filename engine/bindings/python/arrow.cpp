#include "bindings/python/arrow.h"

#include <simdjson.h>

#include <array>
#include <cstring>
#include <stdexcept>

#include "assay/json.h"

namespace nb = nanobind;

namespace assay::python {
namespace {

// The three layouts of Arrow's C interface, which never change. Whoever holds one calls its `release` once.
struct ArrowType {
  const char *format, *name, *metadata;
  std::int64_t flags, child_count;
  ArrowType **children, *dictionary;
  void (*release)(ArrowType*);
  void* owner;
};

struct ArrowArray {
  std::int64_t length, null_count, offset, buffer_count, child_count;
  const void** buffers;
  ArrowArray **children, *dictionary;
  void (*release)(ArrowArray*);
  void* owner;
};

struct ArrowStream {
  int (*get_type)(ArrowStream*, ArrowType*);
  int (*get_next)(ArrowStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowStream*);
  void (*release)(ArrowStream*);
  void* owner;
};

template <class Layout>
struct Held : Layout {
  explicit Held(Layout layout = {}) : Layout(layout) {}
  Held(const Held&) = delete;
  ~Held() {
    if (this->release != nullptr) this->release(this);
  }
};

template <class Layout>
nb::capsule capsule_of(Layout layout, const char* name) {
  return {new Held<Layout>(layout), name,
          [](void* held) noexcept { delete static_cast<Held<Layout>*>(held); }};
}

template <class Layout>
Layout& contents_of(nb::handle capsule, const char* name) {
  auto* layout = static_cast<Layout*>(PyCapsule_GetPointer(capsule.ptr(), name));
  if (layout == nullptr) throw nb::python_error();
  if (layout->release == nullptr) throw nb::value_error("the Arrow column has been consumed already");
  return *layout;
}

// A row with the readable bytes from its start. Most rows have others after them, and are then parsed in
// place.
using RowText = simdjson::padded_string_view;

// The layout of `string` and `binary`: each row ends where the next begins.
template <class Offset>
RowText row_by_offsets(const ArrowArray& array, std::int64_t row) {
  const auto* offsets = static_cast<const Offset*>(array.buffers[1]);
  return RowText(static_cast<const char*>(array.buffers[2]) + offsets[row], offsets[row + 1] - offsets[row],
                 offsets[array.offset + array.length] - offsets[row]);
}

// The layout of `string_view`: 16 bytes for each row, which hold its size and either its text or its place.
RowText row_by_views(const ArrowArray& array, std::int64_t row) {
  struct RowView {
    std::int32_t size;
    std::array<char, 4> start;
    std::int32_t buffer, offset;
  };
  constexpr std::int32_t longest_inline = 12;
  const RowView& view = static_cast<const RowView*>(array.buffers[1])[row];
  if (view.size <= longest_inline) return RowText(view.start.data(), view.size, view.size);
  const auto* buffer_sizes = static_cast<const std::int64_t*>(array.buffers[array.buffer_count - 1]);
  return RowText(static_cast<const char*>(array.buffers[2 + view.buffer]) + view.offset, view.size,
                 buffer_sizes[view.buffer] - view.offset);
}

// A column whose rows are all null may have the type `null`, and no buffers.
RowText row_of_nulls(const ArrowArray&, std::int64_t) { return {}; }

using RowReader = RowText (*)(const ArrowArray&, std::int64_t row);

RowReader reader_for(const ArrowType& type) {
  const std::string_view format = type.format;
  if (format == "u" || format == "z") return row_by_offsets<std::int32_t>;
  if (format == "U" || format == "Z") return row_by_offsets<std::int64_t>;
  if (format == "vu" || format == "vz") return row_by_views;
  if (format == "n") return row_of_nulls;
  throw nb::type_error("check_arrow takes one column of strings or binaries; pick or cast the column first");
}

bool is_null(const ArrowArray& array, std::int64_t row) {
  if (array.buffer_count == 0) return true;
  const auto* present = static_cast<const std::uint8_t*>(array.buffers[0]);
  return present != nullptr && (present[row / 8] >> (row % 8) & 1) == 0;
}

// A JSON array, in which every element has a `message`.
std::string errors_text(const Report& report) {
  json::Writer out;
  out.open('[');
  for (const Error& error : report.errors) out.literal(to_json(error));
  if (report.errors.empty()) out.open('{').member("message", report.message).close('}');
  return out.close(']').take();
}

class ColumnChecker {
 public:
  ColumnChecker(const Schema& schema, bool with_errors, const ExplainOptions& options)
      : schema_(schema), with_errors_(with_errors), options_(options) {}

  void check(const ArrowArray& array, RowReader read_row) {
    const nb::gil_scoped_release others_may_run;
    for (std::int64_t row = array.offset; row < array.offset + array.length; ++row) {
      if (is_null(array, row)) {
        Report report;
        report.outcome = Outcome::malformed;
        report.message = "the row is null, and so holds no JSON text";
        add(report);
      } else if (with_errors_) {
        add(schema_.explain(read_row(array, row), options_));
      } else {
        result.outcomes.add(to_string(schema_.check(read_row(array, row))));
      }
    }
  }

  void check(ArrowStream& stream) {
    const auto expect_success = [&](int status) {
      if (status == 0) return;
      const char* cause = stream.get_last_error(&stream);
      throw std::runtime_error(std::string("the Arrow stream failed: ") +
                               (cause ? cause : std::strerror(status)));
    };
    Held<ArrowType> type;
    expect_success(stream.get_type(&stream, &type));
    for (const RowReader read_row = reader_for(type);;) {
      Held<ArrowArray> chunk;
      expect_success(stream.get_next(&stream, &chunk));
      if (chunk.release == nullptr) return;
      check(chunk, read_row);
    }
  }

  CheckedColumn result;

 private:
  void add(const Report& report) {
    result.outcomes.add(to_string(report.outcome));
    if (!with_errors_) return;
    report.outcome == Outcome::valid ? result.errors.add_null() : result.errors.add(errors_text(report));
  }

  const Schema& schema_;
  bool with_errors_;
  const ExplainOptions& options_;
};

}  // namespace

void Column::add_row(std::string_view text, bool present) {
  Buffers& buffers = *buffers_;
  if (buffers.bytes.size() + text.size() > INT32_MAX) {
    throw std::length_error("the result is over the 2 GiB of an Arrow column; pass fewer rows at a time");
  }
  if (size() % 8 == 0) buffers.present.push_back(0);
  buffers.present.back() |= (present ? 1 : 0) << (size() % 8);
  buffers.nulls += present ? 0 : 1;
  buffers.bytes += text;
  buffers.offsets.push_back(static_cast<std::int32_t>(buffers.bytes.size()));
}

nb::tuple Column::to_capsules() const {
  constexpr std::int64_t nullable = 2;
  ArrowType type{};
  type.format = "u";
  type.name = "";
  type.flags = nullable;
  type.release = [](ArrowType* released) { released->release = nullptr; };

  struct Owner {
    std::shared_ptr<const Buffers> buffers;
    std::array<const void*, 3> addresses;
  };
  auto* owner =
      new Owner{buffers_, {buffers_->present.data(), buffers_->offsets.data(), buffers_->bytes.data()}};
  ArrowArray array{};
  array.length = static_cast<std::int64_t>(size());
  array.null_count = buffers_->nulls;
  array.buffer_count = 3;
  array.buffers = owner->addresses.data();
  array.owner = owner;
  array.release = [](ArrowArray* released) {
    delete static_cast<Owner*>(released->owner);
    released->release = nullptr;
  };
  return nb::make_tuple(capsule_of(type, "arrow_schema"), capsule_of(array, "arrow_array"));
}

CheckedColumn check_column(const Schema& schema, nb::handle texts, bool with_errors,
                           const ExplainOptions& options) {
  ColumnChecker checker(schema, with_errors, options);
  if (nb::hasattr(texts, "__arrow_c_array__")) {
    const nb::object pair = texts.attr("__arrow_c_array__")();
    checker.check(contents_of<ArrowArray>(pair[1], "arrow_array"),
                  reader_for(contents_of<ArrowType>(pair[0], "arrow_schema")));
  } else if (nb::hasattr(texts, "__arrow_c_stream__")) {
    const nb::object capsule = texts.attr("__arrow_c_stream__")();
    checker.check(contents_of<ArrowStream>(capsule, "arrow_array_stream"));
  } else {
    throw nb::type_error("check_arrow takes a column that has __arrow_c_array__ or __arrow_c_stream__");
  }
  return checker.result;
}

}  // namespace assay::python
