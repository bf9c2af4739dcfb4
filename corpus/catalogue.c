#include "corpus/catalogue.h"

#include <glib.h>
#include <stdbool.h>

static void *gather(G_GNUC_UNUSED void *data)
{
    FcFeatureList (*const parts[])(void) = {fc_run_features, fc_code_features, fc_ansible_features,
                                            fc_history_features};
    GPtrArray *all = g_ptr_array_new();

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        FcFeatureList part = parts[i]();
        for (size_t k = 0; k < part.n; k++)
            g_ptr_array_add(all, (void *)&part.features[k]);
    }
    g_ptr_array_add(all, NULL);
    return g_ptr_array_free(all, false);
}

const FcFeature *const *fc_catalogue(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, gather, NULL);
}

const FcFeature *fc_feature_named(const char *name)
{
    for (const FcFeature *const *feature = fc_catalogue(); *feature; feature++)
        if (g_ascii_strcasecmp(name, (*feature)->name) == 0)
            return *feature;
    return NULL;
}
