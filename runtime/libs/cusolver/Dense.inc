// The body of Dense.cpp, for one precision.

// The routines that only cuSOLVER calls. The size_t parameters are Fortran's lengths of characters.
void LAPACK(potrf)(const char &uplo, const int &n, T *a, const int &lda, int &info, size_t);
void LAPACK(potrs)(const char &uplo, const int &n, const int &nrhs, const T *a, const int &lda,
                   T *b, const int &ldb, int &info, size_t);
void LAPACK(EITHER(ormqr, unmqr))(const char &side, const char &trans, const int &m, const int &n,
                                  const int &k, const T *a, const int &lda, const T *tau, T *c,
                                  const int &ldc, W *work, const int &workSize, int &info, size_t,
                                  size_t);
void LAPACK(EITHER(orgqr, ungqr))(const int &m, const int &n, const int &k, T *a, const int &lda,
                                  const T *tau, W *work, const int &workSize, int &info);
#if IS_COMPLEX
#define REAL_WORK(argument) argument,
#else
#define REAL_WORK(argument)
#endif
void LAPACK(EITHER(syev, heev))(const char &job, const char &uplo, const int &n, T *a,
                                const int &lda, Real *eigenvalues, W *work, const int &workSize,
                                REAL_WORK(Real *realWork) int &info, size_t, size_t);
void LAPACK(gesvd)(const char &uJob, const char &vtJob, const int &m, const int &n, T *a,
                   const int &lda, Real *singularValues, T *u, const int &ldu, T *vt,
                   const int &ldvt, W *work, const int &workSize,
                   REAL_WORK(Real *realWork) int &info, size_t, size_t);

cusolverStatus_t CUSOLVER(potrf_bufferSize)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,
                                            T *, int lda, int *workSize) {
  return answerSize(handle, isValid(uplo) && n >= 0 && fits(lda, n), workSize);
}

cusolverStatus_t CUSOLVER(potrf)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T *a,
                                 int lda, T *workspace, int workspaceSize, int *info) {
  const auto describe = [=](Accesses &accesses) {
    accesses.updates("A", triangleAt(a, n, lda, uplo));
  };
  return run(handle, {isValid(uplo), n >= 0, true, fits(lda, n)}, info,
             vectorAt(workspace, workspaceSize), describe, [=](int &status) {
               LAPACK(potrf)(letter(uplo), n, a, lda, status, 1);
               if (const int nan = firstNanPivot(status ? status : n, values(a), lda))
                 status = nan;
             });
}

cusolverStatus_t CUSOLVER(potrs)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, int nrhs,
                                 const T *a, int lda, T *b, int ldb, int *info) {
  const auto describe = [=](Accesses &accesses) {
    accesses.reads("A", triangleAt(a, n, lda, uplo));
    accesses.updates("B", matrixAt(b, n, nrhs, ldb));
  };
  return run(handle, {isValid(uplo), n >= 0, nrhs >= 0, true, fits(lda, n), true, fits(ldb, n)},
             info, {}, describe,
             [=](int &status) { LAPACK(potrs)(letter(uplo), n, nrhs, a, lda, b, ldb, status, 1); });
}

cusolverStatus_t CUSOLVER(getrf_bufferSize)(cusolverDnHandle_t handle, int m, int n, T *, int lda,
                                            int *workSize) {
  return answerSize(handle, m >= 0 && n >= 0 && fits(lda, m), workSize);
}

cusolverStatus_t CUSOLVER(getrf)(cusolverDnHandle_t handle, int m, int n, T *a, int lda,
                                 T *workspace, int *pivots, int *info) {
  const auto describe = [=](Accesses &accesses) {
    accesses.updates("A", matrixAt(a, m, n, lda));
    accesses.addIfGiven("the pivots", Use::Write, vectorAt(pivots, std::min(m, n)));
  };
  return run(handle, {m >= 0, n >= 0, true, fits(lda, m)}, info, vectorAt(workspace, 1), describe,
             [=](int &status) { status = factorLu(m, n, values(a), lda, pivots); });
}

cusolverStatus_t CUSOLVER(getrs)(cusolverDnHandle_t handle, cublasOperation_t trans, int n,
                                 int nrhs, const T *a, int lda, const int *pivots, T *b, int ldb,
                                 int *info) {
  const auto describe = [=](Accesses &accesses) {
    accesses.reads("A", matrixAt(a, n, n, lda));
    accesses.addIfGiven("the pivots", Use::Read, vectorAt(pivots, n));
    accesses.updates("B", matrixAt(b, n, nrhs, ldb));
  };
  return run(handle,
             {isValid(trans), n >= 0, nrhs >= 0, true, fits(lda, n), true, true, fits(ldb, n)},
             info, {}, describe,
             [=](int &) { solveLu(trans, n, nrhs, values(a), lda, pivots, values(b), ldb); });
}

cusolverStatus_t CUSOLVER(geqrf_bufferSize)(cusolverDnHandle_t handle, int m, int n, T *a, int lda,
                                            int *workSize) {
  return CUSOLVER(getrf_bufferSize)(handle, m, n, a, lda, workSize);
}

cusolverStatus_t CUSOLVER(geqrf)(cusolverDnHandle_t handle, int m, int n, T *a, int lda, T *tau,
                                 T *workspace, int workspaceSize, int *info) {
  const auto describe = [=](Accesses &accesses) {
    accesses.updates("A", matrixAt(a, m, n, lda));
    accesses.writes("tau", vectorAt(tau, std::min(m, n)));
  };
  return run(handle, {m >= 0, n >= 0, true, fits(lda, m)}, info, vectorAt(workspace, workspaceSize),
             describe, [=](int &) { factorQr(m, n, values(a), lda, values(tau)); });
}

cusolverStatus_t CUSOLVER(EITHER(ormqr_bufferSize, unmqr_bufferSize))(
    cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t trans, int m, int n, int k,
    const T *, int, const T *, const T *, int ldc, int *workSize) {
  return answerSize(handle,
                    isValid(side) && isValid(trans) && std::min({m, n, k}) >= 0 && fits(ldc, m),
                    workSize);
}

cusolverStatus_t CUSOLVER(EITHER(ormqr, unmqr))(cusolverDnHandle_t handle, cublasSideMode_t side,
                                                cublasOperation_t trans, int m, int n, int k,
                                                const T *a, int lda, const T *tau, T *c, int ldc,
                                                T *workspace, int workspaceSize, int *info) {
  const int order = side == CUBLAS_SIDE_LEFT ? m : n;
  const bool validOp = trans == CUBLAS_OP_N || trans == EITHER(CUBLAS_OP_T, CUBLAS_OP_C);
  const auto describe = [=](Accesses &accesses) {
    accesses.reads("A", matrixAt(a, order, k, lda).triangle(true, false));
    accesses.reads("tau", vectorAt(tau, k));
    accesses.updates("C", matrixAt(c, m, n, ldc));
  };
  return run(handle,
             {isValid(side), validOp, m >= 0, n >= 0, k >= 0 && k <= order, true, fits(lda, order),
              true, true, fits(ldc, m)},
             info, vectorAt(workspace, workspaceSize), describe, [=](int &status) {
               withWorkspace<W>([&](W *work, int size) {
                 LAPACK(EITHER(ormqr, unmqr))("LR"[side], blas::letter(trans), m, n, k, a, lda, tau,
                                              c, ldc, work, size, status, 1, 1);
               });
             });
}

cusolverStatus_t CUSOLVER(EITHER(orgqr_bufferSize,
                                 ungqr_bufferSize))(cusolverDnHandle_t handle, int m, int n, int k,
                                                    const T *, int lda, const T *, int *workSize) {
  return answerSize(handle, m >= n && n >= k && k >= 0 && fits(lda, m), workSize);
}

cusolverStatus_t CUSOLVER(EITHER(orgqr, ungqr))(cusolverDnHandle_t handle, int m, int n, int k,
                                                T *a, int lda, const T *tau, T *workspace,
                                                int workspaceSize, int *info) {
  const auto describe = [=](Accesses &accesses) {
    accesses.reads("A", matrixAt(a, m, k, lda).triangle(true, false));
    accesses.reads("tau", vectorAt(tau, k));
    accesses.writes("A", matrixAt(a, m, n, lda));
  };
  return run(handle, {m >= 0, n >= 0 && n <= m, k >= 0 && k <= n, true, fits(lda, m)}, info,
             vectorAt(workspace, workspaceSize), describe, [=](int &status) {
               withWorkspace<W>([&](W *work, int size) {
                 LAPACK(EITHER(orgqr, ungqr))(m, n, k, a, lda, tau, work, size, status);
               });
             });
}

cusolverStatus_t CUSOLVER(EITHER(syevd_bufferSize, heevd_bufferSize))(cusolverDnHandle_t handle,
                                                                      cusolverEigMode_t job,
                                                                      cublasFillMode_t uplo, int n,
                                                                      const T *, int lda,
                                                                      const Real *, int *workSize) {
  return answerSize(
      handle, unsigned(job) <= CUSOLVER_EIG_MODE_VECTOR && isValid(uplo) && n >= 0 && fits(lda, n),
      workSize);
}

cusolverStatus_t CUSOLVER(EITHER(syevd, heevd))(cusolverDnHandle_t handle, cusolverEigMode_t job,
                                                cublasFillMode_t uplo, int n, T *a, int lda,
                                                Real *eigenvalues, T *workspace, int workspaceSize,
                                                int *info) {
  const auto describe = [=](Accesses &accesses) {
    accesses.updates("A", triangleAt(a, n, lda, uplo));
    if (job == CUSOLVER_EIG_MODE_VECTOR)
      accesses.writes("A", matrixAt(a, n, n, lda));
    accesses.writes("W", vectorAt(eigenvalues, n));
  };
  return run(handle,
             {unsigned(job) <= CUSOLVER_EIG_MODE_VECTOR, isValid(uplo), n >= 0, true, fits(lda, n)},
             info, vectorAt(workspace, workspaceSize), describe, [=](int &status) {
               if (const double odd = notFinitePart(uplo, n, n, values(a), lda); odd != 0) {
                 fillWithNan(n, 1, eigenvalues, n);
                 fillWithNan(n, job == CUSOLVER_EIG_MODE_VECTOR ? n : 0, values(a), lda);
                 status = std::isnan(odd) ? 1 : 0;
                 return;
               }
               withWorkspace<W>([&](W *work, int size) {
                 LAPACK(EITHER(syev, heev))(
                     "NV"[job], letter(uplo), n, a, lda, eigenvalues, work, size,
                     REAL_WORK(std::vector<Real>(3 * size_t(n)).data()) status, 1, 1);
               });
             });
}

cusolverStatus_t CUSOLVER(gesvd_bufferSize)(cusolverDnHandle_t handle, int m, int n,
                                            int *workSize) {
  return answerSize(handle, m >= 0 && n >= 0, workSize);
}

cusolverStatus_t CUSOLVER(gesvd)(cusolverDnHandle_t handle, signed char uJob, signed char vtJob,
                                 int m, int n, T *a, int lda, Real *singularValues, T *u, int ldu,
                                 T *vt, int ldvt, T *workspace, int workspaceSize, Real *,
                                 int *info) {
  const auto isJob = [](signed char job) {
    return job == 'A' || job == 'S' || job == 'O' || job == 'N';
  };
  const auto rowsFor = [](signed char job, int rows) {
    return job == 'A' || job == 'S' ? rows : 1;
  };
  const auto describe = [=](Accesses &accesses) {
    accesses.updates("A", matrixAt(a, m, n, lda));
    accesses.writes("S", vectorAt(singularValues, n));
    accesses.writes("U", matrixAt(u, m, uJob == 'A' ? m : uJob == 'S' ? n : 0, ldu));
    accesses.writes("VT", matrixAt(vt, n, vtJob == 'A' || vtJob == 'S' ? n : 0, ldvt));
  };
  return run(handle,
             {isJob(uJob), isJob(vtJob) && (uJob != 'O' || vtJob != 'O'), m >= n, n >= 0, true,
              fits(lda, m), true, true, fits(ldu, rowsFor(uJob, m)), true,
              fits(ldvt, rowsFor(vtJob, n))},
             info, vectorAt(workspace, workspaceSize), describe, [=](int &status) {
               if (notFinitePart(CUBLAS_FILL_MODE_FULL, m, n, values(a), lda) != 0) {
                 fillWithNan(n, 1, singularValues, n);
                 fillWithNan(m, n, values(a), lda);
                 fillWithNan(m, uJob == 'A' ? m : uJob == 'S' ? n : 0, values(u), ldu);
                 fillWithNan(n, vtJob == 'A' || vtJob == 'S' ? n : 0, values(vt), ldvt);
                 status = n;
                 return;
               }
               withWorkspace<W>([&](W *work, int size) {
                 LAPACK(gesvd)(char(uJob), char(vtJob), m, n, a, lda, singularValues, u, ldu, vt,
                               ldvt, work, size,
                               REAL_WORK(std::vector<Real>(5 * size_t(n)).data()) status, 1, 1);
               });
             });
}

#undef REAL_WORK
