#include "api/h5t_services.h"

#include "api/api.h"
#include "api/h5t.h"
#include "api/ids.h"
#include "api/reference.h"

status types_lend(struct lent_types *out, struct type *to, struct type *from)
{
    out->from = type_register(from);
    if (out->from > 0)
        out->to = type_register(to);
    return out->to > 0 ? OK : error_latest()->code;
}

/* The callback may have closed it. Closing a transient datatype cannot fail. */
static void take_back(hid_t id)
{
    if (id_kind(id) == H5I_DATATYPE && id_release(id, H5I_DATATYPE) != OK)
        error_clear();
}

void types_take_back(const struct lent_types *lent)
{
    take_back(lent->to);
    take_back(lent->from);
}

static status ask_about_exception(H5T_conv_ret_t *answer, H5T_conv_except_t kind,
                                  const struct converter_call *call, void *source,
                                  const struct convert_context *context)
{
    AUTO_LENT struct lent_types lent = {0};
    TRY(types_lend(&lent, call->to, call->from));
    *answer = context->on_exception(kind, lent.from, lent.to, source, call->values,
                                    context->exception_info);
    return OK;
}

void type_services_start(void)
{
    type_services = (struct type_services){.half_is_native = abi.major == 1,
                                           .converter_find = converter_find,
                                           .converter_background = converter_background,
                                           .converter_run = converter_run,
                                           .converter_release = converter_release,
                                           .ask_about_exception = ask_about_exception,
                                           .reference_convert = reference_convert,
                                           .reference_destroy = reference_destroy};
}
