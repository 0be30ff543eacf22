// Paths, and their URIs.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace assay::cli {

using Path = std::filesystem::path;

// Standard input does, and so does a link that leads nowhere.
bool path_exists(const std::string& path);
// False too if it cannot be looked at.
bool is_regular(const Path& path);

// Absolute, with no link, "." or ".." in the part that exists. Empty if links loop.
Path real_path(const Path& path);
// The same for a file that the user named, but if that is a link, its references start where the link is.
Path named_path(const std::string& path);
// Relative to the working directory, if it is inside it.
std::string short_path(const Path& absolute);

// By their spelling alone.
bool is_inside(const Path& path, const Path& folder);

// The nearest folder, from this real one up, that has one of the names.
std::optional<Path> find_above(Path folder, std::initializer_list<const char*> names);

// A `file:` URI for an absolute path, and a relative reference for a relative one.
std::string path_to_uri(std::string_view path);
// Undoes the percent-encoding of the path of a URI.
std::string uri_to_path(std::string_view uri_path);

inline bool is_url(std::string_view uri) { return uri.starts_with("https://") || uri.starts_with("http://"); }
inline bool is_file_uri(std::string_view uri) { return uri.starts_with("file:///"); }
Path file_uri_to_path(std::string_view uri);
// Users know their files by path, so a `file:` URI becomes one. It keeps its fragment.
std::string show_uri(std::string_view uri);
// The normal form of a file's URI.
std::string file_uri(const Path& absolute);
// Resolves a reference against a URI in normal form, and keeps its fragment.
std::string resolve_with_fragment(const std::string& base, std::string_view reference);

}  // namespace assay::cli
