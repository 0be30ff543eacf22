// A format and a keyword of your own.
#include <assay/assay.h>

#include <iostream>
#include <stdexcept>
#include <string_view>

namespace {

bool is_hex_colour(std::string_view text) {
  return text.size() == 7 && text[0] == '#' &&
         text.find_first_not_of("0123456789abcdefABCDEF", 1) == std::string_view::npos;
}

// "maxBytes": a string's length in UTF-8. This runs once for each use of the keyword in a schema.
assay::KeywordCheck compile_max_bytes(assay::Value limit) {
  if (limit.type() != assay::Type::number) throw std::invalid_argument("must be a number");
  // Like the standard keywords, it passes the types that it does not speak of.
  return [most = limit.number()](assay::Value instance) {
    return instance.type() != assay::Type::string || static_cast<double>(instance.string().size()) <= most;
  };
}

}  // namespace

int main() {
  assay::Options options;
  options.formats = assay::Formats::assert;
  options.custom_formats["hex-colour"] = is_hex_colour;
  options.custom_keywords["maxBytes"] = compile_max_bytes;

  assay::Validator validator{assay::compile(
      R"({"properties": {"colour": {"format": "hex-colour"}, "name": {"maxBytes": 4}}})", options)};
  const assay::Outcome good = validator.check(R"({"colour": "#00ff7f", "name": "mint"})");
  const assay::Report bad = validator.explain(R"({"colour": "green", "name": "grün"})");
  for (const assay::Error& error : bad.errors) {
    std::cout << error.instanceLocation << ": " << error.message << '\n';
  }

  bool refused = false;
  try {
    assay::compile(R"({"maxBytes": "four"})", options);
  } catch (const assay::UnusableSchema& unusable) {
    std::cout << unusable.what() << '\n';
    refused = true;
  }
  return good == assay::Outcome::valid && bad.errors.size() == 2 && refused ? 0 : 1;
}
