// The body of Classic.cpp, for one precision.

// Level 1

cublasStatus_t V2(JOIN(I, LOWER, amax))(cublasHandle_t handle, int n, const T *x, int incx,
                                        int *result) {
  return produce(handle, result, sizeof *result, readsVector(vectorAt(x, usable(n, incx), incx)),
                 [=] { *result = findExtreme(values(x), n, incx, std::greater()); });
}

cublasStatus_t V2(JOIN(I, LOWER, amin))(cublasHandle_t handle, int n, const T *x, int incx,
                                        int *result) {
  return produce(handle, result, sizeof *result, readsVector(vectorAt(x, usable(n, incx), incx)),
                 [=] { *result = findExtreme(values(x), n, incx, std::less()); });
}

cublasStatus_t V2(CHOOSE(Sasum, Dasum, Scasum, Dzasum))(cublasHandle_t handle, int n, const T *x,
                                                        int incx, Real *result) {
  return produce(handle, result, sizeof *result, readsVector(vectorAt(x, usable(n, incx), incx)),
                 [=] {
                   constexpr long kPiece =
                       4096; // One long chain of additions would lose more than a GPU does.
                   double sum = 0;
                   for (long first = 0; first < usable(n, incx); first += kPiece)
                     sum += JOIN(cblas_, CHOOSE(s, d, sc, dz),
                                 asum)(int(std::min(kPiece, n - first)), x + first * incx, incx);
                   *result = Real(sum);
                 });
}

cublasStatus_t V2(CHOOSE(Snrm2, Dnrm2, Scnrm2, Dznrm2))(cublasHandle_t handle, int n, const T *x,
                                                        int incx, Real *result) {
  return cublasNrm2Ex(handle, n, x, kDataType<T>, incx, result, kDataType<Real>, kDataType<Real>);
}

cublasStatus_t CUBLAS(EITHER(dot, dotu))(cublasHandle_t handle, int n, const T *x, int incx,
                                         const T *y, int incy, T *result) {
  constexpr cudaDataType kType = kDataType<T>;
  return cublasDotEx(handle, n, x, kType, incx, y, kType, incy, result, kType, kType);
}

cublasStatus_t CUBLAS(axpy)(cublasHandle_t handle, int n, const T *alpha, const T *x, int incx,
                            T *y, int incy) {
  return call(handle, Operands{{{{"x", vectorAt(x, n, incx)}, {}}}, {"y", vectorAt(y, n, incy)}},
              CBLAS(axpy), length(n), factor(alpha), x, incx, y, incy);
}

cublasStatus_t CUBLAS(copy)(cublasHandle_t handle, int n, const T *x, int incx, T *y, int incy) {
  return call(handle,
              usesVectors(Use::Read, vectorAt(x, n, incx), Use::Write, vectorAt(y, n, incy)),
              CBLAS(copy), n, x, incx, y, incy);
}

cublasStatus_t CUBLAS(scal)(cublasHandle_t handle, int n, const T *alpha, T *x, int incx) {
  return scaleVector(handle, n, {alpha, kDataType<T>}, {x, kDataType<T>, incx});
}

cublasStatus_t CUBLAS(swap)(cublasHandle_t handle, int n, T *x, int incx, T *y, int incy) {
  return call(handle,
              usesVectors(Use::Update, vectorAt(x, n, incx), Use::Update, vectorAt(y, n, incy)),
              CBLAS(swap), n, x, incx, y, incy);
}

#if IS_COMPLEX
cublasStatus_t CUBLAS(dotc)(cublasHandle_t handle, int n, const T *x, int incx, const T *y,
                            int incy, T *result) {
  constexpr cudaDataType kType = kDataType<T>;
  return cublasDotcEx(handle, n, x, kType, incx, y, kType, incy, result, kType, kType);
}

cublasStatus_t CUBLAS(CHOOSE(, , sscal, dscal))(cublasHandle_t handle, int n, const Real *alpha,
                                                T *x, int incx) {
  return scaleVector(handle, n, {alpha, kDataType<Real>}, {x, kDataType<T>, incx});
}
#else
cublasStatus_t CUBLAS(rot)(cublasHandle_t handle, int n, T *x, int incx, T *y, int incy, const T *c,
                           const T *s) {
  return call(handle,
              usesVectors(Use::Update, vectorAt(x, n, incx), Use::Update, vectorAt(y, n, incy)),
              CBLAS(rot), length(n), x, incx, y, incy, factor(c), factor(s));
}

cublasStatus_t CUBLAS(rotg)(cublasHandle_t handle, T *a, T *b, T *c, T *s) {
  return produceFromScalars<4>(
      handle,
      {{{"a", a, Use::Update}, {"b", b, Use::Update}, {"c", c, Use::Write}, {"s", s, Use::Write}}},
      sizeof(T), [=] { CBLAS(rotg)(a, b, c, s); });
}

cublasStatus_t CUBLAS(rotm)(cublasHandle_t handle, int n, T *x, int incx, T *y, int incy,
                            const T *parameters) {
  const auto vectors =
      usesVectors(Use::Update, vectorAt(x, n, incx), Use::Update, vectorAt(y, n, incy));
  // The first parameter says which of the other four count.
  const auto withParameters = [=](Accesses &accesses) {
    vectors(accesses);
    accesses.reads("param", vectorAt(parameters, 1));
  };
  if (!handle || !parameters || handle->scalarsOnDevice())
    return call(handle, withParameters, CBLAS(rotm), n, x, incx, y, incy, array(parameters, true));
  declareHostAccess("param", Use::Read, parameters, sizeof(T));
  std::array<T, 5> kept{};
  std::copy_n(parameters, kept.size(), kept.begin());
  return call(handle, vectors, [=] { CBLAS(rotm)(n, x, incx, y, incy, kept.data()); });
}

cublasStatus_t CUBLAS(rotmg)(cublasHandle_t handle, T *d1, T *d2, T *x1, const T *y1,
                             T *parameters) {
  return produceFromScalars<5>(handle,
                               {{{"param", parameters, Use::Write},
                                 {"d1", d1, Use::Update},
                                 {"d2", d2, Use::Update},
                                 {"x1", x1, Use::Update},
                                 {"y1", y1, Use::Read}}},
                               sizeof(T), [=] {
                                 const T x = *x1, y = *y1;
                                 CBLAS(rotmg)(d1, d2, x1, y, parameters);
                                 if (parameters[0] ==
                                     1) // OpenBLAS leaves this element zero if x has no weight.
                                   parameters[4] = x / y;
                               });
}
#endif

// Level 2

cublasStatus_t CUBLAS(gemv)(cublasHandle_t handle, cublasOperation_t trans, int m, int n,
                            const T *alpha, const T *a, int lda, const T *x, int incx,
                            const T *beta, T *y, int incy) {
  if (handle && std::min(m, n) == 0 && lda >= m) // Unlike BLAS, cuBLAS lets lda be 0 then.
    return CUBLAS_STATUS_SUCCESS;
  return call(handle,
              matrixTimesVector(matrixAt(a, m, n, lda), vectorAt(x, storedRows(trans, n, m), incx),
                                vectorAt(y, storedRows(trans, m, n), incy)),
              CBLAS(gemv), CblasColMajor, trans, size(m), size(n), factor(alpha), a,
              leading(lda, m), x, step(incx), factor(beta), array(y, true), step(incy));
}

cublasStatus_t CUBLAS(gbmv)(cublasHandle_t handle, cublasOperation_t trans, int m, int n, int kl,
                            int ku, const T *alpha, const T *a, int lda, const T *x, int incx,
                            const T *beta, T *y, int incy) {
  return callEvenForZero(handle,
                         matrixTimesVector(matrixAt(a, m, n, lda).banded(ku, kl),
                                           vectorAt(x, storedRows(trans, n, m), incx),
                                           vectorAt(y, storedRows(trans, m, n), incy)),
                         vectorResult(y, storedRows(trans, m, n), incy), Shortcut::IfBetaIsOne,
                         CBLAS(gbmv), CblasColMajor, trans, size(m), size(n), inner(kl), inner(ku),
                         factor(alpha), a, leading(lda, kl + ku + 1), x, step(incx), factor(beta),
                         y, step(incy));
}

cublasStatus_t CUBLAS(EITHER(ger, geru))(cublasHandle_t handle, int m, int n, const T *alpha,
                                         const T *x, int incx, const T *y, int incy, T *a,
                                         int lda) {
  return call(handle,
              rankUpdate(matrixAt(a, m, n, lda), vectorAt(x, m, incx), vectorAt(y, n, incy)),
              CBLAS(EITHER(ger, geru)), CblasColMajor, size(m), size(n), factor(alpha), x,
              step(incx), y, step(incy), a, leading(lda, m));
}

cublasStatus_t CUBLAS(EITHER(symv, hemv))(cublasHandle_t handle, cublasFillMode_t uplo, int n,
                                          const T *alpha, const T *a, int lda, const T *x, int incx,
                                          const T *beta, T *y, int incy) {
  return callEvenForZero(
      handle,
      matrixTimesVector(triangleAt(a, n, lda, uplo), vectorAt(x, n, incx), vectorAt(y, n, incy)),
      vectorResult(y, n, incy), Shortcut::None, CBLAS(EITHER(symv, hemv)), CblasColMajor, uplo,
      size(n), factor(alpha), a, leading(lda, n), x, step(incx), factor(beta), y, step(incy));
}

cublasStatus_t CUBLAS(EITHER(sbmv, hbmv))(cublasHandle_t handle, cublasFillMode_t uplo, int n,
                                          int k, const T *alpha, const T *a, int lda, const T *x,
                                          int incx, const T *beta, T *y, int incy) {
  return callEvenForZero(handle,
                         matrixTimesVector(band(triangleAt(a, n, lda, uplo), uplo, k),
                                           vectorAt(x, n, incx), vectorAt(y, n, incy)),
                         vectorResult(y, n, incy), Shortcut::IfBetaIsOne, CBLAS(EITHER(sbmv, hbmv)),
                         CblasColMajor, uplo, size(n), inner(k), factor(alpha), a,
                         leading(lda, k + 1), x, step(incx), factor(beta), y, step(incy));
}

cublasStatus_t CUBLAS(EITHER(spmv, hpmv))(cublasHandle_t handle, cublasFillMode_t uplo, int n,
                                          const T *alpha, const T *a, const T *x, int incx,
                                          const T *beta, T *y, int incy) {
  return callEvenForZero(
      handle, matrixTimesVector(packedAt(a, n), vectorAt(x, n, incx), vectorAt(y, n, incy)),
      vectorResult(y, n, incy), Shortcut::IfBetaIsOne, CBLAS(EITHER(spmv, hpmv)), CblasColMajor,
      uplo, size(n), factor(alpha), a, x, step(incx), factor(beta), y, step(incy));
}

cublasStatus_t CUBLAS(EITHER(syr, her))(cublasHandle_t handle, cublasFillMode_t uplo, int n,
                                        const Real *alpha, const T *x, int incx, T *a, int lda) {
  return call(handle, rankUpdate(triangleAt(a, n, lda, uplo), vectorAt(x, n, incx)),
              EITHER(rankOneUpdate(CBLAS(syr), CBLAS(syr2)), CBLAS(her)), CblasColMajor, uplo,
              size(n), factor(alpha), x, step(incx), a, leading(lda, n));
}

cublasStatus_t CUBLAS(EITHER(spr, hpr))(cublasHandle_t handle, cublasFillMode_t uplo, int n,
                                        const Real *alpha, const T *x, int incx, T *a) {
  return call(handle, rankUpdate(packedAt(a, n), vectorAt(x, n, incx)),
              EITHER(rankOneUpdate(CBLAS(spr), CBLAS(spr2)), CBLAS(hpr)), CblasColMajor, uplo,
              size(n), factor(alpha), x, step(incx), a);
}

cublasStatus_t CUBLAS(EITHER(syr2, her2))(cublasHandle_t handle, cublasFillMode_t uplo, int n,
                                          const T *alpha, const T *x, int incx, const T *y,
                                          int incy, T *a, int lda) {
  return call(handle,
              rankUpdate(triangleAt(a, n, lda, uplo), vectorAt(x, n, incx), vectorAt(y, n, incy)),
              CBLAS(EITHER(syr2, her2)), CblasColMajor, uplo, size(n), factor(alpha), x, step(incx),
              y, step(incy), a, leading(lda, n));
}

cublasStatus_t CUBLAS(EITHER(spr2, hpr2))(cublasHandle_t handle, cublasFillMode_t uplo, int n,
                                          const T *alpha, const T *x, int incx, const T *y,
                                          int incy, T *a) {
  return call(handle, rankUpdate(packedAt(a, n), vectorAt(x, n, incx), vectorAt(y, n, incy)),
              CBLAS(EITHER(spr2, hpr2)), CblasColMajor, uplo, size(n), factor(alpha), x, step(incx),
              y, step(incy), a);
}

cublasStatus_t CUBLAS(trmv)(cublasHandle_t handle, CU2CPP_TRIANGLE, int n, const T *a, int lda,
                            T *x, int incx) {
  return call(handle, triangleTimesVector(triangleAt(a, n, lda, uplo, diag), vectorAt(x, n, incx)),
              CBLAS(trmv), CblasColMajor, uplo, trans, diag, size(n), a, leading(lda, n), x,
              step(incx));
}

cublasStatus_t CUBLAS(trsv)(cublasHandle_t handle, CU2CPP_TRIANGLE, int n, const T *a, int lda,
                            T *x, int incx) {
  return call(handle, triangleTimesVector(triangleAt(a, n, lda, uplo, diag), vectorAt(x, n, incx)),
              CBLAS(trsv), CblasColMajor, uplo, trans, diag, size(n), a, leading(lda, n), x,
              step(incx));
}

cublasStatus_t CUBLAS(tbmv)(cublasHandle_t handle, CU2CPP_TRIANGLE, int n, int k, const T *a,
                            int lda, T *x, int incx) {
  return call(
      handle,
      triangleTimesVector(band(triangleAt(a, n, lda, uplo, diag), uplo, k), vectorAt(x, n, incx)),
      CBLAS(tbmv), CblasColMajor, uplo, trans, diag, size(n), inner(k), a, leading(lda, k + 1), x,
      step(incx));
}

cublasStatus_t CUBLAS(tbsv)(cublasHandle_t handle, CU2CPP_TRIANGLE, int n, int k, const T *a,
                            int lda, T *x, int incx) {
  return call(
      handle,
      triangleTimesVector(band(triangleAt(a, n, lda, uplo, diag), uplo, k), vectorAt(x, n, incx)),
      CBLAS(tbsv), CblasColMajor, uplo, trans, diag, size(n), inner(k), a, leading(lda, k + 1), x,
      step(incx));
}

cublasStatus_t CUBLAS(tpmv)(cublasHandle_t handle, CU2CPP_TRIANGLE, int n, const T *a, T *x,
                            int incx) {
  return call(handle, packedTimesVector(a, n, uplo, diag, vectorAt(x, n, incx)), CBLAS(tpmv),
              CblasColMajor, uplo, trans, diag, size(n), a, x, step(incx));
}

cublasStatus_t CUBLAS(tpsv)(cublasHandle_t handle, CU2CPP_TRIANGLE, int n, const T *a, T *x,
                            int incx) {
  return call(handle, packedTimesVector(a, n, uplo, diag, vectorAt(x, n, incx)), CBLAS(tpsv),
              CblasColMajor, uplo, trans, diag, size(n), a, x, step(incx));
}

// Level 3

cublasStatus_t CUBLAS(symm)(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo,
                            int m, int n, const T *alpha, const T *a, int lda, const T *b, int ldb,
                            const T *beta, T *c, int ldc) {
  return callEvenForZero(
      handle,
      matrixProduct(matrixAt(c, m, n, ldc), triangleAt(a, triangleOrder(side, m, n), lda, uplo),
                    matrixAt(b, m, n, ldb)),
      matrixResult(c, m, n, ldc), Shortcut::IfBetaIsOne, CBLAS(symm), CblasColMajor, side, uplo,
      size(m), size(n), factor(alpha), a, leading(lda, triangleOrder(side, m, n)), b,
      leading(ldb, m), factor(beta), c, leading(ldc, m));
}

cublasStatus_t CUBLAS(syrk)(cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans,
                            int n, int k, const T *alpha, const T *a, int lda, const T *beta, T *c,
                            int ldc) {
  return callEvenForZero(
      handle, matrixProduct(triangleAt(c, n, ldc, uplo), operandAt(a, trans, n, k, lda)),
      matrixResult(c, n, n, ldc), Shortcut::IfBetaIsOne, CBLAS(syrk), CblasColMajor, uplo,
      except(trans, IS_COMPLEX, CUBLAS_OP_C), size(n), inner(k), factor(alpha), a,
      leading(lda, storedRows(trans, n, k)), factor(beta), array(c, n > 0), leading(ldc, n));
}

cublasStatus_t CUBLAS(syr2k)(cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans,
                             int n, int k, const T *alpha, const T *a, int lda, const T *b, int ldb,
                             const T *beta, T *c, int ldc) {
  const int rows = storedRows(trans, n, k);
  return callEvenForZero(handle,
                         matrixProduct(triangleAt(c, n, ldc, uplo), operandAt(a, trans, n, k, lda),
                                       operandAt(b, trans, n, k, ldb)),
                         matrixResult(c, n, n, ldc), Shortcut::IfBetaIsOne, CBLAS(syr2k),
                         CblasColMajor, uplo, except(trans, IS_COMPLEX, CUBLAS_OP_C), size(n),
                         inner(k), factor(alpha), a, leading(lda, rows), b, leading(ldb, rows),
                         factor(beta), c, leading(ldc, n));
}

cublasStatus_t CUBLAS(trsm)(cublasHandle_t handle, cublasSideMode_t side, CU2CPP_TRIANGLE, int m,
                            int n, const T *alpha, const T *a, int lda, T *b, int ldb) {
  const auto describe = [=](Accesses &accesses) {
    accesses.operand("A", triangleAt(a, triangleOrder(side, m, n), lda, uplo, diag));
    accesses.add("B", accesses.hasProduct() ? Use::Update : Use::Write, matrixAt(b, m, n, ldb));
  };
  return callEvenForZero(handle, describe, matrixResult(b, m, n, ldb, true), Shortcut::None,
                         CBLAS(trsm), CblasColMajor, side, uplo, trans, diag, size(m), size(n),
                         factor(alpha), a, leading(lda, triangleOrder(side, m, n)), b,
                         leading(ldb, m));
}

cublasStatus_t CUBLAS(trmm)(cublasHandle_t handle, cublasSideMode_t side, CU2CPP_TRIANGLE, int m,
                            int n, const T *alpha, const T *a, int lda, const T *b, int ldb, T *c,
                            int ldc) {
  const auto describe = [=](Accesses &accesses) {
    accesses.operand("A", triangleAt(a, triangleOrder(side, m, n), lda, uplo, diag));
    accesses.operand("B", matrixAt(b, m, n, ldb));
    accesses.writes("C", matrixAt(c, m, n, ldc));
  };
  // BLAS works in place, where cuBLAS writes to C.
  const auto routine = [=](const T *, int bLeading, auto... arguments) {
    T *result = std::get<T *>(std::tuple(arguments...));
    for (size_t column = 0; b != result && column < size_t(n); ++column)
      std::copy_n(b + column * bLeading, m, result + column * ldc);
    CBLAS(trmm)(CblasColMajor, arguments...);
  };
  return callEvenForZero(handle, describe, matrixResult(c, m, n, ldc), Shortcut::None, routine,
                         array(b, m > 0 && n > 0), leading(ldb, m), side, uplo, trans, diag,
                         size(m), size(n), factor(alpha), a,
                         leading(lda, triangleOrder(side, m, n)), c, leading(ldc, m));
}

#if IS_COMPLEX
cublasStatus_t CUBLAS(gerc)(cublasHandle_t handle, int m, int n, const T *alpha, const T *x,
                            int incx, const T *y, int incy, T *a, int lda) {
  return call(handle,
              rankUpdate(matrixAt(a, m, n, lda), vectorAt(x, m, incx), vectorAt(y, n, incy)),
              CBLAS(gerc), CblasColMajor, size(m), size(n), factor(alpha), x, step(incx), y,
              step(incy), a, leading(lda, m));
}

cublasStatus_t CUBLAS(hemm)(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo,
                            int m, int n, const T *alpha, const T *a, int lda, const T *b, int ldb,
                            const T *beta, T *c, int ldc) {
  return callEvenForZero(
      handle,
      matrixProduct(matrixAt(c, m, n, ldc), triangleAt(a, triangleOrder(side, m, n), lda, uplo),
                    matrixAt(b, m, n, ldb)),
      matrixResult(c, m, n, ldc), Shortcut::IfBetaIsOne, CBLAS(hemm), CblasColMajor, side, uplo,
      size(m), size(n), factor(alpha), a, leading(lda, triangleOrder(side, m, n)), b,
      leading(ldb, m), factor(beta), c, leading(ldc, m));
}

cublasStatus_t CUBLAS(herk)(cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans,
                            int n, int k, const Real *alpha, const T *a, int lda, const Real *beta,
                            T *c, int ldc) {
  return callEvenForZero(
      handle, matrixProduct(triangleAt(c, n, ldc, uplo), operandAt(a, trans, n, k, lda)),
      matrixResult(c, n, n, ldc), Shortcut::IfBetaIsOne, CBLAS(herk), CblasColMajor, uplo,
      except(trans, true, CUBLAS_OP_T), size(n), inner(k), factor(alpha), a,
      leading(lda, storedRows(trans, n, k)), factor(beta), c, leading(ldc, n));
}

cublasStatus_t CUBLAS(her2k)(cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans,
                             int n, int k, const T *alpha, const T *a, int lda, const T *b, int ldb,
                             const Real *beta, T *c, int ldc) {
  const int rows = storedRows(trans, n, k);
  return callEvenForZero(handle,
                         matrixProduct(triangleAt(c, n, ldc, uplo), operandAt(a, trans, n, k, lda),
                                       operandAt(b, trans, n, k, ldb)),
                         matrixResult(c, n, n, ldc), Shortcut::IfBetaIsOne, CBLAS(her2k),
                         CblasColMajor, uplo, except(trans, true, CUBLAS_OP_T), size(n), inner(k),
                         factor(alpha), a, leading(lda, rows), b, leading(ldb, rows), factor(beta),
                         c, leading(ldc, n));
}
#endif
