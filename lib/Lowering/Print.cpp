#include "Lowering/Print.h"

#include "Lowering/Costs.h"
#include "Lowering/PrintExpr.h"
#include "Lowering/Walk.h"

#include <sstream>

namespace cu2cpp::plan {
namespace {

std::string extentsOf(const Type &type) {
  std::string result;
  for (const unsigned extent : type.extents)
    result += '[' + (extent ? std::to_string(extent) : "") + ']';
  return result;
}

std::string declarator(const Type &type, const std::string &name) {
  return type.name + (type.name.ends_with('*') ? "" : " ") + name + extentsOf(type);
}

std::string declarator(const Variable &variable, const std::string &name) {
  return (variable.alignment > 1 ? "__align__(" + std::to_string(variable.alignment) + ") " : "") +
         declarator(variable.type, name);
}

/// As a last argument.
std::string strideOf(const Expr &affine) {
  return affine.stride == 1 ? "" : ", " + std::to_string(affine.stride);
}

bool isIdle(const Stmt &stmt) {
  if (stmt.kind == Kind::Declare)
    return !stmt.value && stmt.variable->storage != Variable::None;
  const bool holder = stmt.kind == Kind::Lanes || stmt.kind == Kind::Strips ||
                      (stmt.kind == Kind::If && stmt.value && isPure(*stmt.value));
  return holder && std::ranges::all_of(stmt.body, isIdle) && stmt.other.empty();
}

class Printer {
public:
  Printer(const Plan &plan, bool withLines) : plan_(plan), exprs_(plan), withLines_(withLines) {}

  std::string statements() && {
    print(plan_.body);
    return std::move(out_);
  }

  std::string form(const std::string &parameters) && {
    const Geometry &geometry = plan_.geometry;
    const std::string rest = parameters.empty() ? "" : ", " + parameters;
    const auto flag = [](bool value) { return value ? ", true" : ", false"; };
    line("CU2CPP_LOWERED_BEGIN");
    open("struct cu2cpp_block");
    line("CU2CPP_GEOMETRY(" + std::to_string(geometry.dimensions) + flag(geometry.warps) +
         flag(geometry.flat) + flag(geometry.fused) + ", " + std::to_string(geometry.fusedAt) +
         (geometry.transposed ? ", true) // Here x and y have changed places." : ")"));
    open("static bool cu2cpp_accepts(const cu2cpp::Extents &launch" + rest + ')');
    std::string conditions;
    for (const std::string &one : plan_.requirements)
      conditions += (conditions.empty() ? "" : " &&\n" + indent_ + "       ") + one;
    line("return " + (conditions.empty() ? "true" : conditions) + ';');
    close();
    for (const std::string &member : plan_.members)
      line(member);
    width_ = exprs_.freshName("width");
    open("CU2CPP_FLATTEN void operator()(CU2CPP_BLOCK(" + width_ + ')' + rest + ')');
    prologue();
    print(plan_.body);
    close();
    close(";");
    line("CU2CPP_LOWERED_END");
    std::string shapes;
    for (const Shape &shape : plan_.shapes)
      shapes += ", cu2cpp::Shape<" + std::to_string(shape[0]) + ", " + std::to_string(shape[1]) +
                ", " + std::to_string(shape[2]) + '>';
    line("using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block" + shapes + ">;");
    return std::move(out_);
  }

private:
  void line(const std::string &text) { out_ += indent_ + text + '\n'; }

  void open(const std::string &head, const std::string &note = "") {
    line(head + (head.empty() ? "{" : " {") + (note.empty() ? "" : " // " + note));
    indent_ += "  ";
  }

  void close(const std::string &tail = "") {
    indent_.resize(indent_.size() - 2);
    line('}' + tail);
  }

  void markLine(const Place &place) {
    if (withLines_)
      out_ += place.directive;
  }

  void prologue() {
    line("CU2CPP_FUSED");
    for (const std::string &definition : plan_.definitions)
      line(definition);
    for (const Stmt &table : plan_.tables)
      line("static const " + simple(table) + ';');
    for (const Variable *variable : variablesIn(plan_.body)) {
      if (variable->home != Variable::Shared && variable->home != Variable::DynamicShared)
        continue;
      const std::string name = exprs_.nameOf(*variable), type = sharedTypeName(name);
      const std::string both = type + ", " + name;
      line("typedef " + declarator(variable->type, type) + "; " +
           (variable->home == Variable::Shared
                ? "CU2CPP_SHARED_OF(" + both + ", " + std::to_string(variable->alignment) + ");"
                : "CU2CPP_DYNAMIC_SHARED_OF(" + both + ");"));
    }
  }

  void print(const Body &body) {
    for (const Stmt &stmt : body) {
      for (const Variable *variable : stmt.arrays)
        declareStorage(*variable);
      std::istringstream comment(stmt.kind == Kind::Scope ? "" : stmt.comment);
      for (std::string one; std::getline(comment, one);)
        line(one);
      if (!isIdle(stmt))
        print(stmt);
    }
  }

  void declareStorage(const Variable &variable) {
    const Type &type = variable.type;
    if (variable.storage == Variable::None) {
      line(declarator(variable, exprs_.nameOf(variable)) + "{};");
      declared_.insert(&variable);
      return;
    }
    const unsigned count = variable.wholeBlock ? kMaxThreads : stripWidth_;
    const std::string name = exprs_.storageOf(variable), size = std::to_string(count);
    if (variable.storage == Variable::Words || variable.storage == Variable::InPlace) {
      const bool aligned = variable.storage == Variable::InPlace && variable.alignment > 1;
      line(std::string("cu2cpp::") + (variable.storage == Variable::Words ? "Words<" : "InPlace<") +
           type.name + extentsOf(type) + ", " + size +
           (aligned ? ", " + std::to_string(variable.alignment) : "") + "> " + name + ';');
      return;
    }
    // A mask as wide as the data vectorises best. The padding keeps arrays in different cache sets.
    Type stored = type.kind == Type::Bool && !type.isArray() ? intType() : type;
    stored.extents.push_back(count < 256 ? count : count + 16);
    line("alignas(64) " + declarator(stored, name) + ';');
  }

  void print(const Stmt &stmt) {
    switch (stmt.kind) {
    case Kind::Declare:
    case Kind::Evaluate:
      if (const std::string text = simple(stmt); !text.empty()) {
        markLine(stmt.place);
        line(text + ';');
      }
      return;
    case Kind::If:
      return printIf(stmt);
    case Kind::Loop:
      return printLoop(stmt);
    case Kind::Scope:
      open("scope" + std::to_string(stmt.label) + ':');
      print(stmt.body);
      return close();
    case Kind::Jump:
      return line("leave scope" + std::to_string(stmt.label) + ';');
    case Kind::Barrier:
      return line("// The block's threads meet here.");
    case Kind::WarpSync:
      return line("// The warp's lanes meet here.");
    case Kind::Strips:
      return printStrips(stmt);
    case Kind::Lanes:
      return printLanes(stmt);
    case Kind::Narrow:
      return stmt.value && stmt.value->op == Op::Within ? printInterior(stmt, *stmt.value)
                                                        : printNarrow(stmt);
    }
  }

  std::string simple(const Stmt &stmt) {
    std::string value = stmt.value ? exprs_.print(*stmt.value) : "";
    if (stmt.kind == Kind::Evaluate)
      return value;
    const Variable &variable = *stmt.variable;
    const std::string &name = exprs_.nameOf(variable);
    if (variable.storage == Variable::InPlace)
      return "new (" + exprs_.storageOf(variable) + ".address(" + exprs_.slotOf(variable) + ")) " +
             (variable.type.isArray()
                  ? "cu2cpp::Boxed<" + variable.type.name + extentsOf(variable.type) + '>' +
                        (stmt.value ? '{' + value + '}' : "")
                  : variable.type.name + '(' + value + ')');
    if (declared_.contains(&variable) || variable.storage == Variable::Columns)
      return stmt.value ? name + " = " + value : "";
    // What is left unset would seem to be carried from one lane to the next.
    const bool cleared = variable.type.isScalar() ||
                         (exprs_.inVectorLoop && !variable.type.isArray() && variable.type.plain);
    return declarator(variable, name) + (stmt.value ? " = " + value : cleared ? "{}" : "");
  }

  void printIf(const Stmt &stmt) {
    if (stmt.value && stmt.value->op == Op::Cut)
      return printRuns(stmt, *stmt.value);
    markLine(stmt.place);
    open("if (" + exprs_.print(stmt.value.value_or(Expr())) + ')');
    print(stmt.body);
    if (!stmt.other.empty()) {
      indent_.resize(indent_.size() - 2);
      open("} else");
      print(stmt.other);
    }
    close();
  }

  /// The call that picks, from `lanes`, those that pass a comparison.
  std::string bound(const Expr &test, const std::string &lanes, const char *method) {
    static const std::map<std::string, std::string> kNames = {
        {"<", "Below"}, {"<=", "AtMost"}, {">", "Above"}, {">=", "AtLeast"}, {"==", "Equal"}};
    const Expr &index = test.operands[0];
    return lanes + '.' + method + "<cu2cpp::" + kNames.at(test.text) + ", " + index.type.name +
           ">(" + exprs_.print(index.operands[0]) + ", " + exprs_.print(test.operands[1]) +
           strideOf(index) + ')';
  }

  void printLoop(const Stmt &loop) {
    const bool initInHead = loop.init.size() == 1 && !loop.narrows;
    const bool stepInHead = std::ranges::all_of(loop.other, [](const Stmt &one) {
      return one.kind == Kind::Evaluate && one.arrays.empty();
    });
    if (!initInHead)
      print(loop.init);
    std::string head = "for (" + (initInHead ? simple(loop.init[0]) : "");
    const std::string outer = exprs_.lanes;
    if (loop.narrows && loop.value) {
      const std::string &live = exprs_.lanes = exprs_.freshName("looping");
      head +=
          "cu2cpp::Lanes " + live + " = " + outer + "; " +
          bound(*loop.value, live, loop.value->operands[0].exact ? "narrow" : "narrowAcrossWrap");
    } else {
      head += ';' + (loop.value ? ' ' + exprs_.print(*loop.value) : "");
    }
    head += ';';
    for (size_t i = 0; stepInHead && i < loop.other.size(); ++i)
      head += (i ? ", " : " ") + simple(loop.other[i]);
    if (loop.unroll)
      line("CU2CPP_UNROLL");
    markLine(loop.place);
    open(head + ')');
    print(loop.body);
    for (const Variable *exit : loop.exits)
      line("if (!" + exprs_.nameOf(*exit) + ") break;");
    if (!stepInHead)
      print(loop.other);
    close();
    exprs_.lanes = outer;
  }

  void printNarrow(const Stmt &stmt) {
    const Expr test = stmt.value.value_or(Expr());
    const Expr &index = test.operands[0];
    const std::string outer = exprs_.lanes;
    std::string all = outer;
    markLine(stmt.place);
    if (!index.exact) {
      all = exprs_.freshName("part");
      open("for (const cu2cpp::Lanes " + all + " : " + outer + ".cutAtWrap<" + index.type.name +
               ">(" + exprs_.print(index.operands[0]) + strideOf(index) + "))",
           "once, unless the index wraps");
    }
    const std::string passed = exprs_.lanes = exprs_.freshName("passed");
    const std::string declaration =
        "const cu2cpp::Lanes " + passed + " = " + bound(test, all, "where");
    if (!stmt.other.empty())
      line(declaration + ';');
    open("if (" + (stmt.other.empty() ? declaration : passed) + ')');
    print(stmt.body);
    close();
    if (!stmt.other.empty()) {
      exprs_.lanes = exprs_.freshName("failed");
      open("if (const cu2cpp::Lanes " + exprs_.lanes + " = " + all + ".without(" + passed + "))");
      print(stmt.other);
      close();
    }
    if (!index.exact)
      close();
    exprs_.lanes = outer;
  }

  void printInterior(const Stmt &stmt, const Expr &test) {
    const std::string outer = exprs_.lanes, inside = exprs_.freshName("interior");
    markLine(stmt.place);
    line("const cu2cpp::Lanes " + inside + " = " + outer + ".within<" + test.operands[0].type.name +
         ">(" + exprs_.print(test.operands[0].operands[0]) + ", " + exprs_.print(test.operands[1]) +
         ", " + exprs_.print(test.operands[2]) + ");");
    open("if (" + (exprs_.lanes = inside) + ')', "the threads that no border affects");
    print(stmt.body);
    close();
    exprs_.lanes = exprs_.freshName("border");
    open("for (const cu2cpp::Lanes " + exprs_.lanes + " : " + outer + ".around(" + inside + "))",
         "those on either side");
    print(stmt.other);
    close();
    exprs_.lanes = outer;
  }

  void printRuns(const Stmt &stmt, const Expr &cut) {
    const std::string lanes = exprs_.lanes, runFirst = exprs_.runFirst;
    if (stmt.level == Level::Lane) {
      // In a loop over lanes, each is a run of its own.
      exprs_.runFirst = exprs_.tx;
      open("");
    } else {
      const Expr &index = cut.operands[0];
      const std::string &run = exprs_.lanes = exprs_.freshName("run");
      open("for (cu2cpp::Lanes " + run + " = " + lanes + ".beforeRuns(); " + lanes + ".nextRun<" +
               index.type.name + ">(" + run + ", " + exprs_.print(index.operands[0]) + ", " +
               exprs_.print(cut.operands[1]) + ");)",
           "each run of threads with one quotient");
      exprs_.runFirst = run + ".firstTx()";
    }
    print(stmt.body);
    close();
    exprs_.lanes = lanes;
    exprs_.runFirst = runFirst;
  }

  void printStrips(const Stmt &stmt) {
    const Geometry &geometry = plan_.geometry;
    const std::string &first = exprs_.first, &ty = exprs_.ty, &tz = exprs_.tz;
    stripWidth_ = stmt.wide ? kMaxThreads : geometry.width;
    const bool warps = geometry.warps && !stmt.wide;
    const std::string size = std::to_string(stripWidth_);
    const size_t depth = indent_.size();
    const auto openCuts = [&] {
      open("for (int " + first + " = 0; " + first + " < " + width_ + "; " + first + " += " + size +
               ')',
           warps ? "each warp" : "each strip of threads");
    };
    // Rows that lie one above the other often read the same data.
    const bool cutsFirst = geometry.fused && geometry.width <= kMaxThreads;
    if (cutsFirst)
      openCuts();
    if (tz != "0u")
      open("for (unsigned " + tz + " = 0; " + tz + " < blockDim.z; ++" + tz + ')',
           "each layer of the block");
    if (ty != "0u")
      open("for (unsigned " + ty + " = 0; " + ty + " < blockDim.y; ++" + ty + ')',
           "each row of threads");
    if (geometry.cutsRows() && !cutsFirst)
      openCuts();
    if (indent_.size() == depth)
      open("");
    if (ty != "0u" && !geometry.fused)
      line("const long " + exprs_.thread + " = " +
           (tz == "0u" ? ty : '(' + tz + " * blockDim.y + " + ty + ')') + " * blockDim.x" +
           (geometry.cutsRows() ? " + " + first : "") + ';');
    if (allLanes_.empty())
      allLanes_ = exprs_.freshName("lanes");
    line("const cu2cpp::Lanes " + (exprs_.lanes = allLanes_) + " = " +
         (warps && !geometry.flat ? "cu2cpp::wholeWarp(" + first
                                  : "cu2cpp::strip<" + size + ">(" + first + ", " + width_) +
         ");");
    printWithCopies(stmt.body, Level::Strip);
    while (indent_.size() > depth)
      close();
  }

  const char *hintFor(const Stmt &lanes) const {
    if (stripWidth_ != kWarpSize)
      return plan_.geometry.dimensions > 1 && exprs_.lanes == allLanes_ ? "CU2CPP_SIMD_ROW"
                                                                        : "CU2CPP_SIMD";
    const bool whole = plan_.geometry.warps && !plan_.geometry.flat && exprs_.lanes == allLanes_;
    return whole && fitsRegistersAsWarp(lanes) ? "CU2CPP_SIMD_32" : "CU2CPP_SIMD_WARP";
  }

  void printLanes(const Stmt &stmt) {
    const std::string &lane = exprs_.lane, &lanes = exprs_.lanes;
    if (stmt.vectorise)
      line(hintFor(stmt));
    else if (losesByGathers(stmt))
      line("CU2CPP_NO_SIMD");
    markLine(stmt.place);
    if (stmt.value)
      open("for (const int " + lane + " : " + exprs_.print(*stmt.value) + ')',
           "each thread that passes");
    else
      open("for (int " + lane + " = " + lanes + ".begin; " + lane + " < " + lanes + ".end; ++" +
               lane + ')',
           "each thread");
    bool usesTx = false;
    forEachExpr(stmt, [&](const Expr &node) {
      usesTx = usesTx || node.op == Op::Affine || node.op == Op::Tx || node.op == Op::Cut ||
               node.text == "threadIdx.x";
    });
    const bool calleesAsk = effectsIn(stmt) & effect::kThreadIdx;
    if (lane != exprs_.tx && (usesTx || calleesAsk))
      line("const int " + exprs_.tx + " = " + exprs_.first + " + " + lane + ';');
    if (calleesAsk)
      line("cu2cpp::setThreadIdx(" +
           (plan_.geometry.flat
                ? "cu2cpp::threadAt(" + exprs_.tx + ", blockDim));"
                : "{unsigned(" + exprs_.tx + "), " + exprs_.ty + ", " + exprs_.tz + "});"));
    exprs_.inVectorLoop = stmt.vectorise;
    printWithCopies(stmt.body, Level::Lane);
    exprs_.inVectorLoop = false;
    close();
  }

  /// Prints the body of a loop over strips or lanes, between loads and stores of the variables that
  /// outlive it.
  void printWithCopies(const Body &body, Level level) {
    Variables stored, written, startsHere;
    forEachStmt(body, [&](const Stmt &stmt) {
      if (isIdle(stmt))
        return;
      forEachOwnAccess(stmt, [&](Variable &variable, Access access) {
        if (access != Access::Read)
          written.insert(&variable);
      });
      if (stmt.kind == Kind::Declare)
        stored.insert(stmt.variable);
      stored.insert(stmt.exits.begin(), stmt.exits.end());
      if (stmt.value)
        forEachExpr(*stmt.value, [&](const Expr &node) {
          if (node.op == Op::Variable)
            stored.insert(node.variable);
        });
    });
    std::erase_if(stored, [&](const Variable *one) {
      return one->level != level || one->storage == Variable::None ||
             one->storage == Variable::Columns;
    });
    for (const Stmt &stmt : body)
      if (stmt.kind == Kind::Declare && stmt.value && stmt.variable->storage != Variable::InPlace)
        startsHere.insert(stmt.variable);
    for (Variable *variable : stored)
      if (!startsHere.contains(variable)) {
        line(load(*variable));
        declared_.insert(variable);
      }
    print(body);
    for (Variable *variable : stored) {
      declared_.erase(variable);
      const std::string &all = exprs_.storageOf(*variable), &name = exprs_.nameOf(*variable);
      if (written.contains(variable) && variable->storage == Variable::Scalars)
        line(all + '[' + exprs_.slotOf(*variable) + "] = " + name + ';');
      else if (written.contains(variable) && variable->storage == Variable::Words)
        line(all + ".store(" + exprs_.slotOf(*variable) + ", " + name + ");");
    }
  }

  std::string load(const Variable &variable) {
    const std::string &name = exprs_.nameOf(variable), &all = exprs_.storageOf(variable);
    if (variable.storage == Variable::Words)
      return declarator(variable, name) + " = " + all + ".load(" + exprs_.slotOf(variable) + ");";
    return (variable.storage == Variable::InPlace ? "auto &" + name : declarator(variable, name)) +
           " = " + all + '[' + exprs_.slotOf(variable) + "];";
  }

  const Plan &plan_;
  ExprPrinter exprs_;
  bool withLines_;
  unsigned stripWidth_ = 0;
  std::string out_, indent_ = "  ", width_ = "width", allLanes_;
  /// Variables whose Declare statement is printed as an assignment.
  std::set<const Variable *> declared_;
};

} // namespace

std::string printForm(const Plan &plan, const std::string &parameters) {
  return Printer(plan, true).form(parameters);
}

std::string sharedTypeName(const std::string &name) { return "cu2cpp_" + name + "_type"; }

std::string printStatements(const Plan &plan) { return Printer(plan, false).statements(); }

} // namespace cu2cpp::plan
