#include "assay/c_api.h"

#include <array>

#include "assay/assay.h"
#include "bindings/as_json.h"

struct assay_schema {
  assay::Schema schema;
};

struct assay_report {
  using Fields = std::array<std::string, ASSAY_JSON + 1>;  // in the order of assay_field

  assay_outcome outcome = ASSAY_UNDECIDED;
  std::string message = {};
  std::vector<Fields> errors = {};
  std::string filled = {};
  std::string patch = {};
};

namespace {

static_assert(ASSAY_VALID == int(assay::Outcome::valid) && ASSAY_INVALID == int(assay::Outcome::invalid) &&
              ASSAY_MALFORMED == int(assay::Outcome::malformed) &&
              ASSAY_UNDECIDED == int(assay::Outcome::undecided));

std::string_view or_empty(const char* text) { return text == nullptr ? "" : text; }
const char* or_null(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

assay_report report_of(const assay::Report& report) {
  assay_report made{static_cast<assay_outcome>(report.outcome), report.message};
  for (const assay::Error& error : report.errors) {
    made.errors.push_back({error.message, error.instanceLocation, error.keyword, assay::to_json(error)});
  }
  return made;
}

assay_report report_of(const assay::UnusableSchema& unusable) {
  assay_report made{ASSAY_INVALID, unusable.what()};
  for (const assay::Problem& problem : unusable.problems()) {
    made.errors.push_back(
        {problem.message, problem.pointer, problem.keyword, assay::bindings::to_json(problem)});
  }
  return made;
}

// Null if making it fails, which only a lack of memory can cause.
template <class Make>
assay_report* new_report(Make make) noexcept {
  try {
    return new assay_report(make());
  } catch (...) {
    return nullptr;
  }
}

assay::Schema compile_with(const assay::Input& schema, const char* options) {
  try {
    return assay::compile(schema,
                          options == nullptr ? assay::Options() : assay::bindings::read_options(options));
  } catch (const std::invalid_argument& wrong_option) {
    throw assay::UnusableSchema({{.message = wrong_option.what()}});
  }
}

}  // namespace

const char* assay_version() { return assay::version().data(); }

assay_schema* assay_compile(const char* schema, size_t size, const char* options, assay_report** problems) {
  if (problems != nullptr) *problems = nullptr;
  try {
    return new assay_schema{compile_with({schema, size}, options)};
  } catch (const assay::UnusableSchema& unusable) {
    if (problems != nullptr) *problems = new_report([&] { return report_of(unusable); });
    return nullptr;
  } catch (...) {
    return nullptr;
  }
}

void assay_schema_free(assay_schema* schema) { delete schema; }

assay_outcome assay_check(const assay_schema* schema, const char* document, size_t size) {
  try {
    return static_cast<assay_outcome>(schema->schema.check({document, size}));
  } catch (...) {
    return ASSAY_UNDECIDED;
  }
}

assay_report* assay_explain(const assay_schema* schema, const char* document, size_t size) {
  return assay_explain_at(schema, document, size, nullptr, nullptr);
}

assay_report* assay_explain_at(const assay_schema* schema, const char* document, size_t size,
                               const char* pointer, const char* if_absent) {
  const assay::Input part = assay::Input(document, size).at(or_empty(pointer), or_empty(if_absent));
  return new_report([&] { return report_of(schema->schema.explain(part)); });
}

assay_report* assay_fill(const assay_schema* schema, const char* document, size_t size) {
  return new_report([&] {
    assay::Filled filled = schema->schema.fill({document, size});
    assay_report made = report_of(filled.report);
    made.filled = std::move(filled.text);
    made.patch = std::move(filled.patch);
    return made;
  });
}

assay_outcome assay_report_outcome(const assay_report* report) {
  return report == nullptr ? ASSAY_UNDECIDED : report->outcome;
}

const char* assay_report_message(const assay_report* report) {
  return report == nullptr ? "there is not enough memory" : report->message.c_str();
}

size_t assay_report_error_count(const assay_report* report) {
  return report == nullptr ? 0 : report->errors.size();
}

const char* assay_report_error(const assay_report* report, size_t index, assay_field field, size_t* size) {
  const bool exists = index < assay_report_error_count(report) && static_cast<unsigned>(field) <= ASSAY_JSON;
  const std::string* text = exists ? &report->errors[index][field] : nullptr;
  if (size != nullptr) *size = exists ? text->size() : 0;
  return exists ? text->c_str() : nullptr;
}

const char* assay_report_filled(const assay_report* report) {
  return report == nullptr ? nullptr : or_null(report->filled);
}

const char* assay_report_patch(const assay_report* report) {
  return report == nullptr ? nullptr : or_null(report->patch);
}

void assay_report_free(assay_report* report) { delete report; }
