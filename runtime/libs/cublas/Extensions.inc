// The body of Extensions.cpp, for one precision.

cublasStatus_t CUBLAS(geam)(cublasHandle_t handle, cublasOperation_t transa,
                            cublasOperation_t transb, int m, int n, const T *alpha, const T *a,
                            int lda, const T *beta, const T *b, int ldb, T *c, int ldc) {
  const auto routine = [](int rows, int columns, auto aScale, auto aOp, int aLeading, const W *left,
                          auto bScale, auto bOp, int bLeading, const W *right, W *out,
                          int outLeading) {
    add<W>(rows, columns, {valueOf(aScale), aOp, left, size_t(aLeading)},
           {valueOf(bScale), bOp, right, size_t(bLeading)}, out, outLeading);
  };
  // In place, a term must have the layout of C.
  const auto term = [=](const T *matrix, cublasOperation_t op, int matrixLeading) {
    return Checked<const W *>{values(matrix),
                              matrix != c || (op == CUBLAS_OP_N && matrixLeading == ldc)};
  };
  const auto describe = [=](Accesses &accesses) {
    accesses.operand("A", operandAt(a, transa, m, n, lda));
    if (accesses.useOfResult() == Use::Update)
      accesses.reads("B", operandAt(b, transb, m, n, ldb));
    accesses.writes("C", matrixAt(c, m, n, ldc));
  };
  return call(handle, describe, routine, size(m), size(n), factor(alpha), transa,
              leading(lda, storedRows(transa, m, n)), term(a, transa, lda), factor(beta), transb,
              leading(ldb, storedRows(transb, m, n)), term(b, transb, ldb), values(c),
              leading(ldc, m));
}

cublasStatus_t CUBLAS(dgmm)(cublasHandle_t handle, cublasSideMode_t side, int m, int n, const T *a,
                            int lda, const T *x, int incx, T *c, int ldc) {
  const auto routine = [=](auto...) {
    const W *diagonal = values(x) + (incx < 0 ? long(1 - triangleOrder(side, m, n)) * incx : 0);
    Matrix{c, kDataType<T>, m, n, ldc}.forColumns([&](size_t column) {
      for (int row = 0; row < m; ++row)
        values(c)[column * ldc + row] =
            values(a)[column * lda + row] *
            diagonal[long(triangleOrder(side, row, int(column))) * incx];
    });
  };
  const auto describe = [=](Accesses &accesses) {
    accesses.reads("A", matrixAt(a, m, n, lda));
    accesses.reads("x", vectorAt(x, triangleOrder(side, m, n), incx));
    accesses.writes("C", matrixAt(c, m, n, ldc));
  };
  return call(handle, describe, routine, side, size(m), size(n), leading(lda, m), leading(ldc, m));
}

cublasStatus_t CUBLAS(gemvBatched)(cublasHandle_t handle, cublasOperation_t trans, int m, int n,
                                   const T *alpha, const T *const a[], int lda, const T *const x[],
                                   int incx, const T *beta, T *const y[], int incy, int batches) {
  const auto routine = [=](auto op, auto productScale, auto outputScale, auto...) {
    forBatches(batches, factorCost(m, n), [&](int i) {
      CU2CPP_CBLAS(W, gemv)(CblasColMajor, op, m, n, productScale, a[i], lda, x[i], incx,
                            outputScale, y[i], incy);
    });
  };
  const auto describe = [=](Accesses &accesses) {
    if (accesses.hasProduct()) {
      accesses.addListed("A", Use::Read, listedAt(a, m, n, lda), batches);
      accesses.addListed("x", Use::Read, listedAt(x, 1, storedRows(trans, n, m), std::abs(incx)),
                         batches);
    }
    accesses.addListed("y", accesses.useOfResult(),
                       listedAt(y, 1, storedRows(trans, m, n), std::abs(incy)), batches);
  };
  return call(handle, describe, routine, trans, factor(alpha), factor(beta), size(m), size(n),
              size(batches), leading(lda, m), step(incx), step(incy));
}

cublasStatus_t CUBLAS(gemvStridedBatched)(cublasHandle_t handle, cublasOperation_t trans, int m,
                                          int n, const T *alpha, const T *a, int lda,
                                          long long strideA, const T *x, int incx,
                                          long long strideX, const T *beta, T *y, int incy,
                                          long long strideY, int batches) {
  const auto routine = [=](auto op, auto productScale, auto outputScale, auto...) {
    forBatches(batches, factorCost(m, n), [&](int i) {
      CU2CPP_CBLAS(W, gemv)(CblasColMajor, op, m, n, productScale, a + i * strideA, lda,
                            x + i * strideX, incx, outputScale, y + i * strideY, incy);
    });
  };
  const auto describe = [=](Accesses &accesses) {
    accesses.operand("A", matrixAt(a, m, n, lda).batched(batches, strideA));
    accesses.operand("x", vectorAt(x, storedRows(trans, n, m), incx).batched(batches, strideX));
    accesses.result("y", vectorAt(y, storedRows(trans, m, n), incy).batched(batches, strideY));
  };
  return call(handle, describe, routine, trans, factor(alpha), factor(beta), size(m), size(n),
              size(batches), leading(lda, m), step(incx), step(incy));
}

cublasStatus_t CUBLAS(trsmBatched)(cublasHandle_t handle, cublasSideMode_t side, CU2CPP_TRIANGLE,
                                   int m, int n, const T *alpha, const T *const a[], int lda,
                                   T *const b[], int ldb, int batches) {
  const auto routine = [=](int count, int aLeading, int bLeading, auto... shared) {
    forBatches(count, factorCost(m, n), [&](int i) {
      CU2CPP_CBLAS(W, trsm)(CblasColMajor, shared..., a[i], aLeading, b[i], bLeading);
    });
  };
  const auto describe = [=](Accesses &accesses) {
    const int order = triangleOrder(side, m, n);
    if (accesses.hasProduct())
      accesses.addListed(
          "A", Use::Read,
          listedAt(a, order, order, lda)
              .triangle(uplo == CUBLAS_FILL_MODE_LOWER, diag == CUBLAS_DIAG_NON_UNIT),
          batches);
    accesses.addListed("B", accesses.hasProduct() ? Use::Update : Use::Write,
                       listedAt(b, m, n, ldb), batches);
  };
  return call(handle, describe, routine, size(batches), leading(lda, triangleOrder(side, m, n)),
              leading(ldb, m), side, uplo, trans, diag, size(m), size(n), factor(alpha));
}

cublasStatus_t CUBLAS(getrfBatched)(cublasHandle_t handle, int n, T *const a[], int lda,
                                    int *pivots, int *infos, int batches) {
  const auto describe = [=](Accesses &accesses) {
    accesses.addListed("A", Use::Update, listedAt(a, n, n, lda), batches);
    accesses.addIfGiven("the pivots", Use::Write, vectorAt(pivots, long(n) * batches));
    accesses.addIfGiven("the infos", Use::Write, vectorAt(infos, batches));
  };
  return solveEach(handle, n >= 0 && lda >= std::max(n, 1), batches, factorCost(n, n), describe,
                   [=](int i) {
                     const int info = factorLu(n, n, values(a[i]), lda, pivotsOf(pivots, n, i));
                     if (infos)
                       infos[i] = info;
                   });
}

cublasStatus_t CUBLAS(getrsBatched)(cublasHandle_t handle, cublasOperation_t trans, int n, int nrhs,
                                    const T *const a[], int lda, const int *pivots, T *const b[],
                                    int ldb, int *info, int batches) {
  const bool valid =
      checkArguments(info, {isValid(trans), n >= 0, nrhs >= 0, true, lda >= std::max(n, 1), true,
                            true, ldb >= std::max(n, 1)});
  const auto describe = [=](Accesses &accesses) {
    accesses.addListed("A", Use::Read, listedAt(a, n, n, lda), batches);
    accesses.addIfGiven("the pivots", Use::Read, vectorAt(pivots, long(n) * batches));
    accesses.addListed("B", Use::Update, listedAt(b, n, nrhs, ldb), batches);
  };
  return solveEach(handle, valid, batches, factorCost(n, nrhs), describe, [=](int i) {
    solveLu(trans, n, nrhs, values(a[i]), lda, pivotsOf(pivots, n, i), values(b[i]), ldb);
  });
}

cublasStatus_t CUBLAS(getriBatched)(cublasHandle_t handle, int n, const T *const a[], int lda,
                                    const int *pivots, T *const c[], int ldc, int *infos,
                                    int batches) {
  const bool valid = n >= 0 && std::min(lda, ldc) >= std::max(n, 1) && infos;
  const auto describe = [=](Accesses &accesses) {
    accesses.addListed("A", Use::Read, listedAt(a, n, n, lda), batches);
    accesses.addIfGiven("the pivots", Use::Read, vectorAt(pivots, long(n) * batches));
    accesses.addListed("C", Use::Write, listedAt(c, n, n, ldc), batches);
    accesses.addIfGiven("the infos", Use::Write, vectorAt(infos, batches));
  };
  return solveEach(handle, valid, batches, factorCost(n, n), describe, [=](int i) {
    infos[i] = 0;
    for (int k = n - 1; k >= 0; --k) {
      W *column = values(c[i]) + size_t(k) * ldc;
      std::fill_n(column, n, W());
      column[k] = 1;
      if (values(a[i])[size_t(k) * lda + k] == W())
        infos[i] = k + 1;
    }
    solveLu(CUBLAS_OP_N, n, n, values(a[i]), lda, pivotsOf(pivots, n, i), values(c[i]), ldc);
  });
}

cublasStatus_t CUBLAS(geqrfBatched)(cublasHandle_t handle, int m, int n, T *const a[], int lda,
                                    T *const tau[], int *info, int batches) {
  const bool valid = checkArguments(info, {m >= 0, n >= 0, true, lda >= std::max(m, 1)});
  const auto describe = [=](Accesses &accesses) {
    accesses.addListed("A", Use::Update, listedAt(a, m, n, lda), batches);
    accesses.addListed("tau", Use::Write, listedAt(tau, std::min(m, n), 1, 0), batches);
  };
  return solveEach(handle, valid, batches, factorCost(m, n), describe,
                   [=](int i) { factorQr(m, n, values(a[i]), lda, values(tau[i])); });
}

cublasStatus_t CUBLAS(gelsBatched)(cublasHandle_t handle, cublasOperation_t trans, int m, int n,
                                   int nrhs, T *const a[], int lda, T *const c[], int ldc,
                                   int *info, int *infos, int batches) {
  const bool valid = checkArguments(info, {isValid(trans), m >= 0, n >= 0, nrhs >= 0, true,
                                           lda >= std::max(m, 1), true, ldc >= std::max(m, 1)});
  if (valid && (m < n || trans != CUBLAS_OP_N))
    return CUBLAS_STATUS_NOT_SUPPORTED;
  const auto describe = [=](Accesses &accesses) {
    accesses.addListed("A", Use::Update, listedAt(a, m, n, lda), batches);
    accesses.addListed("C", Use::Update, listedAt(c, m, nrhs, ldc), batches);
    accesses.addIfGiven("the infos", Use::Write, vectorAt(infos, batches));
  };
  return solveEach(handle, valid, batches, factorCost(m, n), describe, [=](int i) {
    int status = 0;
    withWorkspace<W>([&](W *work, int workSize) {
      CU2CPP_LAPACK(W, gels)('N', m, n, nrhs, a[i], lda, c[i], ldc, work, workSize, status, 1);
    });
    if (infos)
      infos[i] = status;
  });
}
