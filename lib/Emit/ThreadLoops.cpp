#include "Emit/ThreadLoops.h"

#include "Analysis/Calls.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace cu2cpp {
namespace {

using Kind = CutStatement::Kind;

/// Inside every other wrap of a name.
constexpr int kInnermost = 100;

/// What stands between two statements.
struct Gap {
  std::string trailing; ///< A comment at the end of the first one's line.
  std::string blank;    ///< An empty line, if there is one.
  std::string leading;  ///< Whole lines, which belong to the second.

  explicit Gap(StringRef text) {
    const auto [line, rest] = text.split('\n');
    const StringRef comment = line.trim();
    if (text.contains('\n') &&
        (comment.empty() || (comment.starts_with("//") && !comment.ends_with("\\")) ||
         (comment.starts_with("/*") && comment.find("*/") + 2 == comment.size()))) {
      trailing = comment.empty() ? "" : ' ' + comment.str();
      text = rest;
      blank = text.ltrim(" \t").starts_with("\n") ? "\n" : "";
    }
    if (!text.trim().empty())
      leading = text.trim().str() + (text.trim().ends_with("\\") ? "\n\n" : "\n");
  }
};

/// A loop over threads that is being put together.
struct Loop {
  std::string blank;
  std::string ahead, body;
  std::set<unsigned> repeated; ///< The names of the indices that it works out again.
  bool namesThread = false;
};

class LoopPrinter {
public:
  LoopPrinter(const FunctionText &kernel, const Cut &cut, const KernelLocals &locals,
              DeviceContext &context)
      : kernel_(kernel), cut_(cut), locals_(locals), context_(context), log_(context.log),
        edits_(context.edits), unstable_(unstableMacrosIn(kernel, context)) {
    const unsigned start = log_.indexOf(kernel.written->getBeginLoc()).value_or(kernel.body.first);
    for (unsigned i = start; i < kernel.body.last; ++i)
      taken_.insert(log_.tokens[i].spelling);
    thread_ = locals.mayHideThreadIdx() ? "threadIdx" : fresh("thread");
  }

  std::string run() {
    // First, since some of the other edits copy the edited text of their operands.
    std::string copies;
    for (const auto &[name, local] : locals_.all())
      if (cut_.homeOf(local) == Home::Array)
        copies += indexByThread(local);
    rewriteReturns(cut_.body);
    rewriteDeviceCode(kernel_, context_);
    return copies + (running_.empty() ? "" : "cu2cpp::RunningThreads " + running_ + ";\n") +
           scope(cut_.body) + '}';
  }

private:
  std::string fresh(std::string name) {
    while (context_.preprocessor.getIdentifierInfo(name)->hadMacroDefinition() ||
           !taken_.insert(name).second)
      name += '_';
    return name;
  }

  std::string text(TokenRange range) const { return edits_.printResolved(range, unstable_); }
  Gap gapBefore(unsigned token) const { return Gap(edits_.printGapBefore(token, unstable_)); }

  /// Returns the declaration of a parameter's copies.
  std::string indexByThread(const Local &local) {
    const std::string name = local.written->getNameAsString(), index = '[' + thread_ + ']';
    if (!isa<ParmVarDecl>(local.written)) {
      for (const unsigned token : local.mentions)
        edits_.wrap({token, token}, "", index, kInnermost);
      return "";
    }
    const std::string copies = fresh("own_" + name);
    for (const unsigned token : local.mentions)
      edits_.replace({token, token}, copies + index);
    return "cu2cpp::PerThread<" + cut_.deducedTypes.at(&local) + "> " + copies + " = " + name +
           ";\n";
  }

  void rewriteReturns(const CutScope &scope) {
    for (const CutStatement &statement : scope.statements) {
      for (const CutScope &inner : statement.scopes)
        rewriteReturns(inner);
      if (statement.kind == Kind::Thread || statement.kind == Kind::Declaration)
        rewriteReturns(statement.node, statement, false);
    }
  }

  /// A thread that returns goes on to the next one. If more loops follow, they must leave it out.
  void rewriteReturns(const Stmt *node, const CutStatement &statement, bool isInLoop) {
    if (!node || isa<LambdaExpr>(node))
      return;
    for (const Stmt *child : node->children())
      rewriteReturns(child, statement,
                     isInLoop || isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(node));
    if (!isa<ReturnStmt>(node))
      return;
    const unsigned keyword = log_.indexOf(node->getBeginLoc()).value_or(0);
    if (isInLoop && !labels_.contains(statement.loop))
      labels_[statement.loop] =
          fresh("nextThread" + (labels_.empty() ? "" : std::to_string(labels_.size() + 1)));
    const std::string jump = isInLoop ? "goto " + labels_[statement.loop] + ';' : "continue;";
    if (statement.isFinal)
      return edits_.replace({keyword, keyword + 1}, jump);
    if (running_.empty())
      running_ = fresh("running");
    retiring_.insert(statement.loop);
    const std::string both = running_ + ".retire(" + thread_ + ");\n" + jump;
    const bool isInBraces =
        llvm::is_contained({tok::l_brace, tok::semi, tok::r_brace}, log_.tokens[keyword - 1].kind);
    edits_.replace({keyword, keyword + 1}, isInBraces ? both : "{\n" + both + "\n}");
  }

  /// Notes what the loop must provide for these tokens.
  void use(TokenRange range, Loop &loop) {
    for (unsigned i = range.first; i <= range.last; ++i)
      loop.namesThread = loop.namesThread || log_.tokens[i].spelling == thread_;
    for (const Local *local : locals_.in(range)) {
      loop.namesThread = loop.namesThread || cut_.homeOf(*local) == Home::Array;
      if (cut_.homeOf(*local) == Home::Repeated && loop.repeated.insert(local->name).second) {
        use(indices_.at(local->name)->specifiers, loop);
        use(indices_.at(local->name)->tokens, loop);
      }
    }
  }

  /// One declaration of variables that were declared together.
  std::string declare(ArrayRef<const Declarator *> some) const {
    std::string result = text(some.front()->specifiers);
    for (const Declarator *one : some)
      result += (one == some.front() ? " " : ", ") + text(one->tokens);
    return result + ';';
  }

  /// Each comment is written once, where its declaration is first needed.
  std::string repeatIndices(const Loop &loop) {
    std::map<unsigned, std::vector<const Declarator *>> statements;
    for (const unsigned name : loop.repeated)
      statements[indices_.at(name)->specifiers.first].push_back(indices_.at(name));
    std::string result;
    for (const auto &[start, some] : statements) {
      const auto [leading, trailing] = std::exchange(comments_[start], {});
      result += leading + declare(some) + trailing + '\n';
    }
    return result;
  }

  std::string finish(Loop &open, unsigned number) {
    const Loop loop = std::exchange(open, {});
    if (loop.body.empty())
      return loop.ahead;
    std::string body = repeatIndices(loop) + loop.body;
    if (const auto label = labels_.find(number); label != labels_.end())
      body = "{\n" + body + "}\n" + label->second + ":;\n";
    // A variable of the kernel's may have the name of the type.
    const bool mayBeHidden =
        taken_.contains("uint3") ||
        !kernel_.written->getDeclContext()->getRedeclContext()->isTranslationUnit();
    const char *indexType = mayBeHidden ? "const ::uint3 " : "const uint3 ";
    const bool retires = retiring_.contains(number);
    return loop.ahead + loop.blank + "for (" +
           (loop.namesThread || retires ? "" : "[[maybe_unused]] ") + indexType + thread_ + " : " +
           (running_.empty() ? "cu2cpp::blockThreads()" : running_) + ") {\n" + body + "}\n" +
           (retires ? "if (" + running_ + ".empty())\nreturn;\n" : "");
  }

  static void append(Loop &loop, const Gap &before, const std::string &line) {
    if (!loop.body.empty())
      loop.body += before.blank;
    else if (loop.blank.empty())
      loop.blank = before.blank;
    loop.body += before.leading + line + '\n';
  }

  /// Whether its first value can be worked out once, ahead of its loop, for all threads.
  bool startsAlike(const Local &local, const Declarator &declarator) const {
    const Inputs &inputs = local.initialiser;
    // A saturating conversion may be one of a class's, and C++ would not add a second.
    const bool convertsFloats =
        inputs.floats && llvm::any_of(local.instances, [](const VarDecl *one) {
          return !one->getType()->isFloatingType();
        });
    return local.isScalar() && log_.tokens[declarator.initialiser].kind == tok::equal &&
           log_.tokens[declarator.initialiser + 1].kind != tok::l_brace && inputs.isUniform() &&
           !inputs.memory && !inputs.updates && !convertsFloats &&
           llvm::all_of(locals_.in(declarator.tokens), [&](const Local *source) {
             return source == &local || cut_.homeOf(*source) == Home::Block ||
                    (isa<ParmVarDecl>(source->written) && !source->changes());
           });
  }

  /// Returns the declaration of the array, and the statement that gives a thread its first value.
  std::pair<std::string, std::string> declareArray(const Local &local,
                                                   const Declarator &one) const {
    const auto all = [&](auto test) {
      return llvm::all_of(local.instances, [&](const VarDecl *each) { return test(*each); });
    };
    const auto deduced = cut_.deducedTypes.find(&local);
    // Nothing can tell that a scalar which is only ever read has lost its `const`.
    const bool dropsConst =
        local.isScalar() && !local.isLent && !local.escapes && deduced == cut_.deducedTypes.end();
    const std::string type = deduced != cut_.deducedTypes.end()
                                 ? deduced->second
                                 : typeOf(one, !dropsConst, log_, edits_, unstable_);
    const bool isAssignable =
        local.isScalar() && all([&](const VarDecl &each) {
          const QualType written = each.getType();
          return !(dropsConst ? written.getLocalUnqualifiedType() : written).isConstQualified();
        });
    const std::string name = local.written->getNameAsString();
    const std::string array = "cu2cpp::PerThread<" + type + "> " + name;
    // Only a type that is one word can stand before parentheses or braces.
    const std::string maker = isValidAsciiIdentifier(type) ? type : "cu2cpp::Type<" + type + '>';
    const std::string set = name + ".set(" + thread_ + ", ";
    if (!one.hasInitialiser()) {
      const bool isUnset = all([](const VarDecl &each) {
        const auto *made = dyn_cast_or_null<CXXConstructExpr>(each.getInit());
        return !each.hasInit() || (made && made->getConstructor()->isTrivial());
      });
      return {array + ';', isUnset ? "" : set + maker + "{});"};
    }
    const bool hasEquals = log_.tokens[one.initialiser].kind == tok::equal;
    const std::string value = text({one.initialiser + unsigned(hasEquals), one.tokens.last});
    if (startsAlike(local, one))
      return {array + " = " + value + ';', ""};
    if (hasEquals && isAssignable)
      return {array + ';', name + '[' + thread_ + "] = " + value + ';'};
    // An argument could not leave out inner braces, or be a string that is shorter than the array.
    const bool isBraced = log_.tokens[one.initialiser + unsigned(hasEquals)].kind == tok::l_brace;
    if (!all([](const VarDecl &each) { return !each.getType()->isArrayType(); }) &&
        (!isBraced || !all([](const VarDecl &each) {
          const ArrayType *list = each.getType()->getAsArrayTypeUnsafe();
          return list && list->getElementType()->isScalarType();
        })))
      return {array + ';', set + maker + (isBraced ? value : '{' + value + '}') + ");"};
    return {array + ';', set + (hasEquals ? "" : maker) + value + ");"};
  }

  void declaration(const CutStatement &statement, Gap before, const std::string &trailing,
                   Loop &loop) {
    const auto homeOf = [&](const Declarator &one) { return cut_.homeOf(*locals_.at(one.name)); };
    // The comments go with the first piece that is written.
    const bool isTakenApart = llvm::any_of(statement.declarators, [&](const Declarator &one) {
      return homeOf(one) != homeOf(statement.declarators.front()) || homeOf(one) > Home::Block;
    });
    for (const Declarator &one : llvm::drop_begin(statement.declarators))
      if (const Gap gap = gapBefore(one.tokens.first); isTakenApart)
        before.leading += (gap.trailing.empty() ? "" : gap.trailing + '\n') + gap.leading;
    std::string after = trailing;
    const auto put = [&](bool isAhead, const std::string &line) {
      const Gap gap = std::exchange(before, Gap(""));
      if (isAhead)
        loop.ahead += gap.blank + gap.leading + line + std::exchange(after, "") + '\n';
      else
        append(loop, gap, line + std::exchange(after, ""));
    };
    for (ArrayRef<Declarator> rest = statement.declarators; !rest.empty();) {
      const Home home = homeOf(rest.front());
      std::vector<const Declarator *> some;
      for (; !rest.empty() && homeOf(rest.front()) == home; rest = rest.drop_front())
        some.push_back(&rest.front());
      if (home == Home::Block || home == Home::Loop)
        put(home == Home::Block, isTakenApart ? declare(some) : text(statement.tokens));
      for (const Declarator *one : some) {
        if (home == Home::Repeated)
          indices_[one->name] = one;
        if (home == Home::Loop) {
          use(one->specifiers, loop);
          use(one->tokens, loop);
        }
        if (home != Home::Array)
          continue;
        const auto [array, start] = declareArray(*locals_.at(one->name), *one);
        if (!start.empty()) {
          use(one->tokens, loop);
          put(false, start);
        }
        put(true, array);
      }
    }
    comments_[statement.tokens.first] = {before.leading, after};
    if (loop.body.empty() && loop.blank.empty())
      loop.blank = before.blank;
  }

  std::string control(const CutStatement &statement) {
    std::string result;
    unsigned first = statement.tokens.first;
    for (const CutScope &inner : statement.scopes) {
      const unsigned start = inner.brace.value_or(inner.tokens.first);
      if (first < inner.tokens.first) {
        const Gap gap = first == statement.tokens.first ? Gap("") : gapBefore(first);
        result +=
            (gap.trailing.empty() && gap.leading.empty() ? " "
                                                         : gap.trailing + '\n' + gap.leading) +
            text({first, inner.tokens.first - 1}) + ' ';
      }
      first = inner.tokens.last + 1;
      const Gap gap = start == statement.tokens.first ? Gap("") : gapBefore(start);
      const bool hasComments = !gap.trailing.empty() || !gap.leading.empty();
      if (!inner.brace && !hasComments && inner.statements.front().kind == Kind::Control &&
          log_.tokens[start - 1].kind == tok::kw_else)
        result += control(inner.statements.front());
      else
        result += '{' + gap.trailing + (inner.brace ? gapBefore(start + 1).trailing : "") + '\n' +
                  (inner.brace ? gap.leading : "") + scope(inner) + '}';
    }
    return result +
           (first <= statement.tokens.last ? ' ' + text({first, statement.tokens.last}) : "");
  }

  /// Whole lines, without the braces.
  std::string scope(const CutScope &scope) {
    std::string result;
    Loop loop;
    unsigned number = 0;
    for (const CutStatement &statement : scope.statements) {
      if (statement.loop != number)
        result += finish(loop, number);
      number = statement.loop;
      const Gap before = gapBefore(statement.tokens.first);
      // A comment after a lone statement is written after the one that holds it.
      const std::string trailing = scope.brace ? gapBefore(statement.tokens.last + 1).trailing : "";
      const std::string start = before.blank + before.leading;
      if (statement.kind == Kind::Barrier) {
        result += start + "// __syncthreads() was here." +
                  (StringRef(trailing).starts_with(" //") ? trailing.substr(3) : trailing) + '\n';
      } else if (statement.kind == Kind::Control) {
        result += start + control(statement) + trailing + '\n';
      } else if (statement.kind == Kind::Once || statement.kind == Kind::Ahead) {
        (statement.kind == Kind::Once ? result : loop.ahead) +=
            start + text(statement.tokens) + trailing + '\n';
      } else if (!statement.declarators.empty()) {
        declaration(statement, before, trailing, loop);
      } else if (!isa<NullStmt>(statement.node) || !before.leading.empty() || !trailing.empty()) {
        use(statement.tokens, loop);
        append(loop, before, text(statement.tokens) + trailing);
      }
    }
    const Gap last = scope.brace ? gapBefore(scope.tokens.last) : Gap("");
    return result + finish(loop, number) + (last.leading.empty() ? "" : last.blank + last.leading);
  }

  const FunctionText &kernel_;
  const Cut &cut_;
  const KernelLocals &locals_;
  DeviceContext &context_;
  const SourceLog &log_;
  Rewrite &edits_;
  std::set<std::string> unstable_, taken_;
  std::string thread_;
  std::string running_;                    ///< Empty unless a loop follows one with a return.
  std::set<unsigned> retiring_;            ///< The loops with such a return.
  std::map<unsigned, std::string> labels_; ///< For the loops with a return inside an inner loop.
  /// The repeated variables so far, by their names' tokens; and by each statement's first token,
  /// the comments before and after it.
  std::map<unsigned, const Declarator *> indices_;
  std::map<unsigned, std::pair<std::string, std::string>> comments_;
};

} // namespace

std::string printThreadLoops(const FunctionText &kernel, const Cut &cut, const KernelLocals &locals,
                             DeviceContext &context) {
  LoopPrinter printer(kernel, cut, locals, context);
  const std::string comment = Gap(context.edits.printGapBefore(kernel.body.first + 1, {})).trailing;
  return (comment.empty() ? "" : comment + '\n') + printer.run();
}

} // namespace cu2cpp
