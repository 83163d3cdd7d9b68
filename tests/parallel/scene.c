#include "scene.h"

#include <fcntl.h>
#include <time.h>
#include <unistd.h>

#include "outline.h"

static char stem[128], path[sizeof stem + sizeof ".h5"];
static FILE *context;

static void capture_stderr(void)
{
    int log = open("context.txt", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
    EXPECT(log >= 0 && dup2(log, STDERR_FILENO) >= 0 && close(log) == 0, "context.txt: %m");
    context = fopen("context.txt", "r");
    EXPECT(context, "context.txt: %m");
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
}

int scene_count(bool counted)
{
    int mine = counted, sum, done = 0;
    MPI_Request request;
    MUST_MPI(MPI_Iallreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request));
    for (;; sleep_microseconds(20)) {
        MUST_MPI(MPI_Test(&request, &done, MPI_STATUS_IGNORE));
        if (done)
            return sum;
    }
}

static void wait_for_all(void)
{
    (void)scene_count(false);
}

bool scene_begin(const char *name)
{
    const char *only = getenv("SCENE");
    if (only && *only && strcmp(only, name) != 0)
        return false;
    if (!context)
        capture_stderr();
    MUST(snprintf(stem, sizeof stem, "%s", name));
    MUST(snprintf(path, sizeof path, "%s.h5", stem));
    if (job_rank == 0) {
        EXPECT(ftruncate(STDERR_FILENO, 0) == 0, "context.txt: %m");
        SAY(stderr, "In SCENE=%s\n", name);
    }
    wait_for_all();
    EXPECT(fflush(context) == 0 && fseek(context, 0, SEEK_SET) == 0, "context.txt: %m");
    return true;
}

const char *scene_path(void)
{
    return path;
}

hid_t scene_create(void)
{
    hid_t access = job_file_access(MPI_COMM_WORLD);
    hid_t file = MUST(H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    MUST(H5Pclose(access));
    return file;
}

static const char *after(const char *text, const char *prefix)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

const char *scene_printed(void)
{
    static char lines[1 << 16];
    wait_for_all();
    char *line = NULL;
    size_t capacity = 0, used = 0;
    clearerr(context);
    while (getline(&line, &capacity, context) > 0) {
        const char *text = after(line, "tutti: ");
        const char *subject = after(after(text, path), ": ranks disagree about ");
        if (text)
            used += (size_t)MUST(
                snprintf(lines + used, sizeof lines - used, "%s", subject ? subject : text));
        EXPECT(used < sizeof lines, "too much was printed");
    }
    free(line);
    lines[used > 0 ? used - 1 : 0] = '\0';
    wait_for_all();
    return lines;
}

void scene_expect_printed(const char *lines)
{
    const char *printed = scene_printed();
    EXPECT(job_rank > 0 || strcmp(printed, lines) == 0, "expected this to be printed:\n%s",
           *lines ? lines : "(nothing)");
    wait_for_all();
}

void expect_outline(const char *file_stem, const char *outline)
{
    char name[OUTLINE_PATH];
    MUST(snprintf(name, sizeof name, "%s.expected", file_stem));
    FILE *out = fopen(name, "w");
    EXPECT(out && fwrite(outline, strlen(outline) + 1, 1, out) == 1 && fclose(out) == 0, "%s: %m",
           name);
}

void scene_end(const char *outline)
{
    if (job_rank == 0)
        expect_outline(stem, outline);
    scene_expect_printed("");
}

void expect_view(hid_t file, const char *outline)
{
    char *found = outline_of(file, false);
    if (!outline_matches(found, outline)) {
        SAY(stderr, "Rank %d sees\n  %s\nand not\n  %s\n", job_rank, found, outline);
        EXPECT(false, "the view is wrong");
    }
    free(found);
}

static char errors[4096];

static herr_t add_error(unsigned position, const H5E_error2_t *error, void *unused)
{
    (void)position, (void)unused;
    size_t used = strlen(errors);
    return snprintf(errors + used, sizeof errors - used, "%s\n", error->desc) < 0 ? -1 : 0;
}

const char *error_text(void)
{
    errors[0] = '\0';
    MUST(H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, add_error, NULL));
    return errors;
}

void sleep_microseconds(long count)
{
    struct timespec left = {count / 1000000, count % 1000000 * 1000};
    while (nanosleep(&left, &left) != 0)
        continue;
}

void scenes_play(const struct scene scenes[], size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (scene_begin(scenes[i].name))
            scenes[i].play();
}
