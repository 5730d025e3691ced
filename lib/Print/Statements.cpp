#include "Print/Statements.h"

#include "Plan/Analysis/Uses.h"
#include "Plan/Spelling.h"

#include <sstream>

namespace cu2cpp::plan {
namespace {

/// As a last argument.
std::string strideOf(const Expr &affine) {
  return affine.stride == 1 ? "" : ", " + std::to_string(affine.stride);
}

std::string comparisonName(Op op) {
  constexpr const char *kFromLess[] = {"Below", "AtMost", "Above", "AtLeast", "Equal"};
  return std::string("cu2cpp::") + kFromLess[int(op) - int(Op::Less)];
}

/// What stands for no value. An unset one would seem to be carried from one lane to the next.
std::string cleared(Type type) {
  constexpr size_t kLargestCleared = 128;
  if (type.isArray())
    return "";
  return !type->startsUnset              ? " = cu2cpp::unset<" + nameOf(type) + ">()"
         : type->bytes > kLargestCleared ? ""
         : type.is(TypeKind::Record)     ? " = " + nameOf(type) + "()"
                                         : "{}";
}

/// Whether the statements give it a new value before anything reads it.
bool isOverwritten(Variable *variable, const Body &body) {
  const auto first = std::ranges::find_if(
      body, [&](const Stmt &stmt) { return variablesIn(stmt).contains(variable); });
  return first != body.end() && first->kind == Kind::Assign && variable->type.isScalar() &&
         first->target().reads(variable) && !variablesIn(first->value()).contains(variable);
}

/// Whether it only gives a register a constant. No fault, message or profile can name its line.
bool setsConstant(const Stmt &stmt) {
  const Expr *value = valueAssigned(stmt);
  if (!value)
    return stmt.kind == Kind::Declare && !stmt.hasValue() && stmt.variable->type.isScalar();
  while (value->op == Op::Convert)
    value = &value->inner();
  return value->op == Op::Constant;
}

std::string hintFor(const Stmt &lanes) {
  constexpr const char *kBySpan[] = {"ANY", "ROW", "WARP", "32"};
  if (lanes.vectors == Vectors::Avoided)
    return "CU2CPP_NO_SIMD";
  return std::string("CU2CPP_SIMD(") +
         (lanes.vectors == Vectors::Proved ? "PROVED, " : "CHECKED, ") + kBySpan[int(lanes.span)] +
         ')';
}

} // namespace

void Writer::open(const std::string &head, const std::string &note) {
  line(head + (head.empty() ? "{" : " {") + (note.empty() ? "" : " // " + note));
  indent_ += "  ";
}

void Writer::reopen(const std::string &head) {
  indent_.resize(indent_.size() - 2);
  open("} " + head);
}

void Writer::close(const std::string &tail) {
  indent_.resize(indent_.size() - 2);
  line('}' + tail);
}

void Writer::declareIfUsed(const std::string &name, const std::string &declaration,
                           const std::function<void()> &rest) {
  const size_t start = out_.size();
  line(declaration);
  const size_t end = out_.size();
  rest();
  if (!identifiersIn(out_.substr(end)).contains(name))
    out_.erase(start, end - start);
}

void Writer::mark(const Site &site) {
  if (site.directive)
    out_ += site.directive->forPrinting();
}

void StmtPrinter::print(const Body &body) {
  for (const Stmt &stmt : body) {
    for (const Variable *variable : stmt.storage)
      declareStorage(*variable);
    std::istringstream comment(stmt.comment);
    for (std::string one; std::getline(comment, one);)
      out_.line(one);
    print(stmt);
  }
}

std::string StmtPrinter::declarator(const Variable &variable) {
  return (variable.alignment > 1 ? "__align__(" + std::to_string(variable.alignment) + ") " : "") +
         plan::declarator(variable.type, names_.of(variable));
}

void StmtPrinter::declareStorage(const Variable &variable) {
  const Type type = variable.type;
  if (variable.storage == Variable::None) {
    out_.line(declarator(variable) + cleared(type) + ';');
    declared_.insert(&variable);
    return;
  }
  const unsigned count = variable.wholeBlock ? kMaxThreads : stripWidth_;
  const std::string &name = names_.ofStorage(variable);
  if (variable.storage == Variable::Words || variable.storage == Variable::InPlace) {
    const bool aligned = variable.storage == Variable::InPlace && variable.alignment > 1;
    out_.line(std::string("CU2CPP_PER_THREAD cu2cpp::") +
              (variable.storage == Variable::Words ? "Words<" : "InPlace<") + nameOf(type) +
              extentsOf(type) + ", " + std::to_string(count) +
              (aligned ? ", " + std::to_string(variable.alignment) : "") + "> " + name + ';');
    return;
  }
  // A mask as wide as the data vectorises best. The padding keeps arrays in different cache sets.
  out_.line("CU2CPP_PER_THREAD " +
            plan::declarator(type.is(TypeKind::Bool) ? intType() : type, name) + '[' +
            std::to_string(count < 256 ? count : count + 16) + "];");
}

void StmtPrinter::print(const Stmt &stmt) {
  switch (stmt.kind) {
  case Kind::If:
    return printIf(stmt);
  case Kind::Loop:
    return printLoop(stmt);
  case Kind::Barrier:
    return out_.line("// The block's threads meet here.");
  case Kind::WarpSync:
    return out_.line("// The warp's lanes meet here.");
  case Kind::Runs:
    return printRuns(stmt);
  case Kind::Interior:
    return printInterior(stmt);
  case Kind::WrapGuard:
    return printWrapGuard(stmt);
  case Kind::Narrow:
    return printNarrow(stmt);
  case Kind::Strips:
    return printStrips(stmt);
  case Kind::Lanes:
    return printLanes(stmt);
  case Kind::SkipRows:
    return out_.line(exprs_.ty + " += " + std::to_string(stmt.label) + ';');
  default:
    if (const std::string text = simple(stmt); !text.empty()) {
      if (!setsConstant(stmt))
        out_.mark(stmt.site);
      out_.line(text + ';');
    }
  }
}

std::string StmtPrinter::simple(const Stmt &stmt) {
  if (stmt.variable)
    return declaration(stmt);
  if (stmt.kind == Kind::Assign && stmt.target().op == Op::Variable &&
      undeclared_.erase(stmt.target().variable))
    return declarator(*stmt.target().variable) + " = " + exprs_.printConverted(stmt.value());
  if (stmt.kind == Kind::Assign)
    return exprs_.printAssignment(stmt.target(), stmt.value());
  if (stmt.kind == Kind::Combine)
    return exprs_.printAssignment(stmt.target(), binary(stmt.op, stmt.target(), stmt.value()));
  // `Type(name);` would declare a variable.
  const bool dropsResult =
      stmt.value().intrinsic() == Intrinsic::None && !stmt.value().type.is(TypeKind::Void);
  return (dropsResult ? "(void)" : "") + exprs_.print(stmt.value());
}

std::string StmtPrinter::declaration(const Stmt &stmt) {
  const Variable &variable = *stmt.variable;
  const Type type = variable.type;
  const bool isGiven =
      stmt.hasValue() && !(stmt.value().callee && stmt.value().callee->constructsByDefault);
  const std::string value = isGiven ? exprs_.printConverted(stmt.value()) : "";
  if (variable.storage == Variable::InPlace)
    return "::new (" + names_.ofStorage(variable) + ".address(" + exprs_.slotOf(variable) + ")) " +
           (type.isArray() ? "cu2cpp::Boxed<" + nameOf(type) + extentsOf(type) +
                                 (isGiven ? ">{" + value + '}' : ">")
                           : "cu2cpp::Type<" + nameOf(type) + ">(" + value + ')');
  if (declared_.contains(&variable))
    return stmt.hasValue() ? names_.of(variable) + " = " + value : "";
  return declarator(variable) + (isGiven ? " = " + value : cleared(type));
}

void StmtPrinter::printIf(const Stmt &stmt) {
  if (stmt.condition().op == Op::Constant && stmt.condition().constant == 1 &&
      stmt.otherwise.empty()) {
    out_.open("");
  } else {
    out_.mark(stmt.site);
    out_.open("if (" + exprs_.printConverted(stmt.condition()) + ')');
  }
  print(stmt.body);
  if (!stmt.otherwise.empty()) {
    out_.reopen("else");
    print(stmt.otherwise);
  }
  out_.close();
}

/// The call that picks, from `lanes`, those that pass a comparison.
std::string StmtPrinter::bound(const Expr &test, const std::string &lanes, const char *method) {
  const Expr &index = test.left();
  const std::string base = exprs_.print(index.base());
  return lanes + '.' + method + '<' + comparisonName(test.op) + ", " + nameOf(index.type) + ">(" +
         base + ", " + exprs_.printConverted(test.right()) + strideOf(index) + ')';
}

void StmtPrinter::printLoop(const Stmt &loop) {
  const bool initInHead = loop.init.size() == 1 && !loop.narrows && loop.init[0].body.empty() &&
                          loop.init[0].storage.empty();
  const bool stepInHead = std::ranges::all_of(loop.step, [](const Stmt &one) {
    return one.kind == Kind::Assign && one.storage.empty() && one.target().type.isScalar();
  });
  if (!initInHead)
    print(loop.init);
  std::string head = "for (" + (initInHead ? simple(loop.init[0]) : "");
  const std::string outer = exprs_.lanes;
  if (loop.narrows) {
    const std::string &live = exprs_.lanes = names_.fresh("looping");
    head += "cu2cpp::Lanes " + live + " = " + outer + "; " +
            bound(loop.condition(), live,
                  loop.condition().left().exact ? "narrow" : "narrowAcrossWrap");
  } else {
    head += ';' + (loop.hasValue() ? ' ' + exprs_.printConverted(loop.condition()) : "");
  }
  head += ';';
  for (size_t i = 0; stepInHead && i < loop.step.size(); ++i)
    head += (i ? ", " : " ") + simple(loop.step[i]);
  if (loop.unroll)
    out_.line("CU2CPP_UNROLL");
  out_.mark(loop.site);
  out_.open(head + ')');
  print(loop.body);
  for (const Variable *exit : loop.exits)
    out_.line("if (!" + names_.of(*exit) + ") break;");
  if (!stepInHead)
    print(loop.step);
  out_.close();
  exprs_.lanes = outer;
}

void StmtPrinter::printNarrow(const Stmt &stmt) {
  const Expr &index = stmt.condition().left();
  const std::string outer = exprs_.lanes;
  std::string all = outer;
  out_.mark(stmt.site);
  if (!index.exact) {
    all = names_.fresh("part");
    out_.open("for (const cu2cpp::Lanes " + all + " : " + outer + ".cutAtWrap<" +
                  nameOf(index.type) + ">(" + exprs_.print(index.base()) + strideOf(index) + "))",
              "once, unless the index wraps");
  }
  const std::string passed = exprs_.lanes = names_.fresh("passed");
  const std::string declaration =
      "const cu2cpp::Lanes " + passed + " = " + bound(stmt.condition(), all, "where");
  if (!stmt.otherwise.empty())
    out_.line(declaration + ';');
  out_.open("if (" + (stmt.otherwise.empty() ? declaration : passed) + ')');
  print(stmt.body);
  out_.close();
  if (!stmt.otherwise.empty()) {
    exprs_.lanes = names_.fresh("failed");
    out_.open("if (const cu2cpp::Lanes " + exprs_.lanes + " = " + all + ".without(" + passed +
              "))");
    print(stmt.otherwise);
    out_.close();
  }
  if (!index.exact)
    out_.close();
  exprs_.lanes = outer;
}

void StmtPrinter::printWrapGuard(const Stmt &stmt) {
  const std::string outer = exprs_.lanes, limit = exprs_.printConverted(stmt.operands[0]);
  exprs_.lanes = names_.fresh("part");
  out_.open("for (const cu2cpp::Lanes " + exprs_.lanes + " : " + outer + ".apartNearWrap<" +
                comparisonName(stmt.op) + ", " + nameOf(stmt.operands[0].type) + ">(" + limit +
                ", " + exprs_.print(stmt.operands[1]) + "))",
            "once, unless the counter could wrap");
  print(stmt.body);
  out_.close();
  exprs_.lanes = outer;
}

void StmtPrinter::printInterior(const Stmt &stmt) {
  const std::string outer = exprs_.lanes, inside = names_.fresh("interior");
  const Expr &index = stmt.operands[0];
  std::string test = outer + ".within<" + nameOf(index.type) + ">(" + exprs_.print(index.base());
  for (const size_t side : {1, 2})
    test += ", " + exprs_.print(stmt.operands[side]);
  out_.mark(stmt.site);
  out_.line("const cu2cpp::Lanes " + inside + " = " + test + ");");
  out_.open("if (" + (exprs_.lanes = inside) + ')', "the threads that no border affects");
  print(stmt.body);
  out_.close();
  exprs_.lanes = names_.fresh("border");
  out_.open("for (const cu2cpp::Lanes " + exprs_.lanes + " : " + outer + ".around(" + inside + "))",
            "those on either side");
  print(stmt.otherwise);
  out_.close();
  exprs_.lanes = outer;
}

void StmtPrinter::printRuns(const Stmt &stmt) {
  const std::string lanes = exprs_.lanes, runFirst = exprs_.runFirst;
  if (stmt.level == Level::Lane) {
    // In a loop over lanes, each is a run of its own.
    exprs_.runFirst = exprs_.tx;
    out_.open("");
  } else {
    const Expr &index = stmt.operands[0];
    const std::string base = exprs_.print(index.base()), divisor = exprs_.print(stmt.operands[1]);
    const std::string &run = exprs_.lanes = names_.fresh("run");
    out_.open("for (cu2cpp::Lanes " + run + " = " + lanes + ".beforeRuns(); " + lanes +
                  ".nextRun<" + nameOf(index.type) + ">(" + run + ", " + base + ", " + divisor +
                  ");)",
              "each run of threads with one quotient");
    exprs_.runFirst = run + ".firstTx()";
  }
  print(stmt.body);
  out_.close();
  exprs_.lanes = lanes;
  exprs_.runFirst = runFirst;
}

void StmtPrinter::printStrips(const Stmt &stmt) {
  const std::string &first = exprs_.first, &ty = exprs_.ty, &tz = exprs_.tz;
  stripWidth_ = stmt.wide ? kMaxThreads : geometry_.width;
  const bool warps = geometry_.warps && !stmt.wide;
  const std::string size = std::to_string(stripWidth_);
  const size_t depth = out_.indent().size();
  std::string width = width_, nextRow = "++" + ty;
  if (const std::optional<unsigned> at = stmt.mergedAt) {
    const std::string merged = names_.fresh("merged");
    out_.line("const int " + merged + " = " +
              (*at ? "blockDim.x == " + std::to_string(*at) + " ? blockDim.y : 1" : "blockDim.y") +
              "; // So many rows run as one.");
    width += " * " + merged;
    nextRow = ty + " += " + merged;
  }
  rowWidth_ = width;
  const auto openCuts = [&] {
    out_.open("for (int " + first + " = 0; " + first + " < " + width + "; " + first +
                  " += " + size + ')',
              warps ? "each warp" : "each strip of threads");
  };
  const bool cutsFirst = geometry_.stripsGoDown();
  if (cutsFirst)
    openCuts();
  if (tz != "0u")
    out_.open("for (unsigned " + tz + " = 0; " + tz + " < blockDim.z; ++" + tz + ')',
              "each layer of the block");
  if (ty != "0u")
    out_.open("for (unsigned " + ty + " = 0; " + ty + " < blockDim.y; " + nextRow + ')',
              "each row of threads");
  if (geometry_.cutsRows() && !cutsFirst)
    openCuts();
  if (out_.indent().size() == depth)
    out_.open("");
  if (allLanes_.empty())
    allLanes_ = names_.fresh("lanes");
  exprs_.lanes = allLanes_;
  const auto printStrip = [&] {
    out_.declareIfUsed(allLanes_,
                       "const cu2cpp::Lanes " + allLanes_ + " = " +
                           (warps && !geometry_.flat
                                ? "cu2cpp::wholeWarp(" + first
                                : "cu2cpp::strip<" + size + ">(" + first + ", " + width) +
                           ");",
                       [&] { printWithCopies(stmt); });
  };
  if (ty != "0u" && !geometry_.fused)
    out_.declareIfUsed(exprs_.thread,
                       "const long " + exprs_.thread + " = " +
                           (tz == "0u" ? ty : '(' + tz + " * blockDim.y + " + ty + ')') +
                           " * blockDim.x" + (geometry_.cutsRows() ? " + " + first : "") + ';',
                       printStrip);
  else
    printStrip();
  while (out_.indent().size() > depth)
    out_.close();
}

void StmtPrinter::printLanes(const Stmt &stmt) {
  const std::string &lane = exprs_.lane, &lanes = exprs_.lanes;
  if (stmt.vectors != Vectors::Unmarked)
    out_.line(hintFor(stmt));
  // The loop stands for no line of the source, but the plugin's remarks about it need one.
  if (stmt.inStep)
    out_.mark(stmt.site);
  if (stmt.hasValue()) {
    const std::string base = exprs_.print(stmt.operands[0].base());
    out_.open("for (const int " + lane + " : cu2cpp::multiples<" + nameOf(stmt.operands[0].type) +
                  ">(" + lanes + ", " + base + ", " + exprs_.print(stmt.operands[1]) + "))",
              "each thread that passes");
  } else {
    out_.open("for (int " + lane + " = " + lanes + ".begin; " + lane + " < " + lanes + ".end; ++" +
                  lane + ')',
              "each thread");
  }
  if (stmt.inStep)
    out_.line("CU2CPP_LANE(" + lane + ", " + lanes + ", " + std::to_string(stripWidth_) + ", " +
              rowWidth_ + ')');
  const auto printLane = [&] {
    if (effectsIn(stmt) & effect::kThreadIdx)
      out_.line("cu2cpp::setThreadIdx(" +
                (geometry_.flat
                     ? "cu2cpp::threadAt(" + exprs_.tx + ", blockDim));"
                     : "{unsigned(" + exprs_.tx + "), " + exprs_.ty + ", " + exprs_.tz + "});"));
    exprs_.inStep = stmt.inStep;
    printWithCopies(stmt);
    exprs_.inStep = false;
  };
  if (lane != exprs_.tx)
    out_.declareIfUsed(
        exprs_.tx, "const int " + exprs_.tx + " = " + exprs_.first + " + " + lane + ';', printLane);
  else
    printLane();
  out_.close();
}

void StmtPrinter::printWithCopies(const Stmt &loop) {
  std::function<void()> rest = [&] { print(loop.body); };
  for (Variable *variable : loop.loads) {
    const std::string &all = names_.ofStorage(*variable), slot = exprs_.slotOf(*variable);
    if (variable->storage == Variable::InPlace) {
      // Its construction names only its place in the array.
      rest = [this, variable, inner = std::move(rest), place = all + '[' + slot + ']'] {
        const std::string &name = names_.of(*variable);
        out_.declareIfUsed(name, "auto &" + name + " = " + place + ';', inner);
      };
      declared_.insert(variable);
      continue;
    }
    if (isOverwritten(variable, loop.body)) {
      undeclared_.insert(variable);
      declared_.insert(variable);
      continue;
    }
    if (variable->storage == Variable::Words && variable->type.isArray()) {
      out_.line(declarator(*variable) + "; " + all + ".copyTo(" + names_.of(*variable) + ", " +
                slot + ");");
      continue;
    }
    out_.line(declarator(*variable) + " = " + all +
              (variable->storage == Variable::Words ? ".load(" + slot + ");" : '[' + slot + "];"));
    declared_.insert(variable);
  }
  rest();
  for (const Variable *variable : loop.loads)
    declared_.erase(variable);
  for (const Variable *variable : loop.stores) {
    const std::string &name = names_.of(*variable), slot = exprs_.slotOf(*variable);
    out_.line(names_.ofStorage(*variable) + (variable->storage == Variable::Words
                                                 ? ".store(" + slot + ", " + name + ");"
                                                 : '[' + slot + "] = " + name + ';'));
  }
}

} // namespace cu2cpp::plan
