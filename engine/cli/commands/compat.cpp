// `assay compat`: whether a new schema still accepts all that an old one does.
#include "authoring/compat.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <stdexcept>
#include <utility>
#include <vector>

#include "assay/json.h"
#include "cli/command.h"
#include "cli/inputs/batches.h"
#include "cli/inputs/checker.h"
#include "cli/inputs/schema_files.h"
#include "cli/inputs/shared_files.h"
#include "cli/options.h"
#include "cli/outputs/console.h"
#include "cli/outputs/output.h"
#include "kit/display.h"
#include "support/budget.h"

namespace assay::cli {
namespace {

using authoring::Break;
using authoring::Compatibility;
using authoring::SchemaPlace;

std::string count_of(std::size_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

std::string compat_summary(const Compatibility& answer, bool allows_new_properties) {
  if (answer.verdict == Compatibility::Verdict::compatible) {
    return allows_new_properties
               ? "compatible: the new schema accepts all that the old one does, new properties aside"
               : "compatible: the new schema accepts all that the old one does";
  }
  if (answer.verdict == Compatibility::Verdict::unknown) {
    return fmt::format("unknown: found neither a proof nor a witness for {}{}",
                       count_of(answer.unsettled.size(), "place", "places"),
                       answer.limit.empty() ? "" : " within the limits" + limit_advice(answer.limit));
  }
  const auto new_ones =
      static_cast<std::size_t>(std::ranges::count(answer.breaks, true, &Break::is_new_property));
  std::string text = "breaking: ";
  if (new_ones < answer.breaks.size())
    text += count_of(answer.breaks.size() - new_ones, "cause", "causes") + (new_ones > 0 ? ", and " : "");
  if (new_ones > 0) text += count_of(new_ones, "new property", "new properties");
  if (answer.truncated) text += "; there may be more" + limit_advice("errors");
  return text;
}

std::string compat_text(const Compatibility& answer, const OpenSchema& schema, bool allows_new_properties) {
  const std::unique_ptr<Printer> printer = text_printer(Subject::documents, wants_colour(STDOUT_FILENO));
  std::string out;
  const auto print = [&](const SchemaPlace& place, Error error) {
    Finding finding{schema.locate(place.document, place.pointer), std::move(error)};
    printer->print({.file = schema.document().file, .status = Status::invalid, .findings = {finding}}, out);
  };
  bool has_heading = false;
  for (const Break& one : answer.breaks) {
    if (one.is_new_property && !std::exchange(has_heading, true)) {
      out += allows_new_properties ? "Newly declared properties that the samples use:\n"
                                   : "Newly declared properties, which used to take any value "
                                     "(--allow-new-properties accepts these):\n";
    }
    print(one.place, one.error);
    out += "  witness: ";
    append_printable(
        out, one.holds_secrets ? "a sample, which is not shown because it holds a secret" : one.witness);
    out += '\n';
  }
  for (const SchemaPlace& place : answer.unsettled) {
    Error doubt;
    doubt.message = "could not settle whether this rejects something that the old schema accepts";
    print(place, doubt);
  }
  return out.append(compat_summary(answer, allows_new_properties)).append("\n");
}

std::string compat_json(const Compatibility& answer, const OpenSchema& schema) {
  json::Writer out;
  const auto write_place = [&](const SchemaPlace& place) {
    const Location location = schema.locate(place.document, place.pointer);
    std::string file;
    append_json_string(file, location.file);
    out.name("file").literal(file).member("pointer", place.pointer);
    if (location.position.line > 0)
      out.name("line").number(location.position.line).name("column").number(location.position.column);
  };
  out.open('{').member("outcome", to_string(answer.verdict));
  const auto first = std::ranges::find(answer.breaks, false, &Break::holds_secrets);
  if (first != answer.breaks.end()) out.name("witness").literal(first->witness);
  if (answer.verdict == Compatibility::Verdict::breaking) {
    out.name("breaks").open('[');
    for (const Break& one : answer.breaks) {
      out.open('{').member("kind", one.is_new_property ? "new-property" : "narrowed");
      if (!one.holds_secrets) out.name("witness").literal(one.witness);
      write_place(one.place);
      out.name("error").literal(to_json(one.error)).close('}');
    }
    out.close(']').name("truncated").boolean(answer.truncated);
  } else if (answer.verdict == Compatibility::Verdict::unknown) {
    out.name("unsettled").open('[');
    for (const SchemaPlace& place : answer.unsettled) {
      out.open('{');
      write_place(place);
      out.close('}');
    }
    out.close(']');
    if (!answer.limit.empty()) out.member("limit", answer.limit);
  }
  return out.close('}').take() + '\n';
}

std::string describe_shared(const std::vector<std::string>& files) {
  return fmt::format("both schemas use the same {}{}, so a change there is not seen", files[0],
                     files.size() > 1 ? " and " + count_of(files.size() - 1, "more file", "more files") : "");
}

class Compat : public Command {
 public:
  explicit Compat(CommandLine& line) {
    line.argument("OLD", old_, "A JSON or YAML file, with #FRAGMENT for an entry point inside it");
    line.argument("NEW", new_, "Its next version");
    line.repeated("--samples", "PATH", samples_,
                  "Real documents to try first, in files or folders; repeatable");
    line.flag("--allow-new-properties", how_.allow_new_properties,
              "Accepts that NEW declares a property which OLD left open");
    line.flag("--allow-shared-files", allow_shared_files_,
              "Takes the files that both schemas reach to be unchanged");
    line.choice<Style>(
        "-o,--output", {{"text", Style::text}, {"json", Style::json}},
        [this](Style style) { output_.style = style; }, "The form of the result; text by default");
    line.flag("-q,--quiet", output_.quiet, "Prints no result; the exit status tells");
    line.flag("--hide-values", how_.hide_values, "Keeps the samples' values out of the result");
    line.flag("--allow-empty-schema", allow_empty_schema_, "Accepts a schema that can reject nothing");
    add_schema_options(line, options_);
    line.examples({"assay compat released/order.json order.json",
                   "assay compat v1.json v2.json --allow-new-properties --samples orders.jsonl"},
                  "Exit status:\n  0 compatible   1 breaking   2 wrong usage, or an unreadable sample\n  3 "
                  "unusable schema   4 unknown");
  }

  int run() override {
    if (std::ranges::count(samples_, standard_input) + (old_ == standard_input) + (new_ == standard_input) >
        1)
      throw std::invalid_argument("standard input can be read only once");
    SchemaFiles files(options_);
    return with_schema(files, old_, [&](const OpenSchema& old_file, const LoadedSchema& old_schema) {
      return with_schema(files, new_, [&](const OpenSchema& file, const LoadedSchema& new_schema) {
        if (!allow_shared_files_)
          check_shared_files(find_shared_files({old_file, old_schema.schema}, {file, new_schema.schema}));
        note_unchecked_formats(new_schema.schema.unchecked_formats(), options_, output_);
        return compare(old_schema, new_schema.schema, file);
      });
    });
  }

 private:
  using Use = std::function<int(const OpenSchema&, const LoadedSchema&)>;

  int with_schema(SchemaFiles& files, const std::string& argument, const Use& use) const {
    int status = 0;
    const Result result = files.use(argument, [&](const OpenSchema& file) {
      const LoadedSchema loaded = file.load();
      const std::string_view name = display_name(argument);
      status =
          allow_empty_schema_ || !loaded.schema.checks_nothing()
              ? use(file, loaded)
              : reject_schema(
                    output_,
                    refuse_empty_schema(name, loaded.schema, "both arguments must be schemas").result(name));
    });
    return result.status == Status::valid ? status : reject_schema(output_, result);
  }

  // With --ref, or a schema from standard input, one version can end up with a part of the other. No verdict
  // on such a mixture is worth giving.
  void check_shared_files(const SharedFiles& shared) const {
    if (!shared.borrowed.empty()) {
      throw std::invalid_argument(
          describe_shared(shared.borrowed) +
          "; let each version reach its own files, or give --allow-shared-files if there is no change");
    }
    if (!shared.common.empty() && !output_.quiet) complain(describe_shared(shared.common));
  }

  int compare(const LoadedSchema& old_schema, const Schema& new_schema, const OpenSchema& new_file) const {
    Compatibility answer;
    int samples_status = 0;
    try {
      authoring::CompatCheck check(old_schema.schema, new_schema, how_);
      samples_status = try_samples(check, old_schema, new_schema);
      answer = check.finish();
    } catch (const LimitReached& limit) {
      answer.unsettled = {{new_file.options().name, ""}};
      answer.limit = limit.limit;
    }
    if (!output_.quiet)
      write_output(output_.style == Style::json ? compat_json(answer, new_file)
                                                : compat_text(answer, new_file, how_.allow_new_properties));
    constexpr std::array statuses = {0, 1, 4};
    return std::max(samples_status, statuses[static_cast<std::size_t>(answer.verdict)]);
  }

  // Gives the exit status for the samples that could not be tried.
  int try_samples(authoring::CompatCheck& check, const LoadedSchema& old_schema,
                  const Schema& new_schema) const {
    const FileFilter filter{
        [](const std::string& path) { return format_of(path).has_value(); },
        "found no document: no file in this folder has the extension of JSON, YAML or TOML"};
    std::vector<ListedFile> files;
    for (const std::string& path : samples_)
      std::ranges::move(list_files(path, filter), std::back_inserter(files));
    int status = 0;
    std::size_t rejected = 0;
    const auto refuse = [&](const Result& refused) {
      print_to_error(without_source(refused));
      status = std::max(status, exit_status(refused.status));
    };
    const auto visit = [&](const Document& document) {
      const Outcome outcome = check.try_sample(document.json);
      if (outcome == Outcome::invalid) ++rejected;
      if (outcome == Outcome::valid || outcome == Outcome::invalid) return;
      Report why;
      if (old_schema.schema.check(document.json, why) == Outcome::valid) new_schema.check(document.json, why);
      refuse(document.describe(std::move(why)));
    };
    const InputOptions input{.format = {}, .allows_comments = old_schema.allows_comments};
    Batches batches(std::move(files), input, options_.library.limits);
    for (Batch batch; batches.next(batch);) read_batch(batch, input, options_, {visit, refuse});
    if (rejected > 0 && !output_.quiet)
      complain("the old schema rejects " + count_of(rejected, "sample", "samples") + " itself");
    return status;
  }

  std::string old_, new_;
  std::vector<std::string> samples_;
  bool allow_empty_schema_ = false;
  bool allow_shared_files_ = false;
  authoring::CompatOptions how_;
  OutputOptions output_;
  SchemaOptions options_;
};

}  // namespace

extern const CommandEntry compat_command{
    "compat", "Tells whether a new schema accepts all that an old one does", make_command<Compat>};

}  // namespace assay::cli
