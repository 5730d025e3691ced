// Prints the statements of a finished plan as C++ for cu2cpp/lowered.h.
#pragma once

#include "Print/Expressions.h"

#include <functional>

namespace cu2cpp::plan {

/// Lines of C++, indented by their braces.
class Writer {
public:
  void line(const std::string &text) { out_ += indent_ + text + '\n'; }
  void open(const std::string &head, const std::string &note = "");
  /// Closes a block and opens the next on one line, as `} else {` does.
  void reopen(const std::string &head);
  void close(const std::string &tail = "");
  /// Writes the declaration of `name`, and then what `rest` writes; but leaves the declaration out
  /// if that never names it.
  void declareIfUsed(const std::string &name, const std::string &declaration,
                     const std::function<void()> &rest);
  /// Makes the next line count as that of the site.
  void mark(const Site &site);

  const std::string &indent() const { return indent_; }
  std::string take() { return std::move(out_); }

private:
  std::string out_, indent_ = "  ";
};

class StmtPrinter {
public:
  /// `width` names the number of values that tx takes.
  StmtPrinter(const Plan &plan, Writer &out, Identifiers &names, ExprPrinter &exprs,
              std::string width)
      : geometry_(plan.geometry), out_(out), names_(names), exprs_(exprs),
        width_(std::move(width)) {}

  void print(const Body &body);
  /// A statement with no body, without its semicolon.
  std::string simple(const Stmt &stmt);

private:
  void print(const Stmt &stmt);
  std::string declaration(const Stmt &stmt);
  std::string declarator(const Variable &variable);
  void declareStorage(const Variable &variable);
  void printIf(const Stmt &stmt);
  std::string bound(const Expr &test, const std::string &lanes, const char *method);
  void printLoop(const Stmt &loop);
  void printNarrow(const Stmt &stmt);
  void printWrapGuard(const Stmt &stmt);
  void printInterior(const Stmt &stmt);
  void printRuns(const Stmt &stmt);
  void printStrips(const Stmt &stmt);
  void printLanes(const Stmt &stmt);
  void printWithCopies(const Stmt &loop);

  const Geometry &geometry_;
  Writer &out_;
  Identifiers &names_;
  ExprPrinter &exprs_;
  std::string width_, rowWidth_, allLanes_;
  unsigned stripWidth_ = 0;
  /// Variables whose declaration is printed as an assignment.
  std::set<const Variable *> declared_;
  /// Variables whose first assignment is printed as a declaration.
  std::set<const Variable *> undeclared_;
};

} // namespace cu2cpp::plan
