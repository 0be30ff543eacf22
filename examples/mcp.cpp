// An MCP gateway checks the schemas of a server it does not trust, then the arguments of each call.
#include <assay/assay.h>

#include <iostream>
#include <map>
#include <string>

int main() {
  // Each tool's `inputSchema`, as `tools/list` gave it.
  const std::map<std::string, std::string> listed{
      {"forecast", R"({"type": "object", "required": ["city"],
                       "properties": {"city": {"type": "string"}, "days": {"type": "integer", "maximum": 14}}})"},
      {"search", R"({"type": "object", "properties": {"query": {"type": "string", "required": true}}})"},
  };

  // A tool with an unusable schema is left out; the others stay available.
  std::map<std::string, assay::Schema> tools;
  for (const auto& [name, input_schema] : listed) {
    const assay::CompileResult compiled = assay::try_compile(input_schema, assay::Options::mcp());
    if (compiled.schema) tools.emplace(name, *compiled.schema);
    for (const assay::Problem& problem : compiled.problems) {
      std::cout << name << " is unusable at " << problem.pointer << ": " << problem.message << '\n';
    }
  }

  // The arguments are checked within the very bytes that will be forwarded. A call may leave them out.
  const auto may_forward = [&](const std::string& request) {
    const assay::Report report =
        tools.at("forecast").explain(assay::Input(request).at("/params/arguments", "{}"));
    for (const assay::Error& error : report.errors) {
      std::cout << error.instanceLocation << ": " << error.message << '\n';
    }
    return report.outcome == assay::Outcome::valid;  // `undecided` and `malformed` are not verdicts
  };

  const bool all_right =
      may_forward(R"({"params": {"name": "forecast", "arguments": {"city": "Oslo", "days": 3}}})") &&
      !may_forward(R"({"params": {"name": "forecast", "arguments": {"city": "Oslo", "days": 30}}})") &&
      !may_forward(R"({"params": {"name": "forecast"}})") &&
      // The server may read either of the two.
      !may_forward(
          R"({"params": {"name": "forecast", "arguments": {"city": 1}, "arguments": {"city": "Oslo"}}})");
  return tools.size() == 1 && all_right ? 0 : 1;
}
