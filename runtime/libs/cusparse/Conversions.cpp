// Conversions between dense, CSR, CSC and COO matrices, and the sorting of their entries.
#include "Operands.h"

#include <numeric>

using namespace cu2cpp;
using namespace cu2cpp::sparse;

Pattern sparse::groupByRow(const cusparseSpMatDescr &matrix, bool transposed) {
  Pattern pattern = {std::vector<int>((transposed ? matrix.columns : matrix.rows) + 1),
                     std::vector<int>(matrix.nnz), std::vector<int>(matrix.nnz)};
  matrix.forEntries(
      [&](int, int row, int column) { ++pattern.offsets[(transposed ? column : row) + 1]; });
  std::partial_sum(pattern.offsets.begin(), pattern.offsets.end(), pattern.offsets.begin());
  std::vector<int> next = pattern.offsets;
  matrix.forEntries([&](int source, int row, int column) {
    const int position = next[transposed ? column : row]++;
    pattern.columns[position] = transposed ? row : column;
    pattern.sources[position] = source;
  });
  return pattern;
}

namespace {

void copyElement(Elements from, Elements to) {
  std::memcpy(to.data, from.data, elementBytes(to.type));
}

cusparseStatus_t checkConversion(cusparseHandle_t handle, cusparseConstDnMatDescr_t dense,
                                 cusparseConstSpMatDescr_t sparse) {
  if (!handle || !dense || !sparse || dense->rowsAfterOp() != sparse->rows ||
      dense->columnsAfterOp() != sparse->columns)
    return CUSPARSE_STATUS_INVALID_VALUE;
  return dense->type == sparse->type ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_NOT_SUPPORTED;
}

/// Calls `visit(row, column)` for each element that is not zero; rows may be visited side by side.
template <class Visit> void forNonzeros(const cusparseDnMatDescr &dense, const Visit &visit) {
  forRanges(dense.rowsAfterOp(), 1, [&](size_t begin, size_t end) {
    std::vector<Number> line(dense.columnsAfterOp());
    for (int row = int(begin); row < int(end); ++row) {
      Elements(dense.at(row, 0).data, dense.type, dense.isTransposed() ? 1 : dense.leading)
          .read(line.data(), line.size());
      for (int column = 0; column < int(line.size()); ++column)
        if (line[column] != 0.0)
          visit(row, column);
    }
  });
}

std::vector<int> offsetsOfNonzeros(const cusparseDnMatDescr &dense) {
  std::vector<int> offsets(dense.rowsAfterOp() + 1);
  forNonzeros(dense, [&](int row, int) { ++offsets[row + 1]; });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return offsets;
}

/// The matrix whose rows are the lines that `sparse` stores.
cusparseDnMatDescr inOrderOf(const cusparseSpMatDescr &sparse, const cusparseDnMatDescr &dense) {
  return sparse.format == CUSPARSE_FORMAT_CSC ? dense.after(CUSPARSE_OPERATION_TRANSPOSE) : dense;
}

void writeAll(const std::vector<int> &values, const Indices &out) {
  for (size_t i = 0; out.data && i < values.size(); ++i)
    out.set(i, values[i]);
}

cusparseStatus_t countNonzeros(cusparseHandle_t handle, cusparseDirection_t direction,
                               const Matrix &matrix, int *counts, int *total) {
  if (!handle || !matrix.isValid() || !counts || !total ||
      unsigned(direction) > CUSPARSE_DIRECTION_COLUMN)
    return CUSPARSE_STATUS_INVALID_VALUE;
  const auto describe = [=](Accesses &accesses) {
    accesses.reads("A", matrix.footprint());
    accesses.writes(
        "the counts",
        vectorAt(counts, direction == CUSPARSE_DIRECTION_ROW ? matrix.rows : matrix.columns));
  };
  return produce(handle, total, sizeof *total, describe, [=] {
    const std::vector<int> offsets =
        offsetsOfNonzeros(cusparseDnMatDescr{matrix}.after(cusparseOperation_t(direction)));
    std::transform(offsets.begin() + 1, offsets.end(), offsets.begin(), counts, std::minus());
    *total = offsets.back();
  });
}

/// Sorts `count` entries by `major` and then `minor`, and moves `permutation` along. Equal entries
/// keep their order. Only `major` must be there.
void sortEntries(int count, int *major, int *minor, int *permutation) {
  std::vector<std::array<int, 4>> entries(count);
  for (int k = 0; k < count; ++k)
    entries[k] = {major[k], minor ? minor[k] : 0, k, permutation ? permutation[k] : 0};
  std::ranges::sort(entries);
  for (int k = 0; k < count; ++k) {
    major[k] = entries[k][0];
    if (minor)
      minor[k] = entries[k][1];
    if (permutation)
      permutation[k] = entries[k][3];
  }
}

/// Describes sortEntries().
auto sortedEntries(int count, const int *major, const int *minor, const int *permutation) {
  return [=](Accesses &accesses) {
    accesses.updates("the indices", vectorAt(major, count));
    accesses.addIfGiven("the indices", Use::Update, vectorAt(minor, count));
    accesses.addIfGiven("the permutation", Use::Update, vectorAt(permutation, count));
  };
}

cusparseStatus_t checkCounts(cusparseHandle_t handle, std::initializer_list<int> counts,
                             cusparseIndexBase_t base = {}) {
  return validIf(handle && std::min(counts) >= 0 && unsigned(base) <= CUSPARSE_INDEX_BASE_ONE);
}

} // namespace

cusparseStatus_t cusparseSparseToDense_bufferSize(CU2CPP_TO_DENSE, size_t *bytes) {
  return answerSize(checkConversion(handle, dense, sparse), bytes);
}

cusparseStatus_t cusparseSparseToDense(CU2CPP_TO_DENSE, void *) {
  if (const cusparseStatus_t status = checkConversion(handle, dense, sparse))
    return status;
  const auto describe = [in = *sparse, out = *dense](Accesses &accesses) {
    in.declare(accesses, Use::Read);
    accesses.writes("the dense matrix", out.footprint());
  };
  return queue(handle, {}, describe, [in = *sparse, out = *dense] {
    out.forColumns([&](size_t index) {
      std::memset(out.column(index).data, 0, out.rows * elementBytes(out.type));
    });
    in.forEntries([&](int k, int row, int column) {
      copyElement(Elements(in.values, in.type).from(k), out.at(row, column));
    });
  });
}

cusparseStatus_t cusparseDenseToSparse_bufferSize(CU2CPP_TO_SPARSE, size_t *bytes) {
  return answerSize(checkConversion(handle, dense, sparse), bytes);
}

cusparseStatus_t cusparseDenseToSparse_analysis(CU2CPP_TO_SPARSE, void *) {
  if (const cusparseStatus_t status = checkConversion(handle, dense, sparse))
    return status;
  const auto describe = [&](Accesses &accesses) {
    accesses.reads("the dense matrix", dense->footprint());
    if (sparse->format != CUSPARSE_FORMAT_COO)
      accesses.addIfGiven("the offsets", Use::Write, sparse->outerFootprint());
  };
  return runNow(handle, describe, [&] {
    const std::vector<int> offsets = offsetsOfNonzeros(inOrderOf(*sparse, *dense));
    sparse->nnz = offsets.back();
    if (sparse->format != CUSPARSE_FORMAT_COO)
      writeAll(offsets, sparse->outer);
  });
}

cusparseStatus_t cusparseDenseToSparse_convert(CU2CPP_TO_SPARSE, void *) {
  if (const cusparseStatus_t status = checkConversion(handle, dense, sparse))
    return status;
  const auto describe = [in = *dense, out = *sparse](Accesses &accesses) {
    accesses.reads("the dense matrix", in.footprint());
    out.declare(accesses, Use::Write);
  };
  return queue(handle, {}, describe, [in = inOrderOf(*sparse, *dense), out = *sparse] {
    std::vector<int> next = offsetsOfNonzeros(in);
    if (out.format != CUSPARSE_FORMAT_COO)
      writeAll(next, out.outer);
    forNonzeros(in, [&](int row, int column) {
      const int k = next[row]++;
      if (k >= out.nnz) // The matrix has changed since its analysis.
        return;
      if (out.format == CUSPARSE_FORMAT_COO)
        out.outer.set(k, row);
      out.inner.set(k, column);
      copyElement(in.at(row, column), Elements(out.values, out.type).from(k));
    });
  });
}

cusparseStatus_t cusparseCsr2cscEx2_bufferSize(cusparseHandle_t handle, int m, int n, int nnz,
                                               const void *, const int *, const int *, void *,
                                               int *, int *, cudaDataType, cusparseAction_t,
                                               cusparseIndexBase_t base, cusparseCsr2CscAlg_t,
                                               size_t *bytes) {
  return answerSize(checkCounts(handle, {m, n, nnz}, base), bytes);
}

cusparseStatus_t cusparseCsr2cscEx2(CU2CPP_CSR2CSC, void *) {
  const auto describe = [=](Accesses &accesses) {
    accesses.reads("the row offsets", vectorAt(rowOffsets, nnz > 0 ? m + 1L : 0));
    accesses.reads("the column indices", vectorAt(columns, nnz));
    accesses.addIfGiven("the column offsets", Use::Write, vectorAt(columnOffsets, n + 1L));
    accesses.addIfGiven("the row indices", Use::Write, vectorAt(rows, nnz));
    const int copied = action == CUSPARSE_ACTION_NUMERIC ? nnz : 0;
    accesses.reads("the CSR values", footprintOf({csrValues, type}, copied));
    accesses.writes("the CSC values", footprintOf({cscValues, type}, copied));
  };
  return queue(
      handle,
      elementBytes(type) ? checkCounts(handle, {m, n, nnz}, base) : CUSPARSE_STATUS_NOT_SUPPORTED,
      describe, [=] {
        const auto indices = [&](const int *data) {
          return Indices{data, CUSPARSE_INDEX_32I, base};
        };
        const Pattern pattern = groupByRow({CUSPARSE_FORMAT_CSR, m, n, nnz, indices(rowOffsets),
                                            indices(columns), csrValues, type},
                                           true);
        writeAll(pattern.offsets, indices(columnOffsets));
        writeAll(pattern.columns, indices(rows));
        for (int k = 0; action == CUSPARSE_ACTION_NUMERIC && k < nnz; ++k)
          copyElement(Elements(csrValues, type).from(pattern.sources[k]),
                      Elements(cscValues, type).from(k));
      });
}

cusparseStatus_t cusparseXcoo2csr(cusparseHandle_t handle, const int *rows, int nnz, int m,
                                  int *offsets, cusparseIndexBase_t base) {
  const auto describe = [=](Accesses &accesses) {
    accesses.reads("the row indices", vectorAt(rows, nnz));
    accesses.writes("the row offsets", vectorAt(offsets, m + 1L));
  };
  return queue(handle, checkCounts(handle, {m, nnz}, base), describe, [=] {
    for (int row = 0; row <= m; ++row)
      offsets[row] = int(std::lower_bound(rows, rows + nnz, row + base) - rows) + base;
  });
}

cusparseStatus_t cusparseXcsr2coo(cusparseHandle_t handle, const int *offsets, int nnz, int m,
                                  int *rows, cusparseIndexBase_t base) {
  const auto describe = [=](Accesses &accesses) {
    accesses.reads("the row offsets", vectorAt(offsets, nnz > 0 ? m + 1L : 0));
    accesses.writes("the row indices", vectorAt(rows, nnz));
  };
  return queue(handle, checkCounts(handle, {m, nnz}, base), describe, [=] {
    for (int row = 0; nnz > 0 && row < m; ++row)
      std::fill(rows + offsets[row] - base, rows + offsets[row + 1] - base, row + base);
  });
}

cusparseStatus_t cusparseCreateIdentityPermutation(cusparseHandle_t handle, int n,
                                                   int *permutation) {
  const auto describe = [=](Accesses &accesses) {
    accesses.writes("the permutation", vectorAt(permutation, n));
  };
  return queue(handle, checkCounts(handle, {n}), describe,
               [=] { std::iota(permutation, permutation + n, 0); });
}

cusparseStatus_t cusparseXcoosort_bufferSizeExt(cusparseHandle_t handle, int m, int n, int nnz,
                                                const int *, const int *, size_t *bytes) {
  return answerSize(checkCounts(handle, {m, n, nnz}), bytes);
}

cusparseStatus_t cusparseXcoosortByRow(cusparseHandle_t handle, int m, int n, int nnz, int *rows,
                                       int *columns, int *permutation, void *) {
  return queue(handle, checkCounts(handle, {m, n, nnz}),
               sortedEntries(nnz, rows, columns, permutation),
               [=] { sortEntries(nnz, rows, columns, permutation); });
}

cusparseStatus_t cusparseXcoosortByColumn(cusparseHandle_t handle, int m, int n, int nnz, int *rows,
                                          int *columns, int *permutation, void *) {
  return queue(handle, checkCounts(handle, {m, n, nnz}),
               sortedEntries(nnz, columns, rows, permutation),
               [=] { sortEntries(nnz, columns, rows, permutation); });
}

cusparseStatus_t cusparseXcsrsort_bufferSizeExt(cusparseHandle_t handle, int m, int n, int nnz,
                                                const int *offsets, const int *columns,
                                                size_t *bytes) {
  return cusparseXcoosort_bufferSizeExt(handle, m, n, nnz, offsets, columns, bytes);
}

cusparseStatus_t cusparseXcsrsort(cusparseHandle_t handle, int m, int n, int nnz,
                                  cusparseMatDescr_t description, const int *offsets, int *columns,
                                  int *permutation, void *) {
  if (!description)
    return CUSPARSE_STATUS_INVALID_VALUE;
  const auto describe = [=](Accesses &accesses) {
    accesses.reads("the offsets", vectorAt(offsets, m > 0 ? m + 1L : 0));
    sortedEntries(nnz, columns, nullptr, permutation)(accesses);
  };
  return queue(handle, checkCounts(handle, {m, n, nnz}), describe, [=, base = description->base] {
    for (int row = 0; row < m; ++row) {
      const int first = offsets[row] - base;
      sortEntries(offsets[row + 1] - offsets[row], columns + first, nullptr,
                  permutation ? permutation + first : nullptr);
    }
  });
}

cusparseStatus_t cusparseXcscsort_bufferSizeExt(cusparseHandle_t handle, int m, int n, int nnz,
                                                const int *offsets, const int *rows,
                                                size_t *bytes) {
  return cusparseXcsrsort_bufferSizeExt(handle, n, m, nnz, offsets, rows, bytes);
}

cusparseStatus_t cusparseXcscsort(cusparseHandle_t handle, int m, int n, int nnz,
                                  cusparseMatDescr_t description, const int *offsets, int *rows,
                                  int *permutation, void *buffer) {
  return cusparseXcsrsort(handle, n, m, nnz, description, offsets, rows, permutation, buffer);
}

#define DEFINE_NNZ(P, T)                                                                           \
  cusparseStatus_t cusparse##P##nnz(cusparseHandle_t handle, cusparseDirection_t direction, int m, \
                                    int n, cusparseMatDescr_t, const T *a, int lda, int *counts,   \
                                    int *total) {                                                  \
    return countNonzeros(handle, direction, {a, kDataType<T>, m, n, lda}, counts, total);          \
  }

CU2CPP_EACH_SPARSE_PRECISION(DEFINE_NNZ)
