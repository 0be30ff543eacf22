// Syntax of other regex dialects that ECMA-262's grammar would read as some other pattern. To it,
// [[:alpha:]] is one of "[:alph" and then a "]", and a{,8} is five literal characters. Whoever wrote those
// meant something else, so the parser refuses them.
//
// Each function returns what to tell the author, or an empty string if the text is what it seems.
#pragma once

#include <string>
#include <string_view>

namespace assay::regex::foreign {

// For a "{" that starts no count of ECMA-262's. `rest` begins after the brace.
std::string brace(std::string_view rest, bool follows_word_boundary);

// For an escape outside a class. `rest` begins after the backslash.
std::string_view anchor(std::string_view before, std::string_view rest);

// For a class that ECMA-262 accepts, but that nobody would write to mean what it says. `contents` is what
// stands between its brackets, and `rest` follows it.
std::string whole_class(std::string_view contents, std::string_view rest);

// For a class that other dialects would not end where ECMA-262 does, if a "]" is left over after it.
std::string_view unfinished_class(std::string_view contents);

// For a backslash and a letter that ECMA-262 does not have. It begins with "; ".
std::string_view escaped_letter(char32_t letter);

}  // namespace assay::regex::foreign
