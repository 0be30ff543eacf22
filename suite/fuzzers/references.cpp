// A base, a reference and a member name: what is named by them is found again, and reported under a URI.
#include <optional>

#include "assay/assay.h"
#include "fuzzers/fuzzer.h"

namespace assay::fuzzers {
namespace {

std::optional<Schema> try_compile(const std::string& schema, const Options& options = {}) {
  try {
    return compile(schema, options);
  } catch (const UnusableSchema&) {
    return std::nullopt;
  }
}

// Every reference below should lead to {"const":1}.
void require_target(const std::optional<Schema>& schema, std::string_view promise, std::string_view text) {
  require(schema.has_value(), promise, text);
  Validator validator(*schema);
  const Report report = validator.explain("2");
  require(validator.check("1") == Outcome::valid && report.errors.size() == 1, promise, text);
  const std::string& location = report.errors[0].absoluteKeywordLocation;
  require(has_format("uri-reference", location.substr(location.find('#'))),
          "a fragment is encoded:", location);
}

void check_pointer(std::string_view name) {
  std::string token;
  append_pointer_token(token, name);
  std::string encoded;
  for (const unsigned char byte : token) encoded += fmt::format("%{:02x}", byte);
  const std::string text =
      fmt::format(R"({{"$ref":"#/$defs{}","$defs":{{{}:{{"const":1}}}}}})", encoded, quote(name));
  require_target(try_compile(text), "a pointer finds its member:", text);
}

void check_embedded(std::string_view base, std::string_view id) {
  const std::string resources =
      fmt::format(R"("$id":{},"$defs":{{"a":{{"$id":{},"const":1}}}})", quote(base), quote(id));
  if (id.starts_with('#') || !try_compile("{" + resources + "}")) return;
  const std::string text = fmt::format(R"({{{},"$ref":{}}})", resources, quote(id));
  require_target(try_compile(text), "an identifier finds its resource:", text);
}

void check_bundle(std::string_view base, std::string_view reference) {
  Options options;
  options.name = base;
  bool asked = false;
  options.resolver = [&](const Reference& wanted) {
    asked = true;
    return ResolvedDocument{wanted.uri, R"({"const":1})"};
  };
  const std::string text = fmt::format(R"({{"$ref":{}}})", quote(reference));
  const std::optional<Schema> schema = try_compile(text, options);
  if (!schema || !asked || Validator(*schema).check("2") != Outcome::invalid) return;
  const std::string bundled = bundle(text, options);
  require_target(try_compile(bundled), "a bundle needs no resolver:", bundled);
}

// The URI that the resolver is asked for; nothing if the reference stays within the document.
std::optional<std::string> resolve(std::string_view base, std::string_view reference) {
  std::optional<std::string> resolved;
  Options options;
  options.name = base;
  options.resolver = [&](const Reference& wanted) {
    resolved = wanted.uri;
    return std::nullopt;
  };
  try_compile(fmt::format(R"({{"$ref":{}}})", quote(reference)), options);
  return resolved;
}

void check_resolving(std::string_view base, std::string_view reference) {
  if (!has_format("uri", base) || !has_format("uri-reference", reference)) return;
  const std::optional<std::string> resolved = resolve(base, reference);
  if (!resolved) return;
  require(has_format("uri", *resolved), "URIs resolve to a URI:", *resolved);
  require(resolve(base, *resolved) == resolved, "a resolved URI is normal:", *resolved);
}

}  // namespace

void fuzz(std::string_view input) {
  const Parts parts(input);
  if (!is_utf8(parts[0]) || !is_utf8(parts[1]) || !is_utf8(parts[2])) return;
  check_resolving(parts[0], parts[1]);
  check_pointer(parts[2]);
  check_embedded(parts[0], parts[1]);
  check_bundle(parts[0], parts[1]);
}

}  // namespace assay::fuzzers
