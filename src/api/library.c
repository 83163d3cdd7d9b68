/* Starting and stopping the library. */
#include "api/api.h"
#include "api/h5t_services.h"
#include "api/ids.h"
#include "api/link_class.h"
#include "api/startup.h"
#include "base/slab.h"

bool H5_libinit_g;
bool H5_libterm_g;
const H5O_token_t H5O_TOKEN_UNDEF_g = {{[0 ... H5O_MAX_TOKEN_SIZE - 1] = UINT8_MAX}};

struct farewell {
    H5_atclose_func_t callback;
    void *context;
};

static VECTOR(struct farewell) farewells;
static bool starting;
static bool exit_settled; /* The exit handler is registered, or the program declined it. */

static status register_predefined(void)
{
    TRY(error_codes_start());
    TRY(drivers_start());
    TRY(connectors_start());
    TRY(h5t_start());
    files_start();
    return plist_start();
}

/* On failure leaves nothing behind. Unless `keep`, only the identifiers' values remain. */
static status make_predefined(bool keep)
{
    struct failure first = {OK};
    starting = true;
    ids_begin_predefined();
    bool made = error_keep(&first, register_predefined());
    ids_end_predefined();
    if (!made || !keep)
        error_keep(&first, ids_stop());
    starting = false;
    return error_restore(&first);
}

/* Some plugins and bindings read the predefined identifiers before any call. Their values are the
 * same at every start, so a rehearsal gives them; the true start waits for the first call, by when
 * the program has set its environment. That start also reports whatever fails here. */
__attribute__((constructor)) static void rehearse_start(void)
{
    if (!H5_libinit_g && make_predefined(false) != OK)
        error_clear();
}

static status stop(void)
{
    struct failure first = {OK};
    H5_libterm_g = true;
    while (farewells.count > 0) {
        struct farewell last = farewells.items[--farewells.count];
        last.callback(last.context);
    }
    VECTOR_FREE(&farewells);
    error_keep(&first, files_stop());
    converters_stop();
    error_keep(&first, ids_stop());
    link_classes_stop();
    user_kinds_stop();
    filters_stop();
    slabs_trim();
    H5_libinit_g = false;
    H5_libterm_g = false;
    return error_restore(&first);
}

static void stop_at_exit(void)
{
    if (H5_libinit_g && !H5_libterm_g) {
        CLEANUP(api_leave) struct api api = api_enter("H5close", true);
        stop();
    }
    exit_settled = false; /* A later handler may start the library again. */
}

void library_start(void)
{
    if (starting || make_predefined(true) != OK)
        return;
    if (!exit_settled && atexit(stop_at_exit) != 0)
        error_warn("cannot register an exit handler: files that are left open will not be closed");
    exit_settled = true;
    __atomic_store_n(&H5_libinit_g, true, __ATOMIC_RELEASE); /* Programs read it with no lock. */
}

static bool is_running(void)
{
    return __atomic_load_n(&H5_libinit_g, __ATOMIC_ACQUIRE);
}

/* Programs built for 1.14 call this wherever they name a predefined identifier. */
herr_t H5open(void)
{
    if (is_running())
        return 0;
    API_SCOPE_CLEARING(false);
    return api_herr(error_latest()->code);
}

herr_t H5close(void)
{
    if (!is_running())
        return 0;
    API_SCOPE;
    if (H5_libterm_g)
        return 0;
    if (api_depth() > 1)
        return api_herr(FAIL(E_ARGUMENT, "the library cannot be closed from inside a callback"));
    return api_herr(stop());
}

/* As in stock, this fails without a report when it comes too late, for bindings call it blindly. */
herr_t H5dont_atexit(void)
{
    return __atomic_exchange_n(&exit_settled, true, __ATOMIC_RELAXED) ? -1 : 0;
}

herr_t H5atclose(H5_atclose_func_t callback, void *context)
{
    API_SCOPE;
    if (!callback)
        return api_herr(FAIL(E_ARGUMENT, "the callback is NULL"));
    return api_herr(VECTOR_PUSH(&farewells, (struct farewell){callback, context}));
}
