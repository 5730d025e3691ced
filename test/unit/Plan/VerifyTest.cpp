// The checks that follow each pass must be able to fail. Each case starts from a sound plan.
#include "Plan/Verify.h"
#include "Plan/Interpreter/Trials.h"

#include "Catch.h"

using namespace cu2cpp::plan;

namespace {

/// `kernel(int *out)`, with no statements yet.
struct Kernel {
  Kernel() {
    TypeNode &node = plan.types.emplace_back();
    node.kind = TypeKind::Pointer;
    node.bytes = sizeof(int *);
    node.elementNode = intType().operator->();
    pointer = Type(node);
    out = &plan.add("out", pointer, Variable::Parameter);
    plan.stage = Stage::Structured;
  }

  static Expr number(int value) { return literal(value, intType()); }
  static Stmt holding(Kind kind, Stmt inner) {
    Stmt outer = marker(kind, {});
    outer.body = only(std::move(inner));
    return outer;
  }

  /// `out[blockIdx.x * blockDim.x + threadIdx.x] = value`
  Stmt store(Expr value) const {
    Expr start = binary(Op::Mul, builtin(Builtin::BlockIdx, Builtin::X),
                        builtin(Builtin::BlockDim, Builtin::X));
    Expr index = binary(Op::Add, std::move(start), builtin(Builtin::ThreadIdx, Builtin::X));
    return assign(subscript(read(*out), std::move(index)), std::move(value), {});
  }

  /// Empty if the plan is sound.
  std::string problem() {
    try {
      verify(plan, "test");
      return "";
    } catch (const Invalid &invalid) {
      return invalid.problem;
    }
  }

  Plan plan;
  Type pointer;
  Variable *out;
};

} // namespace

TEST_CASE_METHOD(Kernel, "a variable is used only in its scope") {
  Variable &x = plan.add("x", intType(), Variable::Value);
  plan.body = {when(literal(1, boolType()), {declare(x, number(1), {}), store(read(x))}, {})};
  REQUIRE(problem().empty());
  plan.body.push_back(store(read(x)));
  CHECK(problem() == "'x' is used outside its scope");
}

TEST_CASE_METHOD(Kernel, "the operands of an operator have one type") {
  plan.body = {store(binary(Op::Add, number(1), number(2)))};
  REQUIRE(problem().empty());
  plan.body[0].value().right() = literal(2, longType());
  CHECK(problem() == "the types of an operator and its operands disagree");
}

TEST_CASE_METHOD(Kernel, "only an object has an address") {
  Variable &x = plan.add("x", intType(), Variable::Object);
  Variable &p = plan.add("p", pointer, Variable::Value);
  plan.body = {declare(x, number(1), {}), declare(p, unary(Op::Address, read(x), pointer), {})};
  REQUIRE(problem().empty());
  x.kind = Variable::Value;
  CHECK(problem() == "'x' is a value, but has an address");
}

TEST_CASE_METHOD(Kernel, "a barrier stands between the loops over strips") {
  plan.stage = Stage::Strips;
  plan.body = {holding(Kind::Strips, store(number(1))), marker(Kind::Barrier, {})};
  REQUIRE(problem().empty());
  plan.body[0].body.push_back(marker(Kind::Barrier, {}));
  CHECK(problem() == "a barrier is inside a loop over strips");
}

TEST_CASE_METHOD(Kernel, "an effect is a statement of its own") {
  const Expr atomic = call(Intrinsic::AtomicAdd, {read(*out), number(1)}, intType());
  plan.body = {invoke(atomic, nullptr, {})};
  REQUIRE(problem().empty());
  plan.body = {store(atomic)};
  CHECK(problem() == "an expression has a side effect");
}

TEST_CASE_METHOD(Kernel, "the compiler is promised only what is proved") {
  // A store, and then a load from an array that may be the same one.
  Variable &in = plan.add("in", pointer, Variable::Parameter);
  Variable &x = plan.add("x", intType(), Variable::Value);
  Stmt lanes = holding(Kind::Lanes, store(number(1)));
  lanes.body.push_back(declare(x, subscript(read(in), number(0)), {}));
  lanes.vectors = Vectors::Checked;
  plan.stage = Stage::Stored;
  plan.body = {holding(Kind::Strips, std::move(lanes))};
  REQUIRE(problem().empty());
  plan.body[0].body[0].vectors = Vectors::Proved;
  CHECK(problem() == "the compiler is promised more than is proved");
  in.isRestrict = true;
  CHECK(problem().empty());
}

TEST_CASE_METHOD(Kernel, "the interpreter notices a plan that leaves other bytes") {
  plan.body = {store(number(2))};
  const Trials trials(plan);
  REQUIRE(trials.count() > 0);
  plan.body = {store(binary(Op::Add, number(1), number(1)))};
  CHECK_FALSE(trials.compare(plan));
  plan.body = {store(number(3))};
  CHECK(trials.compare(plan));
}

TEST_CASE_METHOD(Kernel, "a plan with a race gets no trial") {
  plan.body = {assign(subscript(read(*out), number(0)),
                      convert(builtin(Builtin::ThreadIdx, Builtin::X), intType()), {})};
  const Trials trials(plan);
  CHECK(trials.count() == 0);
  CHECK(trials.obstacle() == "a race");
}
