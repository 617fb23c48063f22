#include "io/config/yaml_typography.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "io/formats/characters.hpp"
#include "io/formats/strings.hpp"

namespace undula {
namespace {

bool is_one_of(char c, std::string_view characters) { return characters.find(c) != std::string_view::npos; }

/// Knows just enough of YAML to tell where each value starts and ends.
class Rewriter {
 public:
  Rewriter(std::string_view text, int tab_width) : text_(text), tab_width_(tab_width) {}

  PlainYaml run() && {
    while (at_ < text_.size() && !result_.too_deep) next_token();
    return std::move(result_);
  }

 private:
  /// The text ends as a line does.
  char peek(std::size_t at) const { return at < text_.size() ? text_[at] : '\n'; }
  LookAlike look_alike(std::size_t at) const {
    return look_alike_at(text_.substr(std::min(at, text_.size())));
  }
  bool is_plain_gap(std::size_t at) const { return is_one_of(peek(at), " \t\n"); }
  bool is_gap(std::size_t at) const { return is_plain_gap(at) || look_alike(at).is_blank(); }
  std::size_t end_of_line() const { return std::min(text_.find('\n', at_), text_.size()); }

  std::size_t after_blanks(std::size_t at) const {
    while (peek(at) != '\n' && is_gap(at)) at += std::max<std::size_t>(look_alike(at).bytes, 1);
    return at;
  }

  int column() const { return static_cast<int>(result_.text.size() - line_start_); }
  Location here() const { return {0, line_, column() + 1}; }

  void copy_to(std::size_t end) {
    for (; at_ < std::min(end, text_.size()); ++at_) {
      result_.text += text_[at_];
      if (text_[at_] != '\n') continue;
      ++line_;
      line_start_ = result_.text.size();
    }
  }

  void replace(std::size_t bytes, std::string_view with) {
    result_.text += with;
    at_ += bytes;
  }

  void next_token() {
    const char c = peek(at_);
    const LookAlike odd = look_alike(at_);
    if (c == '\n') {
      indenting_ = true;
      after_key_ = false;
      return copy_to(at_ + 1);
    }
    if (is_gap(at_)) return blanks();
    if (column() == 0 && text_.substr(at_).starts_with("```"))
      return replace(end_of_line() - at_, "");  // Markdown's fence
    if (c == '#') return copy_to(end_of_line());
    if (const std::size_t dash = odd.plain == "-" ? odd.bytes
                                 : c == '-'       ? 1
                                                  : 0;
        dash > 0 && indenting_ && depth_ == 0 && is_gap(at_ + dash))
      return replace(dash, "-");
    indenting_ = false;
    if (is_one_of(c, "[]{},") || (c == ':' && (depth_ > 0 || is_gap(at_ + 1)))) return punctuation(c);
    if (is_one_of(c, "&*!")) return anchor_or_tag();
    if (is_one_of(c, "\"'")) return quoted(c);
    if (!odd.is_quote() || !curly_quoted(odd)) unquoted();
  }

  void blanks() {
    const std::size_t end = after_blanks(at_);
    const bool indents = indenting_ && depth_ == 0 && !is_one_of(peek(end), "#\n");
    while (at_ < end) {
      const LookAlike odd = look_alike(at_);
      if (peek(at_) == '\t' && indents) {
        if (!result_.first_tab) result_.first_tab = here();
        replace(1, std::string(tab_width_ - column() % tab_width_, ' '));
      } else {
        replace(std::max<std::size_t>(odd.bytes, 1), odd.bytes > 0 ? odd.plain : " ");
      }
    }
  }

  void punctuation(char c) {
    if (is_one_of(c, "[{") && ++depth_ > kDeepestNesting + 1) result_.too_deep = here();
    if (is_one_of(c, "]}") && depth_ > 0) --depth_;
    after_key_ = after_key_ || c == ':';
    copy_to(at_ + 1);
  }

  void anchor_or_tag() {
    std::size_t end = at_ + 1;
    while (!is_gap(end) && !is_one_of(peek(end), "[]{},")) ++end;
    copy_to(end);
  }

  void quoted(char quote) {
    std::size_t end = at_ + 1;
    while (end < text_.size() && text_[end] != quote) end += quote == '"' && text_[end] == '\\' ? 2 : 1;
    copy_to(end + 1);
  }

  /// Returns false if no quote of the same kind ends the value on this line.
  bool curly_quoted(const LookAlike& opening) {
    std::size_t& searched = searched_for_quote_[opening.plain == "'" ? 0 : 1];
    const std::size_t first = at_ + opening.bytes;
    for (searched = std::max(searched, first); peek(searched) != '\n'; ++searched) {
      const LookAlike odd = look_alike(searched);
      if (odd.plain != opening.plain && peek(searched) != opening.plain[0]) continue;
      const std::size_t end = searched + std::max<std::size_t>(odd.bytes, 1);
      if (!is_one_of(peek(after_blanks(end)), depth_ > 0 ? ",]}:#\n" : ":#\n")) continue;
      const std::string value(text_.substr(first, searched - first));
      replace(end - at_, fmt::format("'{}'", replaced(value, "'", "''")));
      return true;
    }
    return false;
  }

  /// Where YAML itself would read on, a Unicode space counts only if little else can be meant.
  bool ends_unquoted(std::size_t at, bool after_blank) const {
    const char c = peek(at);
    if (c == '\n' || (depth_ > 0 && is_one_of(c, "[]{},"))) return true;
    if (c == ':') return is_plain_gap(at + 1) || (is_gap(at + 1) && (depth_ > 0 || !after_key_));
    return c == '#' && after_blank && (is_plain_gap(at - 1) || is_gap(at + 1));
  }

  /// Leaves the blanks after it to be replaced.
  void unquoted() {
    std::size_t end = at_ + 1;
    for (std::size_t next = after_blanks(end); !ends_unquoted(next, next > end); next = after_blanks(end))
      end = next + 1;
    copy_to(end);
  }

  std::string_view text_;
  int tab_width_;
  PlainYaml result_;
  std::size_t at_ = 0;
  std::size_t line_start_ = 0;  ///< In the result.
  int line_ = 1;
  int depth_ = 0;  ///< Of brackets.
  bool indenting_ = true;
  bool after_key_ = false;
  /// For each kind, so that a long line of opening quotes is searched once.
  std::array<std::size_t, 2> searched_for_quote_{};
};

}  // namespace

PlainYaml with_plain_punctuation(std::string_view text, int tab_width) {
  return Rewriter(text, tab_width).run();
}

}  // namespace undula
