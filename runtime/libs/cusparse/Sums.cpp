// The sum of two CSR matrices whose rows are sorted.
#include "Operands.h"

#include <climits>

using namespace cu2cpp;
using namespace cu2cpp::sparse;

namespace {

constexpr int kAbsent = -1;

/// Calls `visit(column, inA, inB)` for each column of the row that either matrix has, in order.
template <class Visit> void mergeRow(const Rows &a, const Rows &b, int row, const Visit &visit) {
  const int aEnd = a.offsets[row + 1], bEnd = b.offsets[row + 1];
  for (int i = a.offsets[row], j = b.offsets[row]; i < aEnd || j < bEnd;) {
    const int left = i < aEnd ? a.columns[i] : INT_MAX, right = j < bEnd ? b.columns[j] : INT_MAX;
    const int inA = left <= right ? i++ : kAbsent, inB = right <= left ? j++ : kAbsent;
    visit(std::min(left, right), inA, inB);
  }
}

cusparseStatus_t checkSum(cusparseHandle_t handle, std::initializer_list<int> sizes,
                          std::initializer_list<cusparseMatDescr_t> descriptions) {
  if (!handle || std::min(sizes) < 0)
    return CUSPARSE_STATUS_INVALID_VALUE;
  for (const cusparseMatDescr_t description : descriptions)
    if (const cusparseStatus_t status = checkGeneral(description))
      return status;
  return CUSPARSE_STATUS_SUCCESS;
}

template <class T> cusparseStatus_t add(CU2CPP_GEAM(T, )) {
  if (const cusparseStatus_t status =
          checkSum(handle, {m, n, aCount, bCount}, {aKind, bKind, cKind}))
    return status;
  if (!alpha || !beta)
    return CUSPARSE_STATUS_INVALID_VALUE;
  using W = Value<T>;
  const Rows a(m, *aKind, aOffsets, aColumns), b(m, *bKind, bOffsets, bColumns),
      c(m, *cKind, cOffsets, cColumns);
  const Scalar ofA = handle->scalar(alpha, kDataType<T>), ofB = handle->scalar(beta, kDataType<T>);
  const auto describe = [=](Accesses &accesses) {
    accesses.factor(ofA);
    accesses.factor(ofB);
    a.declare(accesses, Use::Read, aCount);
    b.declare(accesses, Use::Read, bCount);
    accesses.reads("the values of A", vectorAt(aValues, aCount));
    accesses.reads("the values of B", vectorAt(bValues, bCount));
    c.declare(accesses, Use::Read, 0);
    const int entries = m > 0 && accesses.areSafe() ? c.offsets[m] : 0;
    accesses.writes("the column indices of C", vectorAt(cColumns, entries));
    accesses.writes("the values of C", vectorAt(cValues, entries));
  };
  return queue(handle, {}, describe, [=] {
    const W aScale = valueAs<W>(ofA.value()), bScale = valueAs<W>(ofB.value());
    forRanges(m, 1, [&](size_t begin, size_t end) {
      for (int row = int(begin), k = c.offsets[begin]; row < int(end); ++row)
        mergeRow(a, b, row, [&](int column, int inA, int inB) {
          c.columns.set(k, column);
          values(cValues)[k++] = (inA == kAbsent ? W() : aScale * values(aValues)[inA]) +
                                 (inB == kAbsent ? W() : bScale * values(bValues)[inB]);
        });
    });
  });
}

} // namespace

cusparseStatus_t cusparseXcsrgeam2Nnz(cusparseHandle_t handle, int m, int n,
                                      cusparseMatDescr_t aKind, int aCount, const int *aOffsets,
                                      const int *aColumns, cusparseMatDescr_t bKind, int bCount,
                                      const int *bOffsets, const int *bColumns,
                                      cusparseMatDescr_t cKind, int *cOffsets, int *total, void *) {
  if (const cusparseStatus_t status =
          checkSum(handle, {m, n, aCount, bCount}, {aKind, bKind, cKind}))
    return status;
  const Rows a(m, *aKind, aOffsets, aColumns), b(m, *bKind, bOffsets, bColumns),
      c(m, *cKind, cOffsets, nullptr);
  const auto describe = [=](Accesses &accesses) {
    a.declare(accesses, Use::Read, aCount);
    b.declare(accesses, Use::Read, bCount);
    c.declare(accesses, Use::Write, 0);
  };
  return produce(handle, total, sizeof *total, describe, [=] {
    int count = 0;
    for (int row = 0; row < m; ++row) {
      c.offsets.set(row, count);
      mergeRow(a, b, row, [&](int, int, int) { ++count; });
    }
    c.offsets.set(m, count);
    if (total)
      *total = count;
  });
}

#define DEFINE_SUM(P, T)                                                                           \
  cusparseStatus_t cusparse##P##csrgeam2_bufferSizeExt(                                            \
      cusparseHandle_t handle, int m, int n, const T *, cusparseMatDescr_t aKind, int aCount,      \
      const T *, const int *, const int *, const T *, cusparseMatDescr_t bKind, int bCount,        \
      const T *, const int *, const int *, cusparseMatDescr_t cKind, const T *, const int *,       \
      const int *, size_t *bytes) {                                                                \
    return answerSize(checkSum(handle, {m, n, aCount, bCount}, {aKind, bKind, cKind}), bytes);     \
  }                                                                                                \
  cusparseStatus_t cusparse##P##csrgeam2(CU2CPP_GEAM(T, ), void *) {                               \
    return add(handle, m, n, alpha, aKind, aCount, aValues, aOffsets, aColumns, beta, bKind,       \
               bCount, bValues, bOffsets, bColumns, cKind, cValues, cOffsets, cColumns);           \
  }

CU2CPP_EACH_SPARSE_PRECISION(DEFINE_SUM)
