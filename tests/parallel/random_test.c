/* Random histories of a file, each read compared with a copy in memory; random_check.c then has
 * stock read the files. RANDOM_SEED, RANDOM_FIRST and RANDOM_CASES choose the cases.
 *
 * Ranks: 1 2 3 4 7 */
#include <stdio.h>
#include <string.h>

#include "random_model.h"
#include "settings.h"

enum { MOST_DATASETS = 3, MOST_RANKS = 64, UNTOUCHED = 0xa5 };

/* teams[n] holds the first n ranks; it is MPI_COMM_NULL on the others. */
static MPI_Comm teams[MOST_RANKS + 1];

struct trial {
    char path[64];
    H5F_libver_t oldest_format;
    int ranks;  /* That have the file open. The rest only follow the draws. */
    hid_t file; /* H5I_INVALID_HID on the rest. */
    bool parallel;
    bool settled; /* Only collective writes have happened since the last barrier. */
    int model_count;
    struct model models[MOST_DATASETS];
};

static bool taking_part(const struct trial *trial)
{
    return job_rank < trial->ranks;
}

static void barrier(struct trial *trial)
{
    if (taking_part(trial))
        MUST_MPI(MPI_Barrier(teams[trial->ranks]));
    trial->settled = true;
}

static void check_buffer(const struct model *model, const struct selection *selection,
                         const struct spaces *spaces, struct number_type type, uint8_t *buffer)
{
    for (size_t i = 0; i < selection->count; i++) {
        double found = type.load(buffer, spaces->positions[i]);
        int32_t wanted = model->values[selection->cells[i]];
        EXPECT(found == wanted, "cell %zu of %s reads as %.17g, not %d", selection->cells[i],
               model->name, found, wanted);
        memset(buffer + spaces->positions[i] * type.size, UNTOUCHED, type.size);
    }
    for (size_t i = 0; i < spaces->buffer_count * type.size; i++)
        EXPECT(buffer[i] == UNTOUCHED, "element %zu of the buffer was not selected, but changed",
               i / type.size);
}

static void move_own_cells(const struct model *model, const struct selection *selection,
                           struct number_type type, bool writing, bool collective)
{
    struct spaces spaces = spaces_create(model, selection);
    hid_t transfer = job_transfer(collective);
    uint8_t *buffer = job_allocate(spaces.buffer_count, type.size);
    void *passed = selection->count > 0 ? buffer : NULL;
    memset(buffer, UNTOUCHED, spaces.buffer_count * type.size);
    if (writing) {
        for (size_t i = 0; i < selection->count; i++)
            type.store(buffer, spaces.positions[i], model->values[selection->cells[i]]);
        MUST(H5Dwrite(model->dataset, type.native, spaces.in_memory, spaces.in_file, transfer,
                      passed));
    } else {
        MUST(H5Dread(model->dataset, type.native, spaces.in_memory, spaces.in_file, transfer,
                     passed));
    }
    /* A write must leave the buffer as it was, so this holds for both. */
    check_buffer(model, selection, &spaces, type, buffer);
    free(buffer);
    MUST(H5Pclose(transfer));
    spaces_free(&spaces);
}

static void transfer(struct trial *trial, struct model *model, bool writing)
{
    bool collective = !one_in(3) && trial->parallel, idle_ranks_call = one_in(2) || collective;
    struct number_type type = model_draw_type(model);
    uint64_t salt = draw(UINT64_MAX);
    history("%s %s %s as %s\n", collective ? "collective" : "independent",
            writing ? "write" : "read", model->name, type.name);
    struct selection *selections = selections_draw(model, trial->ranks);
    for (int rank = 0; writing && rank < trial->ranks; rank++)
        for (size_t i = 0; i < selections[rank].count; i++) {
            size_t cell = selections[rank].cells[i];
            model->values[cell] = model_value(model, salt, cell);
        }

    /* A collective write's data is readable as soon as it returns, with no barrier. */
    if (!trial->settled || (writing && !collective))
        barrier(trial);
    if (taking_part(trial) && (idle_ranks_call || selections[job_rank].count > 0))
        move_own_cells(model, &selections[job_rank], type, writing, collective);
    trial->settled = writing && collective;

    for (int rank = 0; rank < trial->ranks; rank++)
        free(selections[rank].cells);
    free(selections);
}

static void resize(struct trial *trial, struct model *model)
{
    hsize_t shape[MOST_AXES] = {0};
    bool growing = !one_in(3);
    for (int axis = 0; axis < model->axes; axis++)
        shape[axis] = one_in(3)
                          ? model->shape[axis]
                          : draw_between(growing ? model->shape[axis] : 0, model->largest[axis]);
    history("resize %s", model->name);
    history_vector("to", model->axes, shape);
    history("\n");
    model_resize(model, shape);
    barrier(trial);
    if (taking_part(trial))
        MUST(H5Dset_extent(model->dataset, shape));
    trial->settled = false;
}

static void open_dataset(const struct trial *trial, struct model *model)
{
    if (!taking_part(trial))
        return;
    model->dataset = MUST(H5Dopen2(trial->file, model->name, H5P_DEFAULT));
    hid_t space = MUST(H5Dget_space(model->dataset));
    hsize_t shape[H5S_MAX_RANK];
    EXPECT(H5Sget_simple_extent_dims(space, shape, NULL) == model->axes &&
               memcmp(shape, model->shape, (size_t)model->axes * sizeof *shape) == 0,
           "%s has the wrong shape", model->name);
    MUST(H5Sclose(space));
}

static void open_file(struct trial *trial, unsigned flags, int ranks)
{
    trial->ranks = ranks;
    trial->parallel = ranks > 1 || one_in(2);
    trial->settled = true;
    trial->file = H5I_INVALID_HID;
    history("open with flags %u on %d ranks%s\n", flags, ranks,
            trial->parallel ? "" : ", without MPI");
    if (!taking_part(trial))
        return;
    hid_t access =
        trial->parallel ? job_file_access(teams[ranks]) : MUST(H5Pcreate(H5P_FILE_ACCESS));
    /* Debian's stock reads nothing newer than this. */
    MUST(H5Pset_libver_bounds(access, trial->oldest_format, H5F_LIBVER_V110));
    trial->file = MUST(flags == H5F_ACC_TRUNC ? H5Fcreate(trial->path, flags, H5P_DEFAULT, access)
                                              : H5Fopen(trial->path, flags, access));
    MUST(H5Pclose(access));
    for (int i = 0; i < trial->model_count; i++)
        open_dataset(trial, &trial->models[i]);
}

static void close_file(struct trial *trial)
{
    history("close\n");
    if (taking_part(trial)) {
        for (int i = 0; i < trial->model_count; i++)
            MUST(H5Dclose(trial->models[i].dataset));
        MUST(H5Fclose(trial->file));
    }
    MUST_MPI(MPI_Barrier(MPI_COMM_WORLD));
}

static int any_rank_count(void)
{
    return (int)draw_between(1, (hsize_t)job_size);
}

static void take_step(struct trial *trial)
{
    if (trial->model_count == 0 || (trial->model_count < MOST_DATASETS && one_in(8))) {
        model_create(&trial->models[trial->model_count], trial->model_count, trial->file);
        trial->model_count++;
    }
    struct model *model = &trial->models[draw((hsize_t)trial->model_count)];
    hsize_t percent = draw(100);
    if (percent < 15 && model->resizable) {
        resize(trial, model);
    } else if (percent < 55) {
        transfer(trial, model, true);
    } else if (percent < 80) {
        transfer(trial, model, false);
    } else if (percent < 88) {
        history("flush\n");
        if (taking_part(trial))
            MUST(H5Fflush(trial->file, H5F_SCOPE_GLOBAL));
    } else if (percent < 93) {
        history("close and open %s\n", model->name);
        if (taking_part(trial))
            MUST(H5Dclose(model->dataset));
        open_dataset(trial, model);
    } else {
        close_file(trial);
        open_file(trial, H5F_ACC_RDWR, one_in(2) ? job_size : any_rank_count());
    }
}

static void leave_expected_values(const struct trial *trial)
{
    char path[sizeof trial->path + sizeof ".expected"];
    MUST(snprintf(path, sizeof path, "%s.expected", trial->path));
    FILE *file = fopen(path, "wb");
    EXPECT(file, "%s: %m", path);
    for (const struct model *model = trial->models; model < trial->models + trial->model_count;
         model++) {
        struct record record = {.axes = (hsize_t)model->axes};
        memcpy(record.name, model->name, sizeof record.name);
        memcpy(record.shape, model->shape, sizeof record.shape);
        size_t count = cell_count(model->axes, model->shape);
        EXPECT(fwrite(&record, sizeof record, 1, file) == 1 &&
                   fwrite(model->values, sizeof *model->values, count, file) == count,
               "%s: %m", path);
    }
    EXPECT(fclose(file) == 0, "%s: %m", path);
}

static void run_case(unsigned long seed, unsigned long number)
{
    static const H5F_libver_t formats[] = {H5F_LIBVER_EARLIEST, H5F_LIBVER_V18, H5F_LIBVER_V110};
    draw_seed(seed, number);
    struct trial trial = {.oldest_format = formats[draw(3)]};
    MUST(snprintf(trial.path, sizeof trial.path, "seed-%lu-case-%lu.h5", seed, number));
    history_restart();
    history("RANDOM_SEED=%lu RANDOM_FIRST=%lu RANDOM_CASES=1 on %d ranks repeats this case:\n"
            "low version bound %d\n",
            seed, number, job_size, (int)trial.oldest_format);

    open_file(&trial, H5F_ACC_TRUNC, job_size);
    for (hsize_t steps = draw_between(1, 24); steps > 0; steps--)
        take_step(&trial);
    close_file(&trial);

    open_file(&trial, H5F_ACC_RDONLY, any_rank_count());
    for (int i = 0; i < 2 * trial.model_count; i++)
        transfer(&trial, &trial.models[i / 2], false);
    close_file(&trial);

    if (job_rank == 0)
        leave_expected_values(&trial);
    for (int i = 0; i < trial.model_count; i++)
        free(trial.models[i].values);
}

int main(int count, char **arguments)
{
    job_start(&count, &arguments);
    EXPECT(job_size <= MOST_RANKS, "this test takes at most %d ranks", MOST_RANKS);
    for (int ranks = 1; ranks <= job_size; ranks++)
        MUST_MPI(MPI_Comm_split(MPI_COMM_WORLD, job_rank < ranks ? 0 : MPI_UNDEFINED, job_rank,
                                &teams[ranks]));

    unsigned long seed = setting("RANDOM_SEED", (unsigned long)job_size);
    unsigned long first = setting("RANDOM_FIRST", 0), cases = setting("RANDOM_CASES", 60);
    for (unsigned long number = first; number < first + cases; number++)
        run_case(seed, number);

    for (int ranks = job_rank + 1; ranks <= job_size; ranks++)
        MUST_MPI(MPI_Comm_free(&teams[ranks]));
    return MPI_Finalize();
}
