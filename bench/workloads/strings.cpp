// Patterns on each regex backend, and the common formats.
#include <fmt/format.h>

#include "assay/regex.h"
#include "workloads/templates.h"

namespace assay::bench {
namespace {

void add_with_options(Workloads& workloads, std::string name, const Items& items, const Options& options) {
  workloads.push_back({std::move(name), check_modes, [=] {
                         Job job = array_job(items);
                         job.options = options;
                         return std::vector{job};
                       }});
}

void add_patterns(Workloads& workloads) {
  const Items values = {
      R"({"properties":{
            "name":{"pattern":"^[a-z][a-z0-9_-]*$"},
            "version":{"pattern":"^(0|[1-9]\\d*)\\.(0|[1-9]\\d*)\\.(0|[1-9]\\d*)(-[0-9A-Za-z.]+)?$"},
            "colour":{"pattern":"^#([0-9a-fA-F]{3}|[0-9a-fA-F]{6})$"},
            "file":{"pattern":"\\.(json|ya?ml|toml)$"}}})",
      {R"({"name":"%w-%w","version":"%n.%o.%o","colour":"#%x%m","file":"%w/%w.yaml"})",
       R"({"name":"%w","version":"0.%o.%o-rc.%n","colour":"#a%m","file":"%w/%w/%w.json"})"},
      R"({"version":"1.02.3"})"};
  const Items names = {R"({"additionalProperties":false,"patternProperties":{
                             "^x-":{"type":"string"},"^[A-Z]+_[0-9]+$":{"type":"integer"},
                             "^[a-z]+(\\.[a-z]+)+$":{"type":"boolean"}}})",
                       {R"({"x-%w":"%w","PORT_%n":%n,"%w.%w":%b})", R"({"%w.%w.%w":%b,"x-%w-%w":"%w"})"},
                       R"({"PORT_":1})"};
  for (const std::string& backend : regex_backend_names()) {
    Options options;
    options.regex = backend;
    add_with_options(workloads, fmt::format("regex/{}/pattern", backend), values, options);
    add_with_options(workloads, fmt::format("regex/{}/patternProperties", backend), names, options);
  }
}

void add_format(Workloads& workloads, std::string_view format, std::vector<std::string> valid,
                std::string invalid) {
  Options options;
  options.formats = Formats::assert;
  const std::string schema = fmt::format(R"({{"type":"string","format":"{}"}})", format);
  add_with_options(workloads, fmt::format("format/{}", format),
                   {schema, std::move(valid), std::move(invalid)}, options);
}

}  // namespace

void add_strings(Workloads& workloads) {
  add_patterns(workloads);
  add_format(workloads, "date-time", {R"("20%m-%m-%mT%m:%m:%mZ")", R"("19%m-%m-28T%m:45:%m.%n+%m:00")"},
             R"("2024-02-30T10:00:00Z")");
  add_format(workloads, "date", {R"("20%m-%m-%m")", R"("19%m-%m-28")"}, R"("2023-02-29")");
  add_format(
      workloads, "uri",
      {R"("https://%w.example.com/%w/%w?%w=%n")", R"("http://example.org:%n/%w#%w")", R"("urn:%w:%n")"},
      R"("no scheme")");
  add_format(workloads, "email", {R"("%w.%w@example.com")", R"("%w+%n@%w.example.org")"},
             R"("a..b@example.com")");
  add_format(workloads, "uuid", {R"("%x%x-%x-%x-%x-%x%x%x")"}, R"("1234-5678")");
  add_format(workloads, "ipv4", {R"("%o.%o.%o.%o")"}, R"("1.2.3.256")");
  add_format(workloads, "hostname", {R"("%w.example.com")", R"("%w-%n.%w.example.org")"},
             R"("-a.example.com")");
}

}  // namespace assay::bench
