/* cuSPARSE on compressed rows with 32-bit offsets, and with cuBLAS for CG. All its memory, that of a
 * transpose or a product too, is allocated outside the timing. */
#include "cuda_peer.h"

#include <chrono>
#include <cublas_v2.h>
#include <cusparse.h>
#include <stdexcept>
#include <string>
#include <vector>

namespace
{

cusparseHandle_t sparse;
cublasHandle_t dense;
const double one = 1, zero = 0;

void require(cudaError_t error)
{
    if (error)
        throw std::runtime_error(cudaGetErrorString(error));
}

void require(cusparseStatus_t status)
{
    if (status)
        throw std::runtime_error(cusparseGetErrorString(status));
}

void require(cublasStatus_t status)
{
    if (status)
        throw std::runtime_error(cublasGetStatusString(status));
}

template <class Work> const char *attempt(Work work)
{
    static std::string message;
    try {
        work();
        return nullptr;
    } catch (const std::exception &error) {
        return (message = error.what()).c_str();
    }
}

template <class To, class From> __global__ void convert_kernel(To *to, const From *from, int count)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        to[i] = (To)from[i];
}

template <class To, class From> void convert(To *to, const From *from, int count)
{
    convert_kernel<<<count / 256 + 1, 256, 0, stream>>>(to, from, count);
    require(cudaStreamSynchronize(stream));
}

/* The task's matrix, and the owner of whatever a case makes for it. */
struct job {
    const int rows, cols, entries;
    int *const columns;
    double *const values;
    std::vector<void *> memory;
    std::vector<cusparseDnVecDescr_t> vectors;
    int *const offsets = allocate<int>(rows + 1);

    explicit job(task *t)
        : rows(task_whole(t, "rows")), cols(task_whole(t, "cols")), entries(task_whole(t, "entries")),
          columns((int *)task_array(t, "columns")), values((double *)task_array(t, "values"))
    {
        convert(offsets, (const int64_t *)task_array(t, "offsets"), rows + 1);
    }

    virtual ~job()
    {
        for (cusparseDnVecDescr_t vector : vectors)
            cusparseDestroyDnVec(vector);
        for (void *block : memory)
            cudaFree(block);
    }

    template <class T> T *allocate(size_t count)
    {
        require(cudaMalloc(&memory.emplace_back(), count * sizeof(T)));
        return (T *)memory.back();
    }

    cusparseDnVecDescr_t describe(int count, void *data)
    {
        require(cusparseCreateDnVec(&vectors.emplace_back(), count, data, CUDA_R_64F));
        return vectors.back();
    }

    virtual void run(task *t) = 0;
    virtual void deliver(task *)
    {
    }
};

/* Tries both algorithms for compressed rows, preprocessed, and keeps the faster. */
struct product : job {
    struct plan {
        cusparseSpMVAlg_t algorithm;
        cusparseSpMatDescr_t matrix;
        void *buffer;
    } plans[2] = {{CUSPARSE_SPMV_CSR_ALG1}, {CUSPARSE_SPMV_CSR_ALG2}}, *best;
    cusparseDnVecDescr_t x, y;

    explicit product(task *t) : product(t, task_array(t, "given"), task_array(t, "answer"))
    {
    }

    product(task *t, void *from, void *to) : job(t)
    {
        x = describe(cols, from ? from : allocate<double>(cols));
        y = describe(rows, to ? to : allocate<double>(rows));
        best = try_plan(plans[0]) < try_plan(plans[1]) ? &plans[0] : &plans[1];
    }

    ~product() override
    {
        for (plan &p : plans)
            cusparseDestroySpMat(p.matrix);
    }

    template <class Call, class Last> void call(Call function, const plan &p, Last last)
    {
        require(function(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, p.matrix, x, &zero, y, CUDA_R_64F,
                         p.algorithm, last));
    }

    std::chrono::nanoseconds try_plan(plan &p)
    {
        size_t bytes;
        require(cusparseCreateCsr(&p.matrix, rows, cols, entries, offsets, columns, values,
                                  CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                                  CUDA_R_64F));
        call(cusparseSpMV_bufferSize, p, &bytes);
        p.buffer = allocate<char>(bytes);
        call(cusparseSpMV_preprocess, p, p.buffer);
        call(cusparseSpMV, p, p.buffer);
        require(cudaStreamSynchronize(stream));
        const auto start = std::chrono::steady_clock::now();
        for (int k = 0; k < 10; k++)
            call(cusparseSpMV, p, p.buffer);
        require(cudaStreamSynchronize(stream));
        return std::chrono::steady_clock::now() - start;
    }

    void run(task *) override
    {
        call(cusparseSpMV, *best, best->buffer);
    }
};

/* They stay on the device, and the host never looks at the residual, so it never waits. */
struct scalars {
    double one, rho, dot, alpha, minus_alpha, beta, squares;
};

__global__ void begin_scalars(scalars *s)
{
    s->one = 1;
}

__global__ void find_alpha(scalars *s)
{
    s->alpha = s->rho / s->dot;
    s->minus_alpha = -s->alpha;
}

__global__ void find_beta(scalars *s)
{
    s->beta = s->dot / s->rho;
    s->rho = s->dot;
}

__global__ void invert_diagonal(int rows, const int *offsets, const int *columns, const double *values,
                                double *inverse)
{
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < rows)
        for (int k = offsets[row]; k < offsets[row + 1]; k++)
            if (columns[k] == row)
                inverse[row] = 1 / values[k];
}

struct solve : product {
    double *p, *q, *r = allocate<double>(rows), *z = allocate<double>(rows),
                   *inverse = allocate<double>(rows);
    scalars *s = allocate<scalars>(1);

    explicit solve(task *t) : product(t, nullptr, nullptr)
    {
        require(cusparseDnVecGetValues(x, (void **)&p));
        require(cusparseDnVecGetValues(y, (void **)&q));
        invert_diagonal<<<rows / 256 + 1, 256, 0, stream>>>(rows, offsets, columns, values, inverse);
        begin_scalars<<<1, 1, 0, stream>>>(s);
    }

    void precondition(double *dot)
    {
        require(cublasDdgmm(dense, CUBLAS_SIDE_LEFT, rows, 1, r, rows, inverse, 1, z, rows));
        require(cublasDdot(dense, rows, r, 1, z, 1, dot));
    }

    void run(task *t) override
    {
        double *solution = (double *)task_array(t, "answer");
        require(cudaMemsetAsync(solution, 0, rows * sizeof(double), stream));
        require(cublasDcopy(dense, rows, (const double *)task_array(t, "given"), 1, r, 1));
        precondition(&s->rho);
        require(cublasDcopy(dense, rows, z, 1, p, 1));
        for (int64_t k = task_whole(t, "iterations"); k > 0; k--) {
            product::run(t);
            require(cublasDdot(dense, rows, p, 1, q, 1, &s->dot));
            find_alpha<<<1, 1, 0, stream>>>(s);
            require(cublasDaxpy(dense, rows, &s->alpha, p, 1, solution, 1));
            require(cublasDaxpy(dense, rows, &s->minus_alpha, q, 1, r, 1));
            require(cublasDdot(dense, rows, r, 1, r, 1, &s->squares));
            precondition(&s->dot);
            find_beta<<<1, 1, 0, stream>>>(s);
            require(cublasDgeam(dense, CUBLAS_OP_N, CUBLAS_OP_N, rows, 1, &s->beta, p, rows, &s->one, z, rows,
                                p, rows));
        }
    }
};

struct transpose : job {
    int *made_offsets = allocate<int>(cols + 1);
    void *buffer;

    template <class Call, class Last> void call(Call function, task *t, Last last)
    {
        require(function(sparse, rows, cols, entries, values, offsets, columns,
                         task_array(t, "answer.values"), made_offsets, (int *)task_array(t, "answer.columns"),
                         CUDA_R_64F, CUSPARSE_ACTION_NUMERIC, CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_CSR2CSC_ALG1,
                         last));
    }

    explicit transpose(task *t) : job(t)
    {
        size_t bytes;
        call(cusparseCsr2cscEx2_bufferSize, t, &bytes);
        buffer = allocate<char>(bytes);
    }

    void run(task *t) override
    {
        call(cusparseCsr2cscEx2, t, buffer);
    }

    void deliver(task *t) override
    {
        convert((int64_t *)task_array(t, "answer.offsets"), made_offsets, cols + 1);
    }
};

/* The first product finds how much room the others need. Each repeats all three phases. */
struct square : job {
    int *made_offsets = allocate<int>(rows + 1);
    cusparseSpMatDescr_t a = describe_matrix(entries, offsets, columns, values);
    size_t bytes[2] = {};
    void *buffers[2] = {};

    using job::job;

    ~square() override
    {
        cusparseDestroySpMat(a);
    }

    cusparseSpMatDescr_t describe_matrix(int count, int *starts, int *places, double *numbers)
    {
        cusparseSpMatDescr_t made;
        require(cusparseCreateCsr(&made, rows, cols, count, starts, places, numbers, CUSPARSE_INDEX_32I,
                                  CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
        return made;
    }

    void run(task *t) override
    {
        cusparseSpGEMMDescr_t plan;
        cusparseSpMatDescr_t c = describe_matrix(0, made_offsets, nullptr, nullptr);
        require(cusparseSpGEMM_createDescr(&plan));
        const auto call = [&](auto function, auto... last) {
            require(function(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE, &one,
                             a, a, &zero, c, CUDA_R_64F, CUSPARSE_SPGEMM_DEFAULT, plan, last...));
        };
        for (int k = 0; k < 2; k++) {
            const auto phase = k == 0 ? cusparseSpGEMM_workEstimation : cusparseSpGEMM_compute;
            call(phase, &bytes[k], nullptr);
            buffers[k] = buffers[k] ? buffers[k] : allocate<char>(bytes[k]);
            call(phase, &bytes[k], buffers[k]);
        }
        int64_t size[3];
        require(cusparseSpMatGetSize(c, &size[0], &size[1], &size[2]));
        if (size[2] != task_whole(t, "answer.entries"))
            throw std::runtime_error("its product has another number of entries");
        require(cusparseCsrSetPointers(c, made_offsets, task_array(t, "answer.columns"),
                                       task_array(t, "answer.values")));
        call(cusparseSpGEMM_copy);
        cusparseSpGEMM_destroyDescr(plan);
        cusparseDestroySpMat(c);
    }

    void deliver(task *t) override
    {
        convert((int64_t *)task_array(t, "answer.offsets"), made_offsets, rows + 1);
    }
};

__global__ void count_up(int *numbers, int count)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        numbers[i] = i;
}

/* It sorts the columns in place, and gathers the values from the unsorted matrix's. */
struct sort_rows : job {
    int *order = allocate<int>(entries);
    cusparseMatDescr_t general = nullptr;
    cusparseSpVecDescr_t sorted = nullptr;
    cusparseDnVecDescr_t unsorted = describe(entries, values);
    void *buffer;

    explicit sort_rows(task *t) : job(t)
    {
        size_t bytes;
        require(cusparseXcsrsort_bufferSizeExt(sparse, rows, cols, entries, offsets, columns, &bytes));
        buffer = allocate<char>(bytes);
        require(cusparseCreateMatDescr(&general));
        require(cusparseCreateSpVec(&sorted, entries, entries, order, task_array(t, "answer.values"),
                                    CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    }

    ~sort_rows() override
    {
        cusparseDestroySpVec(sorted);
        cusparseDestroyMatDescr(general);
    }

    void run(task *t) override
    {
        count_up<<<entries / 256 + 1, 256, 0, stream>>>(order, entries);
        require(cusparseXcsrsort(sparse, rows, cols, entries, general, offsets,
                                 (int *)task_array(t, "answer.columns"), order, buffer));
        require(cusparseGather(sparse, unsorted, sorted));
    }
};

template <class Job> const char *prepare(task *t)
{
    t->deliver = [](task *done) { return attempt([done] { ((job *)done->state)->deliver(done); }); };
    return attempt([t] { t->state = static_cast<job *>(new Job(t)); });
}

const char *run(task *t)
{
    return attempt([t] { ((job *)t->state)->run(t); });
}

void release(task *t)
{
    delete (job *)t->state;
}

const char *start(peer_setup *setup)
{
    const char *error = open_stream(setup);
    return error ? error : attempt([setup] {
        int version;
        require(cusparseCreate(&sparse));
        require(cusparseSetStream(sparse, stream));
        require(cublasCreate(&dense));
        require(cublasSetStream(dense, stream));
        require(cublasSetPointerMode(dense, CUBLAS_POINTER_MODE_DEVICE));
        require(cusparseGetVersion(sparse, &version));
        snprintf(setup->version, sizeof setup->version, "%d.%d.%d", version / 1000, version / 100 % 10,
                 version % 100);
    });
}

void stop()
{
    cublasDestroy(dense);
    cusparseDestroy(sparse);
    close_stream();
}

const routine routines[] = {
    {"spmv", nullptr, run, prepare<product>, release},
    {"cg", nullptr, run, prepare<solve>, release},
    {"transpose", nullptr, run, prepare<transpose>, release},
    {"spgemm", nullptr, run, prepare<square>, release},
    {"sort-rows", nullptr, run, prepare<sort_rows>, release},
    {},
};

} // namespace

const peer bench_peer = {routines, start, wait_for_stream, stop};
